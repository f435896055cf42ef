// #sec-math-object
#include <sys/random.h>

#include <numbers>

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/library.h"
#include "vm/js/builtins/parts.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/float16.h"
#include "vm/object/hashing.h"

namespace weft::js {
namespace {

template <double (*function)(double)>
Result<Value> unary(Thread& thread, Arguments arguments) {
  return Value::floating(function(TRY(to_number(thread, arguments[0]))));
}

template <double (*function)(double)>
Result<Value> rounding(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer()) return arguments[0];
  return number_value(function(TRY(to_number(thread, arguments[0]))));
}

template <double (*function)(double, double)>
Result<Value> binary(Thread& thread, Arguments arguments) {
  double first = TRY(to_number(thread, arguments[0]));
  return number_value(function(first, TRY(to_number(thread, arguments[1]))));
}

double round_half_up(double number) {
  double above = std::ceil(number);
  return above - 0.5 > number ? above - 1 : above;
}

// The C library's result can miss a whole root by a unit in the last place.
double cube_root(double number) {
  double root = std::cbrt(number), whole = std::round(root);
  return whole * whole * whole == number ? whole : root;
}

double round_to_float(double number) { return static_cast<float>(number); }
double round_to_float16(double number) { return from_float16(to_float16(number)); }

Result<Value> absolute(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer()) return Value::integer(std::abs(arguments[0].as_integer()));
  return unary<std::fabs>(thread, arguments);
}

Result<Value> sign(Thread& thread, Arguments arguments) {
  double number = TRY(to_number(thread, arguments[0]));
  return number_value(number > 0 ? 1 : number < 0 ? -1 : number);
}

Result<Value> clz32(Thread& thread, Arguments arguments) {
  return Value::integer(std::countl_zero(TRY(to_uint32(thread, arguments[0]))));
}

Result<Value> imul(Thread& thread, Arguments arguments) {
  uint32_t first = TRY(to_uint32(thread, arguments[0]));
  return Value::integer(static_cast<int32_t>(first * TRY(to_uint32(thread, arguments[1]))));
}

Result<Value> hypotenuse(Thread& thread, Arguments arguments) {
  long double length = 0;
  for (Value argument : arguments.from(0)) length = std::hypot(length, TRY(to_number(thread, argument)));
  return Value::floating(static_cast<double>(length));
}

// Math.max and Math.min. They give the winning argument itself, so an Integer or a Float keeps its form.
template <bool wants_greatest>
Result<Value> extreme(Thread& thread, Arguments arguments) {
  Value best = Value::floating(wants_greatest ? -INFINITY : INFINITY);
  for (Value argument : arguments.from(0)) {
    double number = TRY(to_number(thread, argument)), so_far = best.to_float();
    bool wins = number == so_far ? std::signbit(number) != wants_greatest
                : wants_greatest ? number > so_far
                                 : number < so_far;
    if (wins || std::isnan(number)) best = argument.is_number() ? argument : number_value(number);
  }
  return best;
}

// A counter that steps by an odd constant, scrambled by a wide multiplication.
struct RandomState : RealmPart {
  static constexpr Id kId = Id::Math;

  uint64_t next(uint64_t fixed_seed) {
    if (counter == 0) counter = fixed_seed;
    if (counter == 0 && getentropy(&counter, sizeof counter) != 0) counter = reinterpret_cast<uint64_t>(this);
    counter += kGoldenRatio;
    return folded_product(counter, counter ^ 0xd1342543de82ef95);
  }

  uint64_t counter = 0;
};

Result<Value> random_number(Thread& thread, Arguments) {
  uint64_t bits = Realm::of(thread).part<RandomState>().next(thread.runtime->options.random_seed);
  return Value::floating(static_cast<double>(bits >> 11) * 0x1p-53);
}

constexpr Native kFunctions[] = {
    {"Math.abs", absolute, 1, intrinsic_id::kMathAbs},
    {"Math.acos", unary<std::acos>, 1, intrinsic_id::kMathAcos},
    {"Math.acosh", unary<std::acosh>, 1},
    {"Math.asin", unary<std::asin>, 1, intrinsic_id::kMathAsin},
    {"Math.asinh", unary<std::asinh>, 1},
    {"Math.atan", unary<std::atan>, 1, intrinsic_id::kMathAtan},
    {"Math.atanh", unary<std::atanh>, 1},
    {"Math.atan2", binary<std::atan2>, 2},
    {"Math.cbrt", unary<cube_root>, 1},
    {"Math.ceil", rounding<std::ceil>, 1, intrinsic_id::kMathCeil},
    {"Math.clz32", clz32, 1},
    {"Math.cos", unary<std::cos>, 1, intrinsic_id::kMathCos},
    {"Math.cosh", unary<std::cosh>, 1},
    {"Math.exp", unary<std::exp>, 1, intrinsic_id::kMathExp},
    {"Math.expm1", unary<std::expm1>, 1},
    {"Math.f16round", unary<round_to_float16>, 1},
    {"Math.floor", rounding<std::floor>, 1, intrinsic_id::kMathFloor},
    {"Math.fround", unary<round_to_float>, 1, intrinsic_id::kMathFround},
    {"Math.hypot", hypotenuse, 2},
    {"Math.imul", imul, 2, intrinsic_id::kMathImul},
    {"Math.log", unary<std::log>, 1, intrinsic_id::kMathLog},
    {"Math.log1p", unary<std::log1p>, 1},
    {"Math.log10", unary<std::log10>, 1, intrinsic_id::kMathLog10},
    {"Math.log2", unary<std::log2>, 1, intrinsic_id::kMathLog2},
    {"Math.max", extreme<true>, 2, intrinsic_id::kMathMax},
    {"Math.min", extreme<false>, 2, intrinsic_id::kMathMin},
    {"Math.pow", binary<exponentiate>, 2, intrinsic_id::kMathPow},
    {"Math.random", random_number},
    {"Math.round", rounding<round_half_up>, 1, intrinsic_id::kMathRound},
    {"Math.sign", sign, 1},
    {"Math.sin", unary<std::sin>, 1, intrinsic_id::kMathSin},
    {"Math.sinh", unary<std::sinh>, 1},
    {"Math.sqrt", unary<std::sqrt>, 1, intrinsic_id::kMathSqrt},
    {"Math.sumPrecise", sum_precisely, 1},
    {"Math.tan", unary<std::tan>, 1, intrinsic_id::kMathTan},
    {"Math.tanh", unary<std::tanh>, 1, intrinsic_id::kMathTanh},
    {"Math.trunc", rounding<std::trunc>, 1, intrinsic_id::kMathTrunc},
};
constexpr std::pair<std::string_view, double> kConstants[] = {
    {"E", std::numbers::e},
    {"LN10", std::numbers::ln10},
    {"LN2", std::numbers::ln2},
    {"LOG10E", std::numbers::log10e},
    {"LOG2E", std::numbers::log2e},
    {"PI", std::numbers::pi},
    {"SQRT1_2", std::numbers::sqrt2 / 2},
    {"SQRT2", std::numbers::sqrt2},
};

}  // namespace

void install_math(Thread& thread) {
  Object& math = *define_namespace(thread, "Math");
  define_natives(thread, math, kFunctions);
  for (auto [name, value] : kConstants) define_value(thread, math, name, Value::floating(value), kConstant);
}

}  // namespace weft::js
