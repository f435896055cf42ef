// Public and private keys: making, reading and writing them, and looking inside.
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <algorithm>

#include "vm/node/crypto/openssl.h"
#include "vm/node/offload.h"

namespace weft::js::node::crypto {
namespace {

using Context = Owner<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// Without this, OpenSSL would ask at the terminal.
int give_passphrase(char* buffer, int room, int, void* given) {
  const auto* passphrase = static_cast<const Octets*>(given);
  if (!passphrase || passphrase->size() > static_cast<size_t>(room)) return -1;
  std::copy_n(passphrase->data(), passphrase->size(), buffer);
  return static_cast<int>(passphrase->size());
}

EVP_PKEY* decode_public_key(const uint8_t* der, size_t size, std::string_view structure) {
  auto length = static_cast<long>(size);
  if (structure == "spki") return d2i_PUBKEY(nullptr, &der, length);
  if (structure == "x509") {
    Owner<X509, X509_free> certificate(d2i_X509(nullptr, &der, length));
    return certificate ? X509_get_pubkey(certificate.get()) : nullptr;
  }
  return d2i_PublicKey(EVP_PKEY_RSA, nullptr, &der, length);
}

Attempt<Key> read_public_der(const Octets& der, const std::string& structure) {
  return adopt_key(decode_public_key(der.data(), der.size(), structure));
}

// A failure has no errors if the text has no section for a public key.
Attempt<Key> read_public_pem(const Octets& pem) {
  constexpr std::pair<const char*, const char*> kSections[] = {
      {"PUBLIC KEY", "spki"}, {"RSA PUBLIC KEY", "pkcs1"}, {"CERTIFICATE", "x509"}};
  for (auto [label, structure] : kSections) {
    uint8_t* der = nullptr;
    long size = 0;
    bool is_there = PEM_bytes_read_bio(&der, &size, nullptr, label, reader_of(pem).get(), give_passphrase, nullptr);
    ERR_clear_error();
    if (!is_there) continue;
    EVP_PKEY* key = decode_public_key(der, size, structure);
    OPENSSL_clear_free(der, size);
    return adopt_key(key);
  }
  return Failed{};
}

// The structure is "pem", or else that of DER.
Attempt<Key> read_private_key(const Octets& data, const std::string& structure, bool has_passphrase,
                              const Octets& passphrase) {
  void* given = has_passphrase ? const_cast<Octets*>(&passphrase) : nullptr;
  Bio input = reader_of(data);
  if (structure == "pem") return adopt_key(PEM_read_bio_PrivateKey(input.get(), nullptr, give_passphrase, given));
  if (structure == "encrypted") return adopt_key(d2i_PKCS8PrivateKey_bio(input.get(), nullptr, give_passphrase, given));
  if (structure == "pkcs8") {
    Owner<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(d2i_PKCS8_PRIV_KEY_INFO_bio(input.get(), nullptr));
    return adopt_key(info ? EVP_PKCS82PKEY(info.get()) : nullptr);
  }
  const uint8_t* der = data.data();
  int type = structure == "sec1" ? EVP_PKEY_EC : EVP_PKEY_RSA;
  return adopt_key(d2i_PrivateKey(type, nullptr, &der, static_cast<long>(data.size())));
}

bool is_encrypted_der(const Octets& der) {
  Owner<X509_SIG, X509_SIG_free> envelope(d2i_PKCS8_bio(reader_of(der).get(), nullptr));
  ERR_clear_error();
  return envelope != nullptr;
}

Attempt<Octets> write_public_key(const Key& key, bool is_pem, bool is_pkcs1) {
  Attempt<Octets> der = encode_der(key.get(), is_pkcs1 ? i2d_PublicKey : i2d_PUBKEY);
  if (!der.value || !is_pem) return der;
  Bio output = create_writer();
  const char* label = is_pkcs1 ? "RSA PUBLIC KEY" : "PUBLIC KEY";
  if (!PEM_write_bio(output.get(), label, "", der.value->data(), static_cast<long>(der.value->size()))) return Failed{};
  return contents_of(output);
}

// With no cipher's name, it is not encrypted.
Attempt<Octets> write_private_key(const Key& key, bool is_pem, bool is_pkcs8, const std::string& cipher_name,
                                  const Octets& passphrase) {
  const EVP_CIPHER* cipher = cipher_name.empty() ? nullptr : EVP_get_cipherbyname(cipher_name.c_str());
  if (!cipher && !cipher_name.empty()) return Failed{};
  const uint8_t* secret = cipher ? passphrase.data() : nullptr;
  auto size = static_cast<int>(passphrase.size());
  Bio output = create_writer();
  int status = 0;
  if (is_pkcs8) {
    status = (is_pem ? PEM_write_bio_PKCS8PrivateKey : i2d_PKCS8PrivateKey_bio)(
        output.get(), key.get(), cipher, reinterpret_cast<const char*>(secret), size, nullptr, nullptr);
  } else if (is_pem) {
    status = PEM_write_bio_PrivateKey_traditional(output.get(), key.get(), cipher, secret, size, nullptr, nullptr);
  } else {
    status = i2d_PrivateKey_bio(output.get(), key.get());
  }
  if (status != 1) return Failed{};
  return contents_of(output);
}

Context context_for(const std::string& type) {
  return Context(EVP_PKEY_CTX_new_from_name(nullptr, type.c_str(), nullptr));
}

Attempt<Key> assemble_key(const std::string& type, bool is_private, const Parameters& parts) {
  Context context = context_for(type);
  EVP_PKEY* key = nullptr;
  if (context && EVP_PKEY_fromdata_init(context.get()) > 0)
    EVP_PKEY_fromdata(context.get(), &key, is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, parts.list.get());
  return adopt_key(key);
}

Attempt<Key> generate_with(const Context& context, int (*start)(EVP_PKEY_CTX*), const OSSL_PARAM* settings) {
  EVP_PKEY* key = nullptr;
  if (context && start(context.get()) > 0 && (!settings || EVP_PKEY_CTX_set_params(context.get(), settings) > 0))
    EVP_PKEY_generate(context.get(), &key);
  return adopt_key(key);
}

// A key in the same group as another, which need have nothing but the group.
Attempt<Key> generate_key_like(const Key& model) {
  return generate_with(Context(EVP_PKEY_CTX_new_from_pkey(nullptr, model.get(), nullptr)), EVP_PKEY_keygen_init,
                       nullptr);
}

Attempt<Key> generate_key(const std::string& type, const Parameters& settings) {
  if (type != "DSA" && type != "DH") return generate_with(context_for(type), EVP_PKEY_keygen_init, settings.get());
  Attempt<Key> group = generate_with(context_for(type), EVP_PKEY_paramgen_init, settings.get());
  return group.value ? generate_key_like(*group.value) : std::move(group);
}

std::string type_of_key(const Key& key) {
  const char* name = EVP_PKEY_get0_type_name(key.get());
  for (const char* known : {"RSA", "RSA-PSS", "DSA", "DH", "EC", "ED25519", "ED448", "X25519", "X448"})
    if (EVP_PKEY_is_a(key.get(), known)) return known;
  return name ? name : "";
}

int bits_of_key(const Key& key) { return EVP_PKEY_get_bits(key.get()); }

Attempt<bool> are_keys_equal(const Key& left, const Key& right) { return EVP_PKEY_eq(left.get(), right.get()) == 1; }

Attempt<bool> is_key_sound(const Key& key, bool is_private) {
  Context context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  return (is_private ? EVP_PKEY_check : EVP_PKEY_public_check_quick)(context.get()) == 1;
}

Attempt<Octets> number_in_key(const Key& key, const std::string& name) {
  BIGNUM* found = nullptr;
  if (!EVP_PKEY_get_bn_param(key.get(), name.c_str(), &found)) return Failed{};
  return octets_of(*Number(found));
}

Attempt<Octets> bytes_in_key(const Key& key, const std::string& name) {
  size_t size = 0;
  if (!EVP_PKEY_get_octet_string_param(key.get(), name.c_str(), nullptr, 0, &size)) return Failed{};
  Octets bytes(size);
  if (!EVP_PKEY_get_octet_string_param(key.get(), name.c_str(), bytes.data(), size, &size)) return Failed{};
  return bytes;
}

// Empty if it has none.
Attempt<std::string> text_in_key(const Key& key, const std::string& name) {
  char text[128] = "";
  EVP_PKEY_get_utf8_string_param(key.get(), name.c_str(), text, sizeof text, nullptr);
  return std::string(text);
}

Attempt<int> integer_in_key(const Key& key, const std::string& name) {
  int integer = 0;
  if (!EVP_PKEY_get_int_param(key.get(), name.c_str(), &integer)) return Failed{};
  return integer;
}

// The name that Node shows for a digest that OpenSSL's providers call otherwise.
std::string plain_digest_name(const std::string& name) {
  const EVP_MD* digest = EVP_get_digestbyname(name.c_str());
  return digest ? OBJ_nid2ln(EVP_MD_get_type(digest)) : name;
}

constexpr Native kFunctions[] = {
    {"areKeysEqual", bound<are_keys_equal>},
    {"assembleKey", bound<assemble_key>},
    {"bitsOfKey", bound<bits_of_key>},
    {"bytesInKey", bound<bytes_in_key>},
    {"generateKey", offloadable<generate_key>},
    {"generateKeyLike", offloadable<generate_key_like>},
    {"integerInKey", bound<integer_in_key>},
    {"isEncryptedDer", bound<is_encrypted_der>},
    {"isKeySound", bound<is_key_sound>},
    {"numberInKey", bound<number_in_key>},
    {"plainDigestName", bound<plain_digest_name>},
    {"readPrivateKey", bound<read_private_key>},
    {"readPublicDer", bound<read_public_der>},
    {"readPublicPem", bound<read_public_pem>},
    {"textInKey", bound<text_in_key>},
    {"typeOfKey", bound<type_of_key>},
    {"writePrivateKey", bound<write_private_key>},
    {"writePublicKey", bound<write_public_key>},
};

}  // namespace

std::span<const Native> key_functions() { return kFunctions; }

}  // namespace weft::js::node::crypto
