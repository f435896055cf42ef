#include "vm/lua/arithmetic.h"

#include "vm/lua/semantics.h"

namespace weft::lua {
namespace {

bool to_exact_integer(Value number, int64_t& result) {
  if (!number.is_integer()) return float_to_integer(number.as_float(), result);
  result = number.as_integer();
  return true;
}

}  // namespace

double float_modulo(double left, double right) {
  // fmod is slow, and whole numbers are the usual case.
  int64_t dividend = 0;
  int64_t divisor = 0;
  if (left > 0 && right > 0 && float_to_integer(left, dividend) && float_to_integer(right, divisor)) {
    return static_cast<double>(dividend % divisor);
  }
  double remainder = std::fmod(left, right);
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double float_power(double left, double right) { return right == 2 ? left * left : std::pow(left, right); }

double float_floor(double number) { return std::floor(number); }

Value raw_arithmetic(Metamethod operation, Value left, Value right) {
  if (is_bitwise(operation)) {
    int64_t a = 0;
    int64_t b = 0;
    if (!to_exact_integer(left, a) || !to_exact_integer(right, b)) return Value::absent();
    return Value::integer(integer_arithmetic(operation, a, b));
  }
  if (!left.is_integer() || !right.is_integer() || is_always_float(operation)) {
    return Value::floating(float_arithmetic(operation, left.to_float(), right.to_float()));
  }
  if (fails_on_zero(operation) && right.as_integer() == 0) return Value::absent();
  return Value::integer(integer_arithmetic(operation, left.as_integer(), right.as_integer()));
}

}  // namespace weft::lua
