// #sec-type-conversion, #sec-testing-and-comparison-operations
#include "vm/js/runtime/conversions.h"

#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

using Order = std::optional<int>;

Thrown throw_no_primitive(Thread& thread) {
  return throw_type_error(thread, "Cannot convert object to primitive value");
}

Order compare_numerics(Value left, Value right) {
  if (left.is_bigint() && right.is_bigint()) return compare_bigints(left.as_bigint(), right.as_bigint());
  if ((left.is_float() && std::isnan(left.as_float())) || (right.is_float() && std::isnan(right.as_float())))
    return std::nullopt;
  if (left.is_bigint()) return compare_bigint_with_number(left.as_bigint(), right.to_float());
  if (right.is_bigint()) return -compare_bigint_with_number(right.as_bigint(), left.to_float());
  return (left.to_float() > right.to_float()) - (left.to_float() < right.to_float());
}

// Converts a primitive for comparison with another. A string that does not parse as a BigInt is unordered with one.
Result<Value> to_comparable(Thread& thread, Value value, Value other) {
  if (!value.is_string() || !other.is_bigint()) return to_numeric(thread, value);
  BigInt* bigint = string_to_bigint(thread, view_of(thread, value.as_string()));
  return bigint ? Value(bigint) : Value::floating(NAN);
}

Result<Order> compare_primitives(Thread& thread, Value left, Value right) {
  if (left.is_string() && right.is_string()) return Order(compare_strings(thread, left.as_string(), right.as_string()));
  Value first = TRY(to_comparable(thread, left, right));
  return compare_numerics(first, TRY(to_comparable(thread, right, left)));
}

}  // namespace

Result<Value> to_primitive(Thread& thread, Value value, Hint hint) {
  if (!is_object(value)) return value;
  const Names& keys = names(thread);
  Value method = TRY(get_method(thread, value, keys.symbol_to_primitive));
  if (method.is_undefined()) return ordinary_to_primitive(thread, value, hint);
  PropertyKey hint_name = hint == Hint::Default ? keys.default_ : hint == Hint::Number ? keys.number : keys.string;
  Value result = TRY(call(thread, method, value, {hint_name.name()}));
  return is_object(result) ? throw_no_primitive(thread) : Result<Value>(result);
}

Result<Value> ordinary_to_primitive(Thread& thread, Value object, Hint hint) {
  PropertyKey order[] = {names(thread).value_of, names(thread).to_string};
  if (hint == Hint::String) std::swap(order[0], order[1]);
  for (PropertyKey key : order) {
    Value method = TRY(get(thread, object, key));
    if (!is_callable(method)) continue;
    if (Value result = TRY(call(thread, method, object)); !is_object(result)) return result;
  }
  return throw_no_primitive(thread);
}

Result<double> to_number_slowly(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Integer:
    case Tag::Float: return value.to_float();
    case Tag::Undefined: return double{NAN};
    case Tag::Null:
    case Tag::False: return 0.0;
    case Tag::True: return 1.0;
    case Tag::String: return string_to_number(view_of(thread, value.as_string()));
    case Tag::Symbol: return throw_type_error(thread, "Cannot convert a Symbol value to a number");
    case Tag::BigInt: return throw_type_error(thread, "Cannot convert a BigInt value to a number");
    default: WEFT_CHECK(is_object(value));
  }
  return to_number(thread, TRY(to_primitive(thread, value, Hint::Number)));
}

Result<Value> to_numeric(Thread& thread, Value value) {
  if (value.is_number()) return value;
  Value primitive = TRY(to_primitive(thread, value, Hint::Number));
  return primitive.is_bigint() ? primitive : number_value(TRY(to_number(thread, primitive)));
}

int32_t wrap_large_to_int32(double number) {
  return std::isfinite(number) ? static_cast<int32_t>(static_cast<int64_t>(std::fmod(number, 0x1p32))) : 0;
}

Result<double> to_integer_or_infinity(Thread& thread, Value value) {
  if (value.is_integer()) return value.to_float();
  double number = TRY(to_number(thread, value));
  return std::isnan(number) ? 0.0 : std::trunc(number) + 0.0;
}

Result<uint64_t> to_length(Thread& thread, Value value) {
  return static_cast<uint64_t>(std::clamp<double>(TRY(to_integer_or_infinity(thread, value)), 0, kMaxSafeInteger));
}

Result<uint64_t> to_index(Thread& thread, Value value) {
  double index = TRY(to_integer_or_infinity(thread, value));
  if (index < 0 || index > kMaxSafeInteger)
    return throw_range_error(thread, "Invalid index or length: " + format_number(index));
  return static_cast<uint64_t>(index);
}

