#include "vm/js/instructions/arithmetic.h"

#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/numbers.h"

namespace weft::ops {
namespace {

int64_t low_bits(Value number) {
  return number.is_integer() ? number.as_integer() : js::wrap_to_int32(number.as_float());
}

// fmod is slow for a large quotient, as in a hash or a random generator.
double float_remainder(double left, double right) {
  int64_t dividend = 0, divisor = 0;
  bool are_naturals = left > 0 && right > 0 && float_to_integer(left, dividend) && float_to_integer(right, divisor);
  return are_naturals ? static_cast<double>(dividend % divisor) : std::fmod(left, right);
}

Value on_numbers(JsOperator operation, Value left, Value right) {
  int64_t whole = 0;
  bool are_integers = left.is_integer() && right.is_integer();
  if ((are_integers || is_bitwise(operation)) &&
      js_integer_arithmetic(operation, low_bits(left), low_bits(right), whole)) {
    return Value::integer(whole);
  }
  double result = js_float_arithmetic(operation, left.to_float(), right.to_float());
  return are_integers ? js::number_value(result) : Value::floating(result);
}

Result<Value> on_bigints(Thread& thread, JsOperator operation, BigInt* left, BigInt* right) {
  switch (operation) {
    case JsOperator::ShiftRightUnsigned:
      return js::throw_type_error(thread, "BigInts have no unsigned right shift, use >> instead");
    case JsOperator::Increment:
    case JsOperator::Decrement:
      right = js::bigint_from_int64(thread, operation == JsOperator::Increment ? 1 : -1);
      return TRY(js::bigint_operate(thread, js::BigIntOperation::Add, left, right));
    case JsOperator::Negate: return js::bigint_negate(thread, left);
    case JsOperator::Complement: return js::bigint_complement(thread, left);
    case JsOperator::ToNumber: return js::throw_type_error(thread, "Cannot convert a BigInt value to a number");
    case JsOperator::ToNumeric: return left;
#define WEFT_OPERATION(name) \
  case JsOperator::name: return TRY(js::bigint_operate(thread, js::BigIntOperation::name, left, right));
      WEFT_BIGINT_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
  }
  __builtin_unreachable();
}

// #sec-applystringornumericbinaryoperator
Result<Value> on_foreign(Thread& thread, JsOperator operation, Value left, Value right) {
  switch (operation) {
#define WEFT_OPERATION(name) \
  case JsOperator::name: return js::operate_on_foreign(thread, Operator::name, left, right);
    WEFT_BIGINT_OPERATIONS(WEFT_OPERATION)
    WEFT_OPERATION(Negate)
    WEFT_OPERATION(Complement)
#undef WEFT_OPERATION
    default: return js::throw_is_not(thread, js::is_foreign(left) ? left : right, "a number");
  }
}

Result<Value> on_values(Thread& thread, JsOperator operation, Value left, Value right) {
  bool joins = operation == JsOperator::Add && (left.is_string() || right.is_string());
  if ((js::is_foreign(left) || js::is_foreign(right)) && !joins) return on_foreign(thread, operation, left, right);
  if (operation == JsOperator::Add) {
    if (!left.is_string()) left = TRY(js::to_primitive(thread, left));
    if (!right.is_string()) right = TRY(js::to_primitive(thread, right));
    if (left.is_string() || right.is_string()) {
      String* first = left.is_string() ? left.as_string() : TRY(js::to_string(thread, left));
      String* second = right.is_string() ? right.as_string() : TRY(js::to_string(thread, right));
      return TRY(js::concatenate(thread, first, second));
    }
  }
  left = TRY(js::to_numeric(thread, left));
  right = is_unary(operation) ? left : TRY(js::to_numeric(thread, right));
  if (left.is_number() && right.is_number()) return on_numbers(operation, left, right);
  if (left.tag() != right.tag()) {
    return js::throw_type_error(thread, "Cannot mix BigInt and other types, use explicit conversions");
  }
  return on_bigints(thread, operation, left.as_bigint(), right.as_bigint());
}

}  // namespace

double js_float_arithmetic(JsOperator operation, double left, double right) {
  switch (operation) {
    case JsOperator::Add: return left + right;
    case JsOperator::Subtract: return left - right;
    case JsOperator::Multiply: return left * right;
    case JsOperator::Divide: return left / right;
    case JsOperator::Remainder: return float_remainder(left, right);
    case JsOperator::Power: return js::exponentiate(left, right);
    case JsOperator::Increment: return left + 1;
    case JsOperator::Decrement: return left - 1;
    case JsOperator::Negate: return -left;
    default: return left;
  }
}

Outcome js_arithmetic_slowly(Operands& operands, JsOperator operation, Value left, Value right) {
  auto& profile = operands.feedback<Profile>();
  profile.record(left, right);
  if (!left.is_number() || !right.is_number()) {
    profile.events |= Profile::kOverride;
    if (left.is_bigint() && right.is_bigint())
      return finish_with(operands.a(), on_bigints(operands.thread, operation, left.as_bigint(), right.as_bigint()));
    return finish_with(operands.a(), on_values(operands.thread, operation, left, right));
  }
  if (int64_t unused = 0; left.is_integer() && right.is_integer() &&
                          !js_integer_arithmetic(operation, left.as_integer(), right.as_integer(), unused)) {
    profile.events |= Profile::kUnusual;
  }
  return finish_with(operands.a(), on_numbers(operation, left, right));
}

}  // namespace weft::ops
