// What is done with keys: signing, verifying, encrypting, agreeing on a secret, and deriving one from another.
#include <openssl/ec.h>
#include <openssl/kdf.h>
#include <openssl/params.h>

#include "vm/node/crypto/openssl.h"
#include "vm/node/offload.h"

namespace weft::js::node::crypto {
namespace {

using Context = Owner<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using MessageContext = Owner<EVP_MD_CTX, EVP_MD_CTX_free>;
using Signature = Owner<ECDSA_SIG, ECDSA_SIG_free>;

Context context_for(const Key& key) { return Context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr)); }

// Applies the settings one at a time, in the script's order: whether one is allowed depends on those before it.
bool apply(EVP_PKEY_CTX* context, const Parameters& settings) {
  for (const OSSL_PARAM* setting = settings.get(); setting->key; setting++) {
    OSSL_PARAM alone[] = {*setting, OSSL_PARAM_END};
    if (EVP_PKEY_CTX_set_params(context, alone) <= 0) return false;
  }
  return true;
}

// Calls `fill(output, &size)` to learn the size, and again for the bytes.
Attempt<Octets> collect(auto fill) {
  size_t size = 0;
  if (fill(nullptr, &size) <= 0) return Failed{};
  Octets output(size);
  if (fill(output.data(), &size) <= 0) return Failed{};
  return output.cut_to(size);
}

template <auto kStart, auto kRun>
Attempt<Octets> transform(const Key& key, const Parameters& settings, const Octets& input) {
  Context context = context_for(key);
  if (!context || kStart(context.get()) <= 0 || !apply(context.get(), settings)) return Failed{};
  return collect(
      [&](uint8_t* output, size_t* size) { return kRun(context.get(), output, size, input.data(), input.size()); });
}

Attempt<bool> verify_digest(const Key& key, const Parameters& settings, const Octets& digest, const Octets& signature) {
  Context context = context_for(key);
  if (!context || EVP_PKEY_verify_init(context.get()) <= 0 || !apply(context.get(), settings)) return Failed{};
  return EVP_PKEY_verify(context.get(), signature.data(), signature.size(), digest.data(), digest.size()) == 1;
}

// If the digest's name is empty, the key's type chooses one.
MessageContext start_message(decltype(EVP_DigestSignInit_ex)* start, const Key& key, const std::string& digest,
                             const Parameters& settings) {
  MessageContext context(EVP_MD_CTX_new());
  EVP_PKEY_CTX* inner = nullptr;
  const char* name = digest.empty() ? nullptr : digest.c_str();
  if (start(context.get(), &inner, name, nullptr, nullptr, key.get(), nullptr) <= 0 || !apply(inner, settings))
    context.reset();
  return context;
}

Attempt<Octets> sign_message(const Key& key, const std::string& digest, const Parameters& settings,
                             const Octets& message) {
  MessageContext context = start_message(EVP_DigestSignInit_ex, key, digest, settings);
  if (!context) return Failed{};
  return collect([&](uint8_t* output, size_t* size) {
    return EVP_DigestSign(context.get(), output, size, message.data(), message.size());
  });
}

Attempt<bool> verify_message(const Key& key, const std::string& digest, const Parameters& settings,
                             const Octets& message, const Octets& signature) {
  MessageContext context = start_message(EVP_DigestVerifyInit_ex, key, digest, settings);
  if (!context) return Failed{};
  return EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(), message.size()) == 1;
}

// From DER to IEEE P1363's form, which is the two numbers side by side, each of that width.
Attempt<Octets> flatten_signature(const Octets& der, int width) {
  const uint8_t* cursor = der.data();
  Signature signature(d2i_ECDSA_SIG(nullptr, &cursor, static_cast<long>(der.size())));
  Octets flat(2 * static_cast<size_t>(width));
  if (!signature || BN_bn2binpad(ECDSA_SIG_get0_r(signature.get()), flat.data(), width) < 0 ||
      BN_bn2binpad(ECDSA_SIG_get0_s(signature.get()), flat.data() + width, width) < 0)
    return Failed{};
  return flat;
}

Attempt<Octets> wrap_signature(const Octets& first, const Octets& second) {
  Signature signature(ECDSA_SIG_new());
  if (!ECDSA_SIG_set0(signature.get(), number_of(first).release(), number_of(second).release())) return Failed{};
  return encode_der(signature.get(), i2d_ECDSA_SIG);
}

Attempt<Octets> agree_on_secret(const Key& own, const Key& peer, const Parameters& settings) {
  Context context = context_for(own);
  if (!context || EVP_PKEY_derive_init(context.get()) <= 0 || !apply(context.get(), settings) ||
      EVP_PKEY_derive_set_peer(context.get(), peer.get()) <= 0)
    return Failed{};
  return collect([&](uint8_t* output, size_t* size) { return EVP_PKEY_derive(context.get(), output, size); });
}

// Fills the output, by PBKDF2, HKDF or scrypt.
Attempt<bool> derive_bytes(const std::string& name, const Parameters& settings, Bytes output) {
  Owner<EVP_KDF, EVP_KDF_free> method(EVP_KDF_fetch(nullptr, name.c_str(), nullptr));
  Owner<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(method.get()));
  return succeed_if(
      context && (output.empty() || EVP_KDF_derive(context.get(), output.data(), output.size(), settings.get()) > 0));
}

Attempt<bool> are_scrypt_costs_valid(uint64_t cost, uint64_t block_size, uint64_t lanes, uint64_t most_bytes) {
  return succeed_if(EVP_PBE_scrypt(nullptr, 0, nullptr, 0, cost, block_size, lanes, most_bytes, nullptr, 0) == 1);
}

constexpr Native kFunctions[] = {
    {"agreeOnSecret", offloadable<agree_on_secret>},
    {"areScryptCostsValid", bound<are_scrypt_costs_valid>},
    {"decrypt", offloadable<transform<EVP_PKEY_decrypt_init, EVP_PKEY_decrypt>>},
    {"deriveBytes", offloadable<derive_bytes>},
    {"encrypt", offloadable<transform<EVP_PKEY_encrypt_init, EVP_PKEY_encrypt>>},
    {"flattenSignature", bound<flatten_signature>},
    {"recoverSigned", bound<transform<EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover>>},
    {"signDigest", bound<transform<EVP_PKEY_sign_init, EVP_PKEY_sign>>},
    {"signMessage", offloadable<sign_message>},
    {"verifyDigest", bound<verify_digest>},
    {"verifyMessage", offloadable<verify_message>},
    {"wrapSignature", bound<wrap_signature>},
};

}  // namespace

std::span<const Native> key_operation_functions() { return kFunctions; }

}  // namespace weft::js::node::crypto
