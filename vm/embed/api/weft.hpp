// weft.h for C++17: values release themselves, failures are exceptions, and a lambda can be a host function.
// A Value must not outlive its Runtime, unless a host function or object of that runtime owns it.
#ifndef WEFT_HPP
#define WEFT_HPP

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft.h"

namespace weft {
inline namespace api_0 {

// A copy of a weft_error, without its value.
struct Error : std::runtime_error {
  explicit Error(const weft_error& error)
      : std::runtime_error(error.message),
        kind(error.kind),
        exit_status(error.exit_status),
        traceback(error.traceback) {}

  weft_error_kind kind;
  int exit_status;
  std::string traceback;
};

class Value;
using Arguments = std::vector<Value>;

namespace detail {

inline void check(weft_runtime* runtime, bool has_succeeded) {
  if (!has_succeeded) throw Error(*weft_last_error(runtime));
}

}  // namespace detail

// Wherever one is wanted, a bool, a number, a string or nullptr will do too.
class Value {
 public:
  Value() = default;  // Nil.
  // Takes over a result of the C API, and throws if that has failed.
  Value(weft_runtime* runtime, weft_value result) : Value(copy_of(runtime, result)) { weft_release(runtime, result); }
  Value(const Value& other) : Value(other.runtime_ ? copy_of(other.runtime_, other.value_) : Value()) {}
  Value(Value&& other) noexcept { swap(other); }
  Value& operator=(Value other) noexcept {
    swap(other);
    return *this;
  }
  ~Value() {
    if (runtime_) weft_release(runtime_, value_);
  }

  // Leaves the C API's value to its owner.
  static Value copy_of(weft_runtime* runtime, weft_value value) {
    Value copy;
    copy.value_ = weft_keep(runtime, value);
    detail::check(runtime, !weft_failed(copy.value_));
    copy.runtime_ = runtime;
    return copy;
  }

  template <class Plain>
  static Value from(weft_runtime* runtime, const Plain& plain) {
    if constexpr (std::is_same_v<Plain, Value>) {
      return copy_of(runtime, plain.value_);
    } else if constexpr (std::is_null_pointer_v<Plain>) {
      return {runtime, weft_nil()};
    } else if constexpr (std::is_same_v<Plain, bool>) {
      return {runtime, weft_boolean(plain)};
    } else if constexpr (std::is_integral_v<Plain>) {
      bool fits = std::is_signed_v<Plain> || static_cast<uint64_t>(plain) <= INT64_MAX;
      return {runtime, fits ? weft_integer(static_cast<int64_t>(plain)) : weft_number(static_cast<double>(plain))};
    } else if constexpr (std::is_floating_point_v<Plain>) {
      return {runtime, weft_number(plain)};
    } else if constexpr (std::is_convertible_v<Plain, const char*>) {
      return {runtime, weft_string(runtime, plain)};
    } else {
      std::string_view text = plain;
      return {runtime, weft_bytes(runtime, text.data(), text.size())};
    }
  }

  weft_value raw() const { return value_; }
  weft_type type() const { return value_.type; }

  // Each throws for another type.
  bool boolean() const { return read(weft_to_boolean); }
  int64_t integer() const { return read(weft_to_integer); }
  double number() const { return read(weft_to_number); }
  std::string string() const {
    size_t size = 0;
    const char* bytes = weft_to_string(runtime_, value_, &size);
    detail::check(runtime_, bytes != nullptr);
    return {bytes, size};
  }
  template <class Data>
  Data& unwrap(const weft_class& kind) const {
    void* data = weft_unwrap(runtime_, value_, &kind);
    detail::check(runtime_, data != nullptr);
    return *static_cast<Data*>(data);
  }
  std::string describe() const { return Value(runtime_, weft_describe(runtime_, value_)).string(); }

  // Elements count from 0.
  template <class Key>
  Value operator[](const Key& key) const {
    return {runtime_, weft_get_at(runtime_, value_, from(runtime_, key).value_)};
  }
  template <class Key, class Member>
  void set(const Key& key, const Member& member) const {
    detail::check(runtime_, weft_set_at(runtime_, value_, from(runtime_, key).value_, from(runtime_, member).value_));
  }
  int64_t length() const {
    int64_t count = weft_length(runtime_, value_);
    detail::check(runtime_, count >= 0);
    return count;
  }
  Value keys() const { return {runtime_, weft_keys(runtime_, value_)}; }

  // The temporaries of `from` last until the call has returned.
  template <class... Plain>
  Value operator()(const Plain&... arguments) const {
    return {runtime_, weft_call(runtime_, value_, sizeof...(Plain), List{from(runtime_, arguments).value_...}.begin())};
  }
  template <class... Plain>
  Value call_method(const char* name, const Plain&... arguments) const {
    return {runtime_, weft_call_method(runtime_, value_, name, sizeof...(Plain),
                                       List{from(runtime_, arguments).value_...}.begin())};
  }
  Value await() const { return {runtime_, weft_await(runtime_, value_)}; }

 private:
  using List = std::initializer_list<weft_value>;

  void swap(Value& other) noexcept {
    std::swap(runtime_, other.runtime_);
    std::swap(value_, other.value_);
  }
  template <class Plain>
  Plain read(bool (*convert)(weft_runtime*, weft_value, Plain*)) const {
    Plain plain{};
    detail::check(runtime_, convert(runtime_, value_, &plain));
    return plain;
  }

  weft_runtime* runtime_ = nullptr;
  weft_value value_{};
};

namespace detail {

// No exception may pass through a script, so each becomes an error there.
template <class Body>
weft_value run_callback(weft_runtime* runtime, size_t count, const weft_value* given, Body&& body) noexcept {
  try {
    Arguments arguments;
    for (size_t index = 0; index < count; index++) arguments.push_back(Value::copy_of(runtime, given[index]));
    if constexpr (std::is_void_v<decltype(body(arguments))>) {
      body(arguments);
      return weft_nil();
    } else {
      return weft_lend(runtime, Value::from(runtime, body(arguments)).raw());
    }
  } catch (const Error& error) {
    // If it is still the last error, the script gets the very value that was raised.
    if (std::string_view(error.what()) == weft_last_error(runtime)->message) return {WEFT_TYPE_FAILED, 0, {}};
    return weft_raise(runtime, "%s", error.what());
  } catch (const std::exception& error) {
    return weft_raise(runtime, "%s", error.what());
  } catch (...) {
    return weft_raise(runtime, "a host function has thrown an unknown exception");
  }
}

}  // namespace detail

// For a weft_class: `{"add", weft::method<Counter, &Counter::add>}` and `weft::destroy<Counter>`.
template <class Data, auto kMethod>
weft_value method(weft_runtime* runtime, size_t count, const weft_value* given, void* data) {
  return detail::run_callback(runtime, count, given, [data](const Arguments& arguments) {
    return (static_cast<Data*>(data)->*kMethod)(arguments);
  });
}
template <class Data>
void destroy(void* data) {
  delete static_cast<Data*>(data);
}

class Runtime {
 public:
  struct Promise {
    Value promise, resolve, reject;
  };

  explicit Runtime(const weft_options& options = {}) : runtime_(weft_new(&options), weft_free) {
    detail::check(nullptr, runtime_ != nullptr);
  }

  weft_runtime* raw() const { return runtime_.get(); }
  void set_time_limit(double seconds) { detail::check(raw(), weft_set_time_limit(raw(), seconds)); }
  bool interrupt() { return weft_interrupt(raw()); }
  void collect() { detail::check(raw(), weft_collect(raw())); }

  Value eval(weft_language language, const char* name, std::string_view text) {
    return {raw(), weft_eval_bytes(raw(), language, name, text.data(), text.size())};
  }
  Value globals(weft_language language) { return {raw(), weft_globals(raw(), language)}; }

  template <class Plain>
  Value value(const Plain& plain) {
    return Value::from(raw(), plain);
  }
  Value object(weft_language language) { return {raw(), weft_object(raw(), language)}; }
  Value array(weft_language language) { return {raw(), weft_array(raw(), language)}; }
  // The body takes `const weft::Arguments&`, which has no padding. It may return nothing, and may throw.
  template <class Body>
  Value function(const char* name, Body body) {
    weft_callback callback = [](weft_runtime* runtime, size_t count, const weft_value* given, void* data) {
      return detail::run_callback(runtime, count, given, *static_cast<Body*>(data));
    };
    return {raw(), weft_function(raw(), name, callback, new Body(std::move(body)), destroy<Body>)};
  }
  Value wrap(const weft_class& kind, void* data) { return {raw(), weft_wrap(raw(), &kind, data)}; }

  void define_module(const char* name, const Value& exports) {
    detail::check(raw(), weft_define_module(raw(), name, exports.raw()));
  }
  void define_module(const char* name, weft_language language, std::string_view text) {
    detail::check(raw(), weft_define_module_text(raw(), name, language, text.data(), text.size()));
  }

  Promise promise() {
    weft_value resolve, reject, made = weft_promise(raw(), &resolve, &reject);
    return {{raw(), made}, {raw(), resolve}, {raw(), reject}};
  }
  void run_loop() { detail::check(raw(), weft_run_loop(raw())); }
  bool poll() {  // Whether more is to come.
    int outcome = weft_poll(raw());
    detail::check(raw(), outcome >= 0);
    return outcome > 0;
  }

 private:
  std::unique_ptr<weft_runtime, bool (*)(weft_runtime*)> runtime_;
};

}  // namespace api_0
}  // namespace weft

#endif
