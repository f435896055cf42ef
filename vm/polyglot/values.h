// What a value of one language is in the other. Objects, tables and functions cross as they are, so only these change:
//
//   Lua                              JavaScript
//   nil                        <->   undefined; null also arrives as nil
//   weft.null                   ->   null
//   an integer within 2^53     <->   a whole Number, except -0
//   any other integer          <->   a BigInt
//   a string, as UTF-8         <->   a string; a byte that is no UTF-8 is a surrogate from U+DC80 to U+DCFF
#pragma once

#include "vm/js/runtime/conversions.h"

namespace weft {
struct Code;
}

namespace weft::polyglot {

inline constexpr Value kNull(Tag::Pointer, 0);

String* string_to_lua(Thread& thread, String* string);
Result<Value> string_to_javascript(Thread& thread, String* string);  // Throws if it is too long.
Value bigint_to_lua(js::BigInt* bigint);
Value integer_to_javascript(Thread& thread, int64_t integer);

WEFT_INLINE Value to_lua(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Undefined:
    case Tag::Null: return Value::nil();
    case Tag::Float: return js::number_value(value.as_float());
    case Tag::String: return string_to_lua(thread, value.as_string());
    case Tag::BigInt: return bigint_to_lua(value.as_bigint());
    default: return value;
  }
}

WEFT_INLINE Result<Value> to_javascript(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Nil: return Value::undefined();
    case Tag::Pointer: return value.is_identical(kNull) ? Value::null() : value;
    case Tag::Integer:
      return js::fits_integer(value.as_integer()) ? value : integer_to_javascript(thread, value.as_integer());
    case Tag::String: return string_to_javascript(thread, value.as_string());
    default: return value;
  }
}

bool has_self_parameter(const Code& code);
// Whether JavaScript's `receiver.f(...)` gives a Lua function the receiver for its first argument.
bool takes_receiver(const Function& function, Value receiver);

}  // namespace weft::polyglot
