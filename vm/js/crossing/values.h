// JavaScript's values to the shared form and back. Objects and functions cross as they are, so only these change:
//
//   shared                           JavaScript
//   nil                        <->   undefined; null also leaves as nil
//   kSharedNull                 ->   null
//   an integer within 2^53     <->   a whole Number, except -0
//   any other integer          <->   a BigInt
//   a string, as UTF-8         <->   a string; a byte that is no UTF-8 is a surrogate from U+DC80 to U+DCFF
#pragma once

#include "vm/js/runtime/conversions.h"
#include "vm/stack/protocol.h"

namespace weft::js {

String* string_to_shared(Thread& thread, String* string);
Result<Value> string_from_shared(Thread& thread, String* string);  // Throws if it is too long.
Value bigint_to_shared(BigInt* bigint);
Value integer_from_shared(Thread& thread, int64_t integer);

WEFT_INLINE Value to_shared(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Undefined:
    case Tag::Null: return Value::nil();
    case Tag::Float: return number_value(value.as_float());
    case Tag::String: return string_to_shared(thread, value.as_string());
    case Tag::BigInt: return bigint_to_shared(value.as_bigint());
    default: return value;
  }
}

WEFT_INLINE Result<Value> from_shared(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Nil: return Value::undefined();
    case Tag::Pointer: return value.is_identical(kSharedNull) ? Value::null() : value;
    case Tag::Integer:
      return fits_integer(value.as_integer()) ? value : integer_from_shared(thread, value.as_integer());
    case Tag::String: return string_from_shared(thread, value.as_string());
    default: return value;
  }
}

}  // namespace weft::js
