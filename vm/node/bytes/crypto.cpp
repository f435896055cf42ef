// Digests from OpenSSL, and random bytes from the system.
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <sys/random.h>

#include "vm/js/runtime/memory.h"
#include "vm/node/bytes/encodings.h"
#include "vm/node/crypto/openssl.h"
#include "vm/node/offload.h"

namespace weft::js::node {
namespace {

using crypto::Owner;
using crypto::start_openssl;

// Looking an algorithm up is slow, so the script keeps these handles.
struct Algorithm : Object {
  static const ObjectClass kClass;

  Owner<EVP_MD, EVP_MD_free> method;
};

// A hash or an HMAC that is under way. One of the two states is set, until it has its result.
struct Digest : Object {
  static const ObjectClass kClass;

  static Digest* create(Thread& thread) {
    constexpr size_t kTypicalBytes = 512;
    heap_of(thread).charge_outside(kTypicalBytes);
    return js::create<Digest>(thread, nullptr);
  }

  Owner<EVP_MD_CTX, EVP_MD_CTX_free> hash;
  Owner<EVP_MAC_CTX, EVP_MAC_CTX_free> keyed_hash;
  std::vector<uint8_t> result;
};

constinit const ObjectClass Algorithm::kClass = define_class<Algorithm>("Algorithm");
constinit const ObjectClass Digest::kClass = define_class<Digest>("Digest");

Result<void> check(Thread& thread, bool has_succeeded) {
  if (has_succeeded) return {};
  ERR_clear_error();
  return throw_error(thread, Intrinsic::Error, "OpenSSL cannot compute this digest");
}

template <class Wanted>
Result<Wanted*> unwrap(Thread& thread, Value handle) {
  if (Wanted* self = as<Wanted>(handle)) return self;
  return throw_is_not(thread, handle, "a handle of OpenSSL's");
}

// A handle, the size of a digest, whether that size can be chosen, and its name. Undefined if there is none.
Value find_algorithm(Thread& thread, const std::string& name) {
  start_openssl();
  const EVP_MD* by_alias = EVP_get_digestbyname(name.c_str());
  auto* self = create<Algorithm>(thread, nullptr);
  self->method.reset(EVP_MD_fetch(nullptr, by_alias ? EVP_MD_get0_name(by_alias) : name.c_str(), nullptr));
  ERR_clear_error();
  const EVP_MD* method = self->method.get();
  if (!method || EVP_MD_get_size(method) <= 0 || name.find('\0') != std::string::npos) return Value::undefined();
  return array_of(thread, Value(self), EVP_MD_get_size(method), (EVP_MD_get_flags(method) & EVP_MD_FLAG_XOF) != 0,
                  std::string_view(EVP_MD_get0_name(method)));
}

// OpenSSL also names algorithms that it cannot provide.
std::vector<std::string> list_algorithms() {
  start_openssl();
  std::vector<std::string> names;
  auto add = [](const EVP_MD*, const char* name, const char*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  };
  EVP_MD_do_all_sorted(add, &names);
  return names;
}

Result<Value> start_hash(Thread& thread, Value algorithm) {
  const EVP_MD* method = TRY(unwrap<Algorithm>(thread, algorithm))->method.get();
  Digest* self = Digest::create(thread);
  self->hash.reset(EVP_MD_CTX_new());
  TRY(check(thread, self->hash && EVP_DigestInit_ex(self->hash.get(), method, nullptr)));
  return self;
}

Result<Value> copy_hash(Thread& thread, Value original) {
  const EVP_MD_CTX* state = TRY(unwrap<Digest>(thread, original))->hash.get();
  Digest* self = Digest::create(thread);
  self->hash.reset(EVP_MD_CTX_new());
  TRY(check(thread, self->hash && EVP_MD_CTX_copy_ex(self->hash.get(), state)));
  return self;
}

Result<Value> start_hmac(Thread& thread, Value algorithm, Bytes key) {
  static EVP_MAC* const kHmac = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
  const char* name = EVP_MD_get0_name(TRY(unwrap<Algorithm>(thread, algorithm))->method.get());
  OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, const_cast<char*>(name), 0),
                             OSSL_PARAM_construct_end()};
  uint8_t nothing = 0;  // A null key would mean the previous one.
  Digest* self = Digest::create(thread);
  self->keyed_hash.reset(EVP_MAC_CTX_new(kHmac));
  TRY(check(thread, self->keyed_hash && EVP_MAC_init(self->keyed_hash.get(), key.empty() ? &nothing : key.data(),
                                                     key.size(), parameters)));
  return self;
}

