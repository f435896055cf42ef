// What the natives of `crypto` share. Each is a thin wrapper of OpenSSL's calls; lib/internal/crypto checks the
// arguments and keeps the state.
//
// A native that OpenSSL may refuse gives an Attempt, and does not throw, so that it can run on the thread pool too. A
// failure reaches the script as `{ openSslErrors: [[message, library, reason], ...] }`, oldest first.
#pragma once

#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/node/binding.h"

namespace weft::js::node::crypto {

// Without these, the overloads below would hide those of vm/node.
using node::from_script;
using node::to_script;

void start_openssl();  // Before any other call of OpenSSL's. Any thread may ask, and any number of times.

std::span<const Native> certificate_functions();
std::span<const Native> cipher_functions();
std::span<const Native> key_functions();
std::span<const Native> key_operation_functions();
std::span<const Native> number_functions();
Value create_openssl_natives(Thread& thread);  // An object with all of those, made when `crypto` first needs one.

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(object); }
};
template <class Type, auto kFree>
using Owner = std::unique_ptr<Type, Free<kFree>>;

using Bio = Owner<BIO, BIO_free_all>;
using Number = Owner<BIGNUM, BN_clear_free>;

// Bytes outside the heap, which are wiped when they go. A script gives any kind of buffer, and gets an ArrayBuffer.
class Octets {
 public:
  Octets() = default;
  explicit Octets(size_t size) : bytes_(size + 1) {}
  Octets(const void* data, size_t size);
  Octets(Octets&&) = default;
  Octets& operator=(Octets&& other) noexcept;
  ~Octets() { OPENSSL_cleanse(bytes_.data(), bytes_.size()); }

  uint8_t* data() { return bytes_.data(); }
  const uint8_t* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.empty() ? 0 : bytes_.size() - 1; }
  bool empty() const { return size() == 0; }
  Octets cut_to(size_t size) const { return {data(), size}; }

 private:
  // Has a spare byte, so that `data` is not null for an empty value: to OpenSSL, null means "absent".
  std::vector<uint8_t> bytes_;
};

bool from_script(Thread& thread, Value value, Octets& octets);
Result<Value> to_script(Thread& thread, const Octets& octets);

Number number_of(const Octets& big_endian);
Octets octets_of(const BIGNUM& number);
Bio reader_of(const Octets& octets);
Bio create_writer();
Octets contents_of(const Bio& writer);
std::string text_of(const Bio& writer);

// OpenSSL's named parameters, from a script's list of pairs. A value is a string, a whole number or bytes. A big number
// is passed as bytes wrapped in an Array.
struct Parameters {
  const OSSL_PARAM* get() const { return list.get(); }

  std::shared_ptr<OSSL_PARAM> list;
};

bool from_script(Thread& thread, Value value, Parameters& parameters);

// A public or a private key. It never changes, so threads may share it.
struct Key {
  Key() = default;
  explicit Key(EVP_PKEY* owned) : shared(owned, EVP_PKEY_free) {}
  EVP_PKEY* get() const { return shared.get(); }

  std::shared_ptr<EVP_PKEY> shared;
};

bool from_script(Thread& thread, Value value, Key& key);
Value to_script(Thread& thread, const Key& key);

using Errors = std::vector<std::vector<std::string>>;
Errors take_errors();  // Empties this thread's queue.
Value describe_failure(Thread& thread, const Errors& errors);

struct Failed {};

// A result, or OpenSSL's errors. Making either empties OpenSSL's error queue, so that no later call is blamed.
template <class Type>
struct Attempt {
  Attempt() = default;
  Attempt(Type result) : value(std::move(result)) { ERR_clear_error(); }
  Attempt(Failed) : errors(take_errors()) {}

  std::optional<Type> value;
  Errors errors;
};

inline Attempt<bool> succeed_if(bool has_succeeded) { return has_succeeded ? Attempt<bool>(true) : Failed{}; }
inline Attempt<Key> adopt_key(EVP_PKEY* key) { return key ? Attempt<Key>(Key(key)) : Failed{}; }

template <class Type>
Result<Value> to_script(Thread& thread, const Attempt<Type>& attempt) {
  if (!attempt.value) return describe_failure(thread, attempt.errors);
  return to_script(thread, *attempt.value);
}

// The DER form of an object, by its `i2d` function.
template <class Type, class Encode>
Attempt<Octets> encode_der(Type* object, Encode encode) {
  int size = encode(object, nullptr);
  if (size < 0) return Failed{};
  Octets der(size);
  uint8_t* cursor = der.data();
  encode(object, &cursor);
  return der;
}

}  // namespace weft::js::node::crypto
