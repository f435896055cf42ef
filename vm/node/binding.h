// What the scripts of lib/ may ask of C++. `bound<f>` makes a native of a plain function, or of one of the system's, by
// converting its arguments and its result according to their types. No conversion runs a script, so the memory of a
// typed array cannot go away before the call.
//
// A signed integer result of -1 is a failure, and reaches the script as the negative of errno.
#pragma once

#include <cerrno>

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js::node {

using Bytes = std::span<uint8_t>;

std::span<const Native> byte_functions();         // Encodings and searches.
std::span<const Native> context_functions();      // What `vm` stands on.
std::span<const Native> converter_functions();    // Text in legacy encodings.
std::span<const Native> crypto_functions();       // Digests and random bytes.
std::span<const Native> file_system_functions();  // What `fs` stands on.
std::span<const Native> path_functions();         // Paths as text.
std::span<const Native> zlib_functions();         // Compression.
std::span<const Native> script_functions();       // Values, inspection, realms and the loader.
std::span<const Native> url_functions();          // Parsing, and host names.
std::span<const Native> websocket_functions();    // A client's protocol.

inline Value last_failure() { return Value::integer(-errno); }
Result<Value> create_array_buffer(Thread& thread, std::string_view bytes);
// Finds the bytes of a typed array, a DataView or an ArrayBuffer, and gives their buffer. Null for any other value.
ArrayBuffer* bytes_of(Value value, Bytes& bytes);

// Cuts a range down to the bytes that are there.
inline Bytes part_of(Bytes bytes, size_t start, size_t end = SIZE_MAX) {
  bytes = bytes.first(std::min(end, bytes.size()));
  return bytes.subspan(std::min(start, bytes.size()));
}

inline Value to_script(Thread&, Value value) { return value; }
inline Result<Value> to_script(Thread&, Result<Value> value) { return value; }
inline Value to_script(Thread& thread, std::string_view text) { return from_utf8(thread, text); }

template <class Number>
  requires std::is_arithmetic_v<Number>
Value to_script(Thread&, Number number) {
  if constexpr (std::is_same_v<Number, bool>) return Value::boolean(number);
  if constexpr (std::signed_integral<Number>)
    if (number == -1) return last_failure();
  return number_value(static_cast<double>(number));
}

template <class Item>
Value to_script(Thread& thread, const std::vector<Item>& items) {
  Array* array = Array::create(thread, items.size());
  for (const Item& item : items) array->append(thread, to_script(thread, item));
  return array;
}

template <class... Items>
Value array_of(Thread& thread, const Items&... items) {
  return Array::create(thread, std::array{to_script(thread, items)...});
}

// Each from_script converts an argument, and gives false if it has the wrong type.
bool from_script(Thread& thread, Value value, std::string& text);

inline bool from_script(Thread&, Value value, Bytes& bytes) { return bytes_of(value, bytes) != nullptr; }

inline bool from_script(Thread& thread, Value value, StringView& units) {
  if (value.is_string()) units = view_of(thread, value.as_string());
  return value.is_string();
}

inline bool from_script(Thread&, Value value, Value& same) {
  same = value;
  return true;
}

template <class Number>
  requires std::is_arithmetic_v<Number>
bool from_script(Thread&, Value value, Number& number) {
  int64_t whole = 0;
  if constexpr (std::is_same_v<Number, bool>) {
    number = to_boolean(value);
  } else if constexpr (std::is_floating_point_v<Number>) {
    if (!value.is_number()) return false;
    number = value.to_float();
  } else {
    if (!value.is_number() || !float_to_integer(value.to_float(), whole)) return false;
    number = static_cast<Number>(whole);
  }
  return true;
}

template <class Item>
bool from_script(Thread& thread, Value value, std::vector<Item>& items) {
  Array* array = as<Array>(value);
  for (uint32_t index = 0; array && index < array->length; index++)
    if (!from_script(thread, array->get_integer(index), items.emplace_back())) return false;
  return array != nullptr;
}

// Holds what is passed for a parameter of this type. `take` moves `next` past the argument that it uses.
template <class Type, class Stored = std::decay_t<Type>>
struct Parameter {
  bool take(Thread& thread, Arguments arguments, size_t& next) { return from_script(thread, arguments[next++], value); }
  Stored& pass(Thread&) { return value; }

  Stored value{};
};

template <>
struct Parameter<const char*> : Parameter<std::string> {
  const char* pass(Thread&) { return value.c_str(); }
};

template <>
struct Parameter<Thread&> {
  static bool take(Thread&, Arguments, size_t&) { return true; }
  static Thread& pass(Thread& thread) { return thread; }
};

template <class Outcome, class... Types>
Result<Value> call_bound(Thread& thread, Arguments arguments, Outcome (*function)(Types...)) {
  auto run = [&](Parameter<Types>... parameters) -> Result<Value> {
    size_t next = 0;
    if (!(parameters.take(thread, arguments, next) && ...))
      return throw_is_not(thread, arguments[next - 1], "of the type that is needed here");
    if constexpr (std::is_void_v<Outcome>) {
      function(parameters.pass(thread)...);
      return Value::undefined();
    } else {
      return to_script(thread, function(parameters.pass(thread)...));
    }
  };
  return run(Parameter<Types>()...);
}

template <auto kFunction>
Result<Value> bound(Thread& thread, Arguments arguments) {
  return call_bound(thread, arguments, kFunction);
}

}  // namespace weft::js::node
