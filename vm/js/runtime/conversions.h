// Type conversion and comparison.
//
// A Number is an Integer, whole and within 2^53 either way but never -0, or a Float, which may be any double. Both
// mean the same, and nothing may depend on which it is.
#pragma once

#include <cmath>
#include <compare>

#include "vm/js/runtime/object.h"

namespace weft::js {

inline constexpr int64_t kMaxInteger = int64_t{1} << 53;

constexpr bool fits_integer(int64_t whole) { return whole >= -kMaxInteger && whole <= kMaxInteger; }

// An Integer where that is possible.
WEFT_INLINE Value number_value(double number) {
  int64_t whole = 0;
  bool is_integer = float_to_integer(number, whole) && fits_integer(whole) && (whole != 0 || !std::signbit(number));
  return is_integer ? Value::integer(whole) : Value::floating(number);
}
WEFT_INLINE Value index_value(uint64_t index) { return Value::integer(static_cast<int64_t>(index)); }

bool is_zero(const BigInt* bigint);  // See bigint.h.

WEFT_INLINE bool to_boolean(Value value) {
  switch (value.tag()) {
    case Tag::False:
    case Tag::Undefined:
    case Tag::Null: return false;
    case Tag::Integer: return value.as_integer() != 0;
    case Tag::Float: return std::fabs(value.as_float()) > 0;
    case Tag::String: return value.as_string()->length != 0;
    case Tag::BigInt: return !is_zero(value.as_bigint());
    default: return true;
  }
}

enum class Hint : uint8_t { Default, Number, String };
Result<Value> to_primitive(Thread& thread, Value value, Hint hint = Hint::Default);
Result<Value> ordinary_to_primitive(Thread& thread, Value object, Hint hint);

Result<double> to_number_slowly(Thread& thread, Value value);
WEFT_INLINE Result<double> to_number(Thread& thread, Value value) {
  return value.is_number() ? value.to_float() : to_number_slowly(thread, value);
}
Result<Value> to_numeric(Thread& thread, Value value);  // A Number or a BigInt.

int32_t wrap_large_to_int32(double number);
WEFT_INLINE int32_t wrap_to_int32(double number) {
  return std::fabs(number) < 0x1p63 ? static_cast<int32_t>(static_cast<int64_t>(number)) : wrap_large_to_int32(number);
}
WEFT_INLINE Result<int32_t> to_int32(Thread& thread, Value value) {
  return value.is_integer() ? static_cast<int32_t>(value.as_integer()) : wrap_to_int32(TRY(to_number(thread, value)));
}
WEFT_INLINE Result<uint32_t> to_uint32(Thread& thread, Value value) {
  return static_cast<uint32_t>(TRY(to_int32(thread, value)));
}
Result<double> to_integer_or_infinity(Thread& thread, Value value);
Result<uint64_t> to_length(Thread& thread, Value value);
Result<uint64_t> to_index(Thread& thread, Value value);
// An argument that counts from the end if it is negative, clamped to 0..length. Undefined gives the fallback.
Result<uint64_t> to_relative_index(Thread& thread, Value value, uint64_t length, uint64_t fallback);

Result<String*> to_string(Thread& thread, Value value);  // May be a rope.
Result<StringView> to_string_view(Thread& thread, Value value);
Result<std::string> to_utf8_string(Thread& thread, Value value);
String* describe_symbol(Thread& thread, const Symbol& symbol);  // "Symbol(description)"
Result<PropertyKey> to_property_key(Thread& thread, Value value);
Result<Value> to_object(Thread& thread, Value value);
String* type_of(Thread& thread, Value value);

bool is_strictly_equal(Thread& thread, Value left, Value right);
Result<bool> is_loosely_equal(Thread& thread, Value left, Value right);
bool same_value(Thread& thread, Value left, Value right);
bool same_value_zero(Thread& thread, Value left, Value right);
// For <, <=, > and >=. Converts the left operand first.
Result<std::optional<int>> compare(Thread& thread, Value left, Value right);  // Nothing if they are unordered.

}  // namespace weft::js
