// Operators across the border: JavaScript's on the values of other languages, and theirs on JavaScript's.
#include <fmt/core.h>

#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/numbers.h"

namespace weft::js {
namespace {

// Nil if the value has no numeric meaning, where JavaScript would go on with a NaN, or with the text of an Array.
Result<Value> numeric_value(Thread& thread, Value shared) {
  Value value = TRY(from_shared(thread, shared));
  if (value.is_number() || value.is_bigint()) return value;
  if (!value.is_instance() || as<Array>(value) || !as_instance(value)->prototype()) return Value::nil();
  Value numeric = TRY(to_numeric(thread, value));
  return numeric.is_float() && std::isnan(numeric.as_float()) ? Value::nil() : numeric;
}

// The operators mean what they do in the asker's language: `/` gives a float, and `%` has the sign of its divisor.
Result<Value> on_bigints(Thread& thread, Operator operation, BigInt* left, BigInt* right) {
  auto apply = [&](BigIntOperation own) -> Result<Value> { return TRY(bigint_operate(thread, own, left, right)); };
  switch (operation) {
    case Operator::Add: return apply(BigIntOperation::Add);
    case Operator::Subtract: return apply(BigIntOperation::Subtract);
    case Operator::Multiply: return apply(BigIntOperation::Multiply);
    case Operator::Remainder:
      left = TRY(bigint_operate(thread, BigIntOperation::Remainder, left, right));
      left = TRY(bigint_operate(thread, BigIntOperation::Add, left, right));
      return apply(BigIntOperation::Remainder);
    case Operator::Power: return apply(BigIntOperation::Power);
    case Operator::Negate: return bigint_negate(thread, left);
    default: return Value::nil();
  }
}

Value on_numbers(Operator operation, double left, double right) {
  switch (operation) {
    case Operator::Add: return Value::floating(left + right);
    case Operator::Subtract: return Value::floating(left - right);
    case Operator::Multiply: return Value::floating(left * right);
    case Operator::Divide: return Value::floating(left / right);
    case Operator::Remainder: {
      double rest = std::fmod(left, right);
      return Value::floating(rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest);
    }
    case Operator::Power: return Value::floating(exponentiate(left, right));
    case Operator::Negate: return Value::floating(-left);
    default: return Value::nil();
  }
}

// Nil if it cannot be done.
Result<Value> on_own_values(Thread& thread, Operator operation, Value left, Value right) {
  left = TRY(numeric_value(thread, left));
  right = operation == Operator::Negate ? left : TRY(numeric_value(thread, right));
  if (left.is_nil() || right.is_nil()) return Value::nil();
  if (operation == Operator::Less || operation == Operator::LessEqual) {
    std::optional<int> order = TRY(compare(thread, left, right));
    return Value::boolean(order && (*order < 0 || (*order == 0 && operation == Operator::LessEqual)));
  }
  if ((left.is_number() && right.is_number()) || left.is_float() || right.is_float() || operation == Operator::Divide) {
    auto rounded = [](Value value) {
      return value.is_bigint() ? bigint_to_double(value.as_bigint()) : value.to_float();
    };
    return on_numbers(operation, rounded(left), rounded(right));
  }
  auto widened = [&](Value value) {
    return value.is_bigint() ? value.as_bigint() : bigint_from_int64(thread, value.as_integer());
  };
  return on_bigints(thread, operation, widened(left), widened(right));
}

}  // namespace

Result<std::optional<Value>> Answers::operate(Asker asker, Operator operation, Value left, Value right) const {
  Value result = TRY(asker.relay(*this, [&] { return on_own_values(asker.thread, operation, left, right); }));
  return result.is_nil() ? std::nullopt : std::optional(to_shared(asker.thread, result));
}

Result<Value> operate_on_foreign(Thread& thread, Operator operation, Value left, Value right) {
  Value foreign = is_foreign(left) ? left : right;
  const Protocol& owner = Protocol::of(thread, foreign);
  std::optional<Value> result =
      TRY(owner.operate(as_asker(thread), operation, to_shared(thread, left), to_shared(thread, right)));
  if (result) return from_shared(thread, *result);
  return throw_type_error(thread, fmt::format("Cannot apply '{}' to {}, which does not define it", symbol_of(operation),
                                              describe(thread, foreign)));
}

}  // namespace weft::js
