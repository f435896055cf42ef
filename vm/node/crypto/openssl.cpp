#include "vm/node/crypto/openssl.h"

#include <openssl/crypto.h>
#include <openssl/param_build.h>

#include <algorithm>
#include <climits>
#include <deque>
#include <mutex>

// OpenSSL would ask the processor for its features at every start of weft, which is slow in a virtual machine. So the
// linker sends its calls here, and `start_openssl` makes the real one.
extern "C" void __real_OPENSSL_cpuid_setup();
extern "C" void __wrap_OPENSSL_cpuid_setup() {}

namespace weft::js::node::crypto {
namespace {

struct KeyHandle : Object {
  static const ObjectClass kClass;

  Key key;
};

constinit const ObjectClass KeyHandle::kClass = define_class<KeyHandle>("KeyHandle");

// OpenSSL's builder keeps pointers to all that it is given, until it is done. Its result still points at the names.
class ParameterBuilder {
 public:
  bool add(Thread& thread, Value pair) {
    std::vector<Value> parts;
    if (!from_script(thread, pair, parts) || parts.size() != 2) return false;
    if (!from_script(thread, parts[0], names_->emplace_back())) return false;
    const char* name = names_->back().c_str();
    Value value = parts[1];
    if (int64_t whole = 0; from_script(thread, value, whole))
      return OSSL_PARAM_BLD_push_int64(builder_.get(), name, whole);
    if (std::string& text = texts_.emplace_back(); from_script(thread, value, text))
      return OSSL_PARAM_BLD_push_utf8_string(builder_.get(), name, text.c_str(), text.size());
    Array* wrapper = as<Array>(value);
    Octets& octets = octets_.emplace_back();
    if (!from_script(thread, wrapper ? wrapper->get_integer(0) : value, octets)) return false;
    if (!wrapper) return OSSL_PARAM_BLD_push_octet_string(builder_.get(), name, octets.data(), octets.size());
    return OSSL_PARAM_BLD_push_BN(builder_.get(), name, numbers_.emplace_back(number_of(octets)).get());
  }

  std::shared_ptr<OSSL_PARAM> finish() {
    return {OSSL_PARAM_BLD_to_param(builder_.get()), [names = names_](OSSL_PARAM* list) {
              for (OSSL_PARAM* each = list; each && each->key; each++) OPENSSL_cleanse(each->data, each->data_size);
              OSSL_PARAM_free(list);
            }};
  }

 private:
  Owner<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder_{OSSL_PARAM_BLD_new()};
  std::shared_ptr<std::deque<std::string>> names_ = std::make_shared<std::deque<std::string>>();
  std::deque<std::string> texts_;
  std::deque<Octets> octets_;
  std::vector<Number> numbers_;
};

}  // namespace

// The system's configuration may name shared libraries, which belong to another copy of OpenSSL.
void start_openssl() {
  static std::once_flag started;
  std::call_once(started, [] {
    __real_OPENSSL_cpuid_setup();
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
  });
}

Value create_openssl_natives(Thread& thread) {
  start_openssl();
  Object* natives = Object::create(thread, nullptr);
  for (auto list : {certificate_functions, cipher_functions, key_functions, key_operation_functions, number_functions})
    define_natives(thread, *natives, list());
  return natives;
}

Octets::Octets(const void* data, size_t size) : Octets(size) {
  std::copy_n(static_cast<const uint8_t*>(data), size, bytes_.data());
}

Octets& Octets::operator=(Octets&& other) noexcept {
  bytes_.swap(other.bytes_);
  return *this;
}

// Many of OpenSSL's functions take a size as an `int`.
bool from_script(Thread&, Value value, Octets& octets) {
  Bytes bytes;
  if (!bytes_of(value, bytes) || bytes.size() > INT_MAX) return false;
  octets = Octets(bytes.data(), bytes.size());
  return true;
}

Result<Value> to_script(Thread& thread, const Octets& octets) {
  return create_array_buffer(thread, {reinterpret_cast<const char*>(octets.data()), octets.size()});
}

Number number_of(const Octets& big_endian) {
  return Number(BN_bin2bn(big_endian.data(), static_cast<int>(big_endian.size()), nullptr));
}

Octets octets_of(const BIGNUM& number) {
  Octets octets(BN_num_bytes(&number));
  BN_bn2bin(&number, octets.data());
  return octets;
}

Bio reader_of(const Octets& octets) { return Bio(BIO_new_mem_buf(octets.data(), static_cast<int>(octets.size()))); }

Bio create_writer() { return Bio(BIO_new(BIO_s_mem())); }

Octets contents_of(const Bio& writer) {
  char* data = nullptr;
  size_t size = BIO_get_mem_data(writer.get(), &data);
  return {data, size};
}

std::string text_of(const Bio& writer) {
  Octets contents = contents_of(writer);
  return {contents.data(), contents.data() + contents.size()};
}

bool from_script(Thread& thread, Value value, Parameters& parameters) {
  std::vector<Value> pairs;
  ParameterBuilder builder;
  if (!from_script(thread, value, pairs)) return false;
  if (!std::ranges::all_of(pairs, [&](Value pair) { return builder.add(thread, pair); })) return false;
  parameters.list = builder.finish();
  return parameters.list != nullptr;
}

bool from_script(Thread&, Value value, Key& key) {
  if (auto* handle = as<KeyHandle>(value)) key = handle->key;
  return key.get() != nullptr;
}

Value to_script(Thread& thread, const Key& key) {
  constexpr size_t kTypicalBytes = 4096;
  heap_of(thread).charge_outside(kTypicalBytes);
  auto* handle = create<KeyHandle>(thread, nullptr);
  handle->key = key;
  return handle;
}

Errors take_errors() {
  Errors errors;
  auto or_empty = [](const char* text) { return text ? text : ""; };
  while (unsigned long code = ERR_get_error()) {
    char message[256];
    ERR_error_string_n(code, message, sizeof message);
    errors.push_back({message, or_empty(ERR_lib_error_string(code)), or_empty(ERR_reason_error_string(code))});
  }
  return errors;
}

Value describe_failure(Thread& thread, const Errors& errors) {
  Object* failure = Object::create(thread, nullptr);
  define_value(thread, *failure, "openSslErrors", to_script(thread, errors));
  return failure;
}

}  // namespace weft::js::node::crypto
