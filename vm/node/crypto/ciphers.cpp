// Symmetric ciphers.
#include <openssl/objects.h>

#include <climits>

#include "vm/node/crypto/openssl.h"

namespace weft::js::node::crypto {
namespace {

struct Cipher : Object {
  static const ObjectClass kClass;

  Owner<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context{EVP_CIPHER_CTX_new()};
};

constinit const ObjectClass Cipher::kClass = define_class<Cipher>("CipherHandle");

struct Context {
  operator EVP_CIPHER_CTX*() const { return pointer; }

  EVP_CIPHER_CTX* pointer = nullptr;
};

bool from_script(Thread&, Value value, Context& context) {
  if (auto* cipher = as<Cipher>(value)) context.pointer = cipher->context.get();
  return context.pointer != nullptr;
}

// OpenSSL also names ciphers that it cannot provide.
bool is_available(const EVP_CIPHER* cipher) {
  Owner<EVP_CIPHER, EVP_CIPHER_free> found(cipher ? EVP_CIPHER_fetch(nullptr, EVP_CIPHER_get0_name(cipher), nullptr)
                                                  : nullptr);
  ERR_clear_error();
  return found != nullptr;
}

std::vector<std::string> list_ciphers() {
  std::vector<std::string> names;
  auto add = [](const EVP_CIPHER*, const char* name, const char*, void* list) {
    if (is_available(EVP_get_cipherbyname(name))) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  };
  EVP_CIPHER_do_all_sorted(add, &names);
  return names;
}

std::string_view mode_of(const EVP_CIPHER* cipher) {
  switch (EVP_CIPHER_get_mode(cipher)) {
    case EVP_CIPH_CBC_MODE: return "cbc";
    case EVP_CIPH_CCM_MODE: return "ccm";
    case EVP_CIPH_CFB_MODE: return "cfb";
    case EVP_CIPH_CTR_MODE: return "ctr";
    case EVP_CIPH_ECB_MODE: return "ecb";
    case EVP_CIPH_GCM_MODE: return "gcm";
    case EVP_CIPH_OCB_MODE: return "ocb";
    case EVP_CIPH_OFB_MODE: return "ofb";
    case EVP_CIPH_WRAP_MODE: return "wrap";
    case EVP_CIPH_XTS_MODE: return "xts";
    default: return "stream";
  }
}

// By its name or its number. Gives the mode, the name, the number, and the sizes of a block, an IV and a key.
Value describe_cipher(Thread& thread, const std::string& name, int id) {
  const EVP_CIPHER* cipher = name.empty() ? EVP_get_cipherbynid(id) : EVP_get_cipherbyname(name.c_str());
  if (!is_available(cipher) || name.find('\0') != std::string::npos) return Value::undefined();
  id = EVP_CIPHER_get_nid(cipher);
  return array_of(thread, mode_of(cipher), std::string_view(OBJ_nid2sn(id)), id, EVP_CIPHER_get_block_size(cipher),
                  EVP_CIPHER_get_iv_length(cipher), EVP_CIPHER_get_key_length(cipher));
}

// It has no key yet, since the sizes must be set first.
Attempt<Value> open_cipher(Thread& thread, int id, bool encrypts) {
  constexpr size_t kTypicalBytes = 1024;
  heap_of(thread).charge_outside(kTypicalBytes);
  auto* self = create<Cipher>(thread, nullptr);
  EVP_CIPHER_CTX_set_flags(self->context.get(), EVP_CIPHER_CTX_FLAG_WRAP_ALLOW);
  if (!EVP_CipherInit_ex(self->context.get(), EVP_get_cipherbynid(id), nullptr, nullptr, nullptr, encrypts))
    return Failed{};
  return Value(self);
}

Attempt<bool> set_iv_size(Context context, int size) {
  return EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, size, nullptr) > 0;
}

Attempt<bool> set_tag_size(Context context, int size) {
  return EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, size, nullptr) > 0;
}

Attempt<bool> set_key_size(Context context, int size) { return EVP_CIPHER_CTX_set_key_length(context, size) > 0; }

Attempt<bool> set_key(Context context, const Octets& key, const Octets& iv) {
  if (static_cast<int>(key.size()) != EVP_CIPHER_CTX_get_key_length(context) ||
      static_cast<int>(iv.size()) < EVP_CIPHER_CTX_get_iv_length(context))
    return Failed{};
  return succeed_if(EVP_CipherInit_ex(context, nullptr, nullptr, key.data(), iv.empty() ? nullptr : iv.data(), -1));
}

void set_padding(Context context, bool pads) { EVP_CIPHER_CTX_set_padding(context, pads); }

Attempt<bool> set_tag(Context context, Octets& tag) {
  return EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, static_cast<int>(tag.size()), tag.data()) > 0;
}

Attempt<Octets> get_tag(Context context, uint8_t size) {
  Octets tag(size);
  if (EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, size, tag.data()) <= 0) return Failed{};
  return tag;
}

// CCM must know the size of the plaintext before it gets the associated data.
Attempt<bool> announce_size(Context context, int size) {
  int unused = 0;
  return EVP_CipherUpdate(context, nullptr, &unused, nullptr, size) > 0;
}

Attempt<bool> add_associated_data(Context context, const Octets& data) {
  int unused = 0;
  return EVP_CipherUpdate(context, nullptr, &unused, data.data(), static_cast<int>(data.size())) > 0;
}

constexpr size_t kMostGrowth = 2 * size_t{EVP_MAX_BLOCK_LENGTH};  // A block that was held back, or a wrapper.

// Says how much it wrote.
Attempt<int> update_cipher(Context context, Bytes input, Bytes output) {
  int size = 0;
  if (output.size() > INT_MAX || output.size() < input.size() + kMostGrowth ||
      !EVP_CipherUpdate(context, output.data(), &size, input.empty() ? output.data() : input.data(),
                        static_cast<int>(input.size())))
    return Failed{};
  return size;
}

Attempt<Octets> finish_cipher(Context context) {
  Octets output(kMostGrowth);
  int size = 0;
  if (!EVP_CipherFinal_ex(context, output.data(), &size)) return Failed{};
  return output.cut_to(size);
}

size_t most_growth() { return kMostGrowth; }

constexpr Native kFunctions[] = {
    {"addAssociatedData", bound<add_associated_data>},
    {"announceSize", bound<announce_size>},
    {"describeCipher", bound<describe_cipher>},
    {"finishCipher", bound<finish_cipher>},
    {"getTag", bound<get_tag>},
    {"listCiphers", bound<list_ciphers>},
    {"mostGrowth", bound<most_growth>},
    {"openCipher", bound<open_cipher>},
    {"setIvSize", bound<set_iv_size>},
    {"setKey", bound<set_key>},
    {"setKeySize", bound<set_key_size>},
    {"setPadding", bound<set_padding>},
    {"setTag", bound<set_tag>},
    {"setTagSize", bound<set_tag_size>},
    {"updateCipher", bound<update_cipher>},
};

}  // namespace

std::span<const Native> cipher_functions() { return kFunctions; }

}  // namespace weft::js::node::crypto
