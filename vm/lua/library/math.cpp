// The math library, with the functions that LUA_COMPAT_5_3 keeps. Random numbers are in math_random.cpp.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/numbers.h"

namespace weft::lua {
namespace {

Value integer_if_it_fits(double whole) {
  int64_t integer = 0;
  return float_to_integer(whole, integer) ? Value::integer(integer) : Value::floating(whole);
}

template <double (*function)(double)>
Returned unary(Thread& thread, Arguments arguments) {
  return Value::floating(function(TRY(check_float(thread, arguments, 0))));
}

template <bool kUpward>
Returned rounding(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer()) return arguments[0];
  double number = TRY(check_float(thread, arguments, 0));
  if (!(std::fabs(number) < 0x1p53)) return integer_if_it_fits(number);  // It has no fraction.
  auto whole = static_cast<int64_t>(number);
  return Value::integer(kUpward ? whole + (static_cast<double>(whole) < number)
                                : whole - (static_cast<double>(whole) > number));
}

double degrees(double angle) { return angle * (180 / std::numbers::pi); }
double radians(double angle) { return angle * (std::numbers::pi / 180); }

Returned math_abs(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_integer()) return Value::floating(std::fabs(TRY(check_float(thread, arguments, 0))));
  return arguments[0].as_integer() < 0 ? Value(Tag::Integer, 0 - arguments[0].payload()) : arguments[0];
}

Returned math_atan(Thread& thread, Arguments arguments) {
  double y = TRY(check_float(thread, arguments, 0));
  return Value::floating(std::atan2(y, arguments[1].is_nil() ? 1 : TRY(check_float(thread, arguments, 1))));
}

Returned math_fmod(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer() && arguments[1].is_integer()) {
    int64_t divisor = arguments[1].as_integer();
    if (divisor == 0) return raise_argument_error(thread, 1, "zero");
    return Value::integer(divisor == -1 ? 0 : arguments[0].as_integer() % divisor);
  }
  double dividend = TRY(check_float(thread, arguments, 0));
  return Value::floating(std::fmod(dividend, TRY(check_float(thread, arguments, 1))));
}

Returned math_modf(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer()) return arguments.results(arguments[0], Value::floating(0));
  double number = TRY(check_float(thread, arguments, 0));
  double whole = std::trunc(number);
  return arguments.results(integer_if_it_fits(whole), Value::floating(number == whole ? 0 : number - whole));
}

Returned math_log(Thread& thread, Arguments arguments) {
  double number = TRY(check_float(thread, arguments, 0));
  if (arguments[1].is_nil()) return Value::floating(std::log(number));
  double base = TRY(check_float(thread, arguments, 1));
  if (base == 2) return Value::floating(std::log2(number));
  if (base == 10) return Value::floating(std::log10(number));
  return Value::floating(std::log(number) / std::log(base));
}

WEFT_INLINE Result<bool> is_less(Thread& thread, Value left, Value right) {
  if (left.is_integer() && right.is_integer()) return left.as_integer() < right.as_integer();
  if (left.is_float() && right.is_float()) return left.as_float() < right.as_float();
  return less(thread, left, right);
}

template <bool kGreatest>
Returned extreme(Thread& thread, Arguments arguments) {
  Value best = TRY(check_any(thread, arguments, 0));
  for (Value next : arguments.from(1))
    if (TRY(kGreatest ? is_less(thread, best, next) : is_less(thread, next, best))) best = next;
  return best;
}

Returned math_tointeger(Thread& thread, Arguments arguments) {
  std::optional<int64_t> integer = to_integer(TRY(check_any(thread, arguments, 0)));
  return integer ? Value::integer(*integer) : Value::nil();
}

// Its upvalues are "integer" and "float".
Returned math_type(Thread& thread, Arguments arguments) {
  Value value = TRY(check_any(thread, arguments, 0));
  return value.is_number() ? upvalue(arguments, value.is_integer() ? 0 : 1).get() : Value::nil();
}

Returned math_ult(Thread& thread, Arguments arguments) {
  auto left = static_cast<uint64_t>(TRY(check_integer(thread, arguments, 0)));
  return Value::boolean(left < static_cast<uint64_t>(TRY(check_integer(thread, arguments, 1))));
}

Returned math_pow(Thread& thread, Arguments arguments) {
  double base = TRY(check_float(thread, arguments, 0));
  return Value::floating(std::pow(base, TRY(check_float(thread, arguments, 1))));
}

Returned math_frexp(Thread& thread, Arguments arguments) {
  int exponent = 0;
  double fraction = std::frexp(TRY(check_float(thread, arguments, 0)), &exponent);
  return arguments.results(Value::floating(fraction), Value::integer(exponent));
}

Returned math_ldexp(Thread& thread, Arguments arguments) {
  double fraction = TRY(check_float(thread, arguments, 0));
  return Value::floating(std::ldexp(fraction, static_cast<int>(TRY(check_integer(thread, arguments, 1)))));
}

constexpr Builtin kFunctions[] = {
    {"math.abs", math_abs, intrinsic_id::kMathAbs},
    {"math.acos", unary<std::acos>, intrinsic_id::kMathAcos},
    {"math.asin", unary<std::asin>, intrinsic_id::kMathAsin},
    {"math.atan", math_atan},
    {"math.ceil", rounding<true>, intrinsic_id::kMathCeil},
    {"math.cos", unary<std::cos>, intrinsic_id::kMathCos},
    {"math.deg", unary<degrees>},
    {"math.exp", unary<std::exp>, intrinsic_id::kMathExp},
    {"math.floor", rounding<false>, intrinsic_id::kMathFloor},
    {"math.fmod", math_fmod},
    {"math.log", math_log, intrinsic_id::kMathLog},
    {"math.max", extreme<true>, intrinsic_id::kMathMax},
    {"math.min", extreme<false>, intrinsic_id::kMathMin},
    {"math.modf", math_modf},
    {"math.rad", unary<radians>},
    {"math.sin", unary<std::sin>, intrinsic_id::kMathSin},
    {"math.sqrt", unary<std::sqrt>, intrinsic_id::kMathSqrt},
    {"math.tan", unary<std::tan>, intrinsic_id::kMathTan},
    {"math.tointeger", math_tointeger},
    {"math.ult", math_ult},
    // From Lua 5.3.
    {"math.atan2", math_atan},
    {"math.cosh", unary<std::cosh>},
    {"math.frexp", math_frexp},
    {"math.ldexp", math_ldexp},
    {"math.log10", unary<std::log10>},
    {"math.pow", math_pow},
    {"math.sinh", unary<std::sinh>},
    {"math.tanh", unary<std::tanh>},
};
constexpr Builtin kType[] = {{"math.type", math_type}};

}  // namespace

Object* open_math(Thread& thread) {
  Object* math = new_library(thread, kFunctions, 7);
  register_builtins(thread, *math, kType, {literal(thread, "integer"), literal(thread, "float")});
  add_math_random(thread, *math);
  set_field(thread, *math, "pi", Value::floating(std::numbers::pi));
  set_field(thread, *math, "huge", Value::floating(HUGE_VAL));
  set_field(thread, *math, "maxinteger", Value::integer(INT64_MAX));
  set_field(thread, *math, "mininteger", Value::integer(INT64_MIN));
  return math;
}

}  // namespace weft::lua
