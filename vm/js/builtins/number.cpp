// #sec-number-objects, with the global parseInt and parseFloat.
#include <cfloat>
#include <charconv>

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/library.h"
#include "vm/js/intl/intl.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

Result<Value> construct_number(Thread& thread, Arguments arguments) {
  Value number = arguments.size() == 0 ? Value::integer(0) : TRY(to_numeric(thread, arguments[0]));
  if (number.is_bigint()) number = number_value(bigint_to_double(number.as_bigint()));
  if (!arguments.new_target()) return number;
  return PrimitiveObject::create(thread, number, TRY(prototype_for_new(thread, arguments, Intrinsic::NumberPrototype)));
}

bool is_finite(double number) { return std::isfinite(number); }
bool is_integer(double number) { return is_finite(number) && std::trunc(number) == number; }
bool is_nan(double number) { return std::isnan(number); }
bool is_safe_integer(double number) { return is_integer(number) && std::fabs(number) <= kMaxSafeInteger; }

template <bool (*predicate)(double)>
Result<Value> classify(Thread&, Arguments arguments) {
  return Value::boolean(arguments[0].is_number() && predicate(arguments[0].to_float()));
}

Result<Value> parse_float(Thread& thread, Arguments arguments) {
  std::string storage;
  std::string_view text = numeral_bytes(trim(TRY(to_string_view(thread, arguments[0])), Ends::Start), storage);
  return number_value(parse_decimal_prefix(text));
}

Result<Value> parse_int(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer() && arguments[1].is_undefined()) return arguments[0];
  StringView string = TRY(to_string_view(thread, arguments[0]));
  int32_t radix = TRY(to_int32(thread, arguments[1]));
  if (radix != 0 && (radix < 2 || radix > 36)) return Value::floating(NAN);
  std::string storage;
  std::string_view text = numeral_bytes(trim(string, Ends::Start), storage);
  double sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(sign < 0 || text.starts_with('+'));
  if ((radix == 0 || radix == 16) && radix_of_prefix(text) == 16) {
    text.remove_prefix(2);
    radix = 16;
  }
  return number_value(sign * parse_digits_prefix(text, radix == 0 ? 10 : radix));
}

Result<Value> value_of(Thread& thread, Arguments arguments) {
  Value number = PrimitiveObject::unwrap(arguments.receiver());
  if (!number.is_number()) return throw_incompatible_receiver(thread, arguments.receiver());
  return number;
}

Result<int> check_digits(Thread& thread, double count, int least) {
  if (count >= least && count <= 100) return static_cast<int>(count);
  return throw_range_error(thread, "The number of digits must be between " + std::to_string(least) + " and 100");
}

Result<Value> to_exponential(Thread& thread, Arguments arguments) {
  Value number = TRY(value_of(thread, arguments));
  double count = TRY(to_integer_or_infinity(thread, arguments[0]));
  if (!is_finite(number.to_float())) return number_to_string(thread, number);
  std::optional<int> digits;
  if (!arguments[0].is_undefined()) digits = TRY(check_digits(thread, count, 0));
  return ascii_value(thread, format_exponential(number.to_float(), digits));
}

Result<Value> to_fixed(Thread& thread, Arguments arguments) {
  Value number = TRY(value_of(thread, arguments));
  int digits = TRY(check_digits(thread, TRY(to_integer_or_infinity(thread, arguments[0])), 0));
  if (!is_finite(number.to_float())) return number_to_string(thread, number);
  return ascii_value(thread, format_fixed(number.to_float(), digits));
}

Result<Value> to_locale_string(Thread& thread, Arguments arguments) {
  return intl::format_number(thread, TRY(value_of(thread, arguments)), arguments[0], arguments[1]);
}

Result<Value> to_precision(Thread& thread, Arguments arguments) {
  Value number = TRY(value_of(thread, arguments));
  double count = TRY(to_integer_or_infinity(thread, arguments[0]));
  if (arguments[0].is_undefined() || !is_finite(number.to_float())) return number_to_string(thread, number);
  return ascii_value(thread, format_precision(number.to_float(), TRY(check_digits(thread, count, 1))));
}

Result<Value> to_string_in_radix(Thread& thread, Arguments arguments) {
  Value number = TRY(value_of(thread, arguments));
  int radix = TRY(to_radix(thread, arguments[0]));
  if (radix == 10 || !is_finite(number.to_float())) return number_to_string(thread, number);
  if (char digits[64]; number.is_integer()) {
    return ascii_value(thread, {digits, std::to_chars(digits, std::end(digits), number.as_integer(), radix).ptr});
  }
  return ascii_value(thread, format_radix(number.to_float(), radix));
}

constexpr Native kConstructor("Number", construct_number, 1);
constexpr Native kStatics[] = {
    {"Number.isFinite", classify<is_finite>, 1},
    {"Number.isInteger", classify<is_integer>, 1, intrinsic_id::kNumberIsInteger},
    {"Number.isNaN", classify<is_nan>, 1, intrinsic_id::kIsNan},
    {"Number.isSafeInteger", classify<is_safe_integer>, 1},
};
constexpr Native kParsers[] = {{"parseFloat", parse_float, 1}, {"parseInt", parse_int, 2}};
constexpr Native kMethods[] = {
    {"Number.prototype.toExponential", to_exponential, 1}, {"Number.prototype.toFixed", to_fixed, 1},
    {"Number.prototype.toLocaleString", to_locale_string}, {"Number.prototype.toPrecision", to_precision, 1},
    {"Number.prototype.toString", to_string_in_radix, 1},  {"Number.prototype.valueOf", value_of},
};
constexpr std::pair<std::string_view, double> kConstants[] = {
    {"EPSILON", DBL_EPSILON},         {"MAX_SAFE_INTEGER", 0x1p53 - 1}, {"MAX_VALUE", DBL_MAX},
    {"MIN_SAFE_INTEGER", 1 - 0x1p53}, {"MIN_VALUE", DBL_TRUE_MIN},      {"NaN", NAN},
    {"NEGATIVE_INFINITY", -INFINITY}, {"POSITIVE_INFINITY", INFINITY},
};

}  // namespace

void install_number(Thread& thread) {
  Object* zero = PrimitiveObject::create(thread, Value::integer(0), intrinsic(thread, Intrinsic::ObjectPrototype));
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Number, kConstructor, {.prototype = zero});
  define_natives(thread, *constructor, kStatics);
  for (const Native& parser : kParsers) {
    define_value(thread, *constructor, parser.name, define_native(thread, *Realm::of(thread).global, parser));
  }
  for (auto [name, value] : kConstants) define_value(thread, *constructor, name, number_value(value), kConstant);
  define_natives(thread, *prototype, kMethods);
}

}  // namespace weft::js