Result<void> absorb(Thread& thread, Digest& self, std::string_view input) {
  constexpr size_t kBytesBetweenPolls = 16 << 20;
  while (true) {
    std::string_view part = input.substr(0, kBytesBetweenPolls);
    const auto* data = reinterpret_cast<const uint8_t*>(part.data());
    TRY(check(thread, self.keyed_hash ? EVP_MAC_update(self.keyed_hash.get(), data, part.size())
                                      : self.hash && EVP_DigestUpdate(self.hash.get(), data, part.size())));
    input.remove_prefix(part.size());
    if (input.empty()) return {};
    TRY(poll(thread));
  }
}

// The data is bytes, or a string in that encoding.
Result<Value> update_digest(Thread& thread, Value handle, Value data, Encoding encoding) {
  Digest& self = *TRY(unwrap<Digest>(thread, handle));
  StringView text;
  bool is_text = from_script(thread, data, text);
  if (is_text && is_verbatim(text, encoding)) {
    TRY(absorb(thread, self, text.narrow()));
  } else if (HeldBytes held; from_script(thread, is_text ? TRY(encode(thread, text, encoding, nullptr)) : data, held)) {
    TRY(absorb(thread, self, text_of(held.bytes)));
  } else {
    return throw_is_not(thread, data, "a string or bytes");
  }
  return Value::undefined();
}

// Fills all of `output`.
bool finish_into(Digest& self, Bytes output) {
  auto hash = std::move(self.hash);
  auto keyed_hash = std::move(self.keyed_hash);
  size_t size = 0;
  if (keyed_hash) return EVP_MAC_final(keyed_hash.get(), output.data(), &size, output.size());
  if (output.size() == static_cast<size_t>(EVP_MD_CTX_get_size(hash.get())))
    return EVP_DigestFinal_ex(hash.get(), output.data(), nullptr);
  return output.empty() || EVP_DigestFinalXOF(hash.get(), output.data(), output.size());
}

// Calling it again gives the same digest.
Result<Value> finish_digest(Thread& thread, Value handle, size_t size, Encoding encoding) {
  Digest& self = *TRY(unwrap<Digest>(thread, handle));
  if (self.hash || self.keyed_hash) {
    TRY(require_memory(thread, size));
    heap_of(thread).charge_outside(size);
    self.result.resize(size);
    TRY(check(thread, finish_into(self, self.result)));
  }
  return decode(thread, self.result, encoding);
}

bool are_equal_in_constant_time(Bytes left, Bytes right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

int fill_randomly(Bytes bytes, size_t start, size_t end) {
  for (bytes = part_of(bytes, start, end); !bytes.empty();) {
    ssize_t count = getrandom(bytes.data(), bytes.size(), 0);
    if (count < 0 && errno != EINTR) return -1;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return 0;
}

// RFC 4122's version 4, from 16 of the random bytes.
Result<Value> format_uuid(Thread& thread, Bytes random, size_t start) {
  constexpr size_t kSize = 16;
  constexpr uint8_t kPlaces[kSize] = {0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34};
  if (random.size() < kSize || start > random.size() - kSize) return throw_range_error(thread, "Too few random bytes");
  Bytes bytes = random.subspan(start, kSize);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  char text[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  for (size_t index = 0; index < kSize; index++) {
    text[kPlaces[index]] = "0123456789abcdef"[bytes[index] >> 4];
    text[kPlaces[index] + 1] = "0123456789abcdef"[bytes[index] & 15];
  }
  return make_string(thread, std::string_view(text, sizeof text - 1));
}

unsigned long version_number() { return OPENSSL_VERSION_NUMBER; }

constexpr Native kFunctions[] = {
    {"copyHash", bound<copy_hash>},
    {"createOpenSslNatives", bound<crypto::create_openssl_natives>},
    {"fillRandomly", offloadable<fill_randomly>},
    {"findAlgorithm", bound<find_algorithm>},
    {"finishDigest", bound<finish_digest>},
    {"formatUuid", bound<format_uuid>},
    {"listAlgorithms", bound<list_algorithms>},
    {"openSslVersion", bound<version_number>},
    {"startHash", bound<start_hash>},
    {"startHmac", bound<start_hmac>},
    {"timingSafeEqual", bound<are_equal_in_constant_time>},
    {"updateDigest", bound<update_digest>},
};

}  // namespace

std::span<const Native> crypto_functions() { return kFunctions; }

}  // namespace weft::js::node