Result<uint64_t> to_relative_index(Thread& thread, Value value, uint64_t length, uint64_t fallback) {
  if (value.is_undefined()) return fallback;
  double index = TRY(to_integer_or_infinity(thread, value));
  auto end = static_cast<double>(length);
  return static_cast<uint64_t>(std::clamp(index < 0 ? index + end : index, 0.0, end));
}

Result<String*> to_string(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::String: return value.as_string();
    case Tag::Integer:
    case Tag::Float: return number_to_string(thread, value);
    case Tag::Undefined: return names(thread).undefined.name();
    case Tag::Null: return names(thread).null.name();
    case Tag::False: return names(thread).false_.name();
    case Tag::True: return names(thread).true_.name();
    case Tag::BigInt: return bigint_to_string(thread, value.as_bigint());
    case Tag::Symbol: return throw_type_error(thread, "Cannot convert a Symbol value to a string");
    default: WEFT_CHECK(is_object(value));
  }
  return to_string(thread, TRY(to_primitive(thread, value, Hint::String)));
}

Result<StringView> to_string_view(Thread& thread, Value value) {
  return view_of(thread, TRY(to_string(thread, value)));
}

Result<std::string> to_utf8_string(Thread& thread, Value value) { return to_utf8(TRY(to_string_view(thread, value))); }

String* describe_symbol(Thread& thread, const Symbol& symbol) {
  std::string description = symbol.description ? to_utf8(StringView(*symbol.description), LoneSurrogates::Encode) : "";
  return from_utf8(thread, "Symbol(" + description + ")");
}

Result<PropertyKey> to_property_key(Thread& thread, Value value) {
  if (value.is_string()) return PropertyKey::from_string(thread, value.as_string());
  if (value.is_float()) value = number_value(value.as_float() + 0.0);
  if (value.is_integer() && value.payload() <= kMaxSafeInteger) return PropertyKey::from_index(value.payload());
  Value primitive = TRY(to_primitive(thread, value, Hint::String));
  if (primitive.is_symbol()) return PropertyKey(primitive.as_symbol());
  return PropertyKey::from_string(thread, TRY(to_string(thread, primitive)));
}

Result<Value> to_object(Thread& thread, Value value) {
  if (is_object(value)) return value;
  if (value.is_nullish()) return throw_type_error(thread, "Cannot convert undefined or null to object");
  return PrimitiveObject::create(thread, value, Realm::of(thread).prototype_of_primitive(value));
}

String* type_of(Thread& thread, Value value) {
  const Names& keys = names(thread);
  switch (value.tag()) {
    case Tag::Nil:
    case Tag::Undefined: return keys.undefined.name();
    case Tag::False:
    case Tag::True: return keys.boolean.name();
    case Tag::Integer:
    case Tag::Float: return keys.number.name();
    case Tag::String: return keys.string.name();
    case Tag::Symbol: return keys.symbol.name();
    case Tag::BigInt: return keys.bigint.name();
    default: return (is_callable(value) ? keys.function : keys.object).name();
  }
}

bool is_strictly_equal(Thread& thread, Value left, Value right) {
  if (left.is_number() && right.is_number()) return left.to_float() == right.to_float();
  if (left.tag() != right.tag()) return false;
  if (left.is_string()) return equal_strings(thread, left.as_string(), right.as_string());
  if (left.is_bigint()) return compare_bigints(left.as_bigint(), right.as_bigint()) == 0;
  return left.is_identical(right);
}

Result<bool> is_loosely_equal(Thread& thread, Value left, Value right) {
  if (left.is_nullish() || right.is_nullish()) return left.is_nullish() && right.is_nullish();
  if (left.tag() == right.tag() || (is_object(left) && is_object(right))) return is_strictly_equal(thread, left, right);
  if (is_object(left)) return is_loosely_equal(thread, TRY(to_primitive(thread, left)), right);
  if (is_object(right)) return is_loosely_equal(thread, left, TRY(to_primitive(thread, right)));
  if (left.is_symbol() || right.is_symbol()) return false;
  return TRY(compare_primitives(thread, left, right)) == 0;
}

bool same_value_zero(Thread& thread, Value left, Value right) {
  if (left.is_float() && right.is_float() && std::isnan(left.as_float())) return std::isnan(right.as_float());
  return is_strictly_equal(thread, left, right);
}

bool same_value(Thread& thread, Value left, Value right) {
  if (!same_value_zero(thread, left, right)) return false;
  return !left.is_number() || left.to_float() != 0 || std::signbit(left.to_float()) == std::signbit(right.to_float());
}

Result<Order> compare(Thread& thread, Value left, Value right) {
  Value first = TRY(to_primitive(thread, left, Hint::Number));
  return compare_primitives(thread, first, TRY(to_primitive(thread, right, Hint::Number)));
}

}  // namespace weft::js
