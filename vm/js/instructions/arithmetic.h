// JavaScript's operators. Their Profile records what they have seen: `common` for integers that gave an integer,
// `second_common` for floats, kUnusual for integers that gave a float (an overflow, a fraction, -0 or NaN), and
// kOverride for any other type.
#pragma once

#include "vm/js/instructions/support.h"
#include "vm/js/runtime/conversions.h"
#include "vm/support/one_of.h"

namespace weft::ops {

enum class JsOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Increment,
  Decrement,
  Negate,
  Complement,
  ToNumber,
  ToNumeric,
};

constexpr bool is_unary(JsOperator operation) {
  using enum JsOperator;
  return is_one_of(operation, Increment, Decrement, Negate, Complement, ToNumber, ToNumeric);
}
constexpr bool is_bitwise(JsOperator operation) {
  using enum JsOperator;
  return is_one_of(operation, And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned, Complement);
}

// The fast path for two Integers. False if the result may need a Float.
WEFT_INLINE bool js_integer_arithmetic(JsOperator operation, int64_t left, int64_t right, int64_t& result) {
  auto low = static_cast<uint32_t>(left);
  switch (operation) {
    case JsOperator::Add: result = left + right; break;
    case JsOperator::Subtract: result = left - right; break;
    case JsOperator::Increment: result = left + 1; break;
    case JsOperator::Decrement: result = left - 1; break;
    case JsOperator::Multiply:
      if (__builtin_mul_overflow(left, right, &result) || (result == 0 && (left | right) < 0)) return false;
      break;
    case JsOperator::Divide: return right > 0 && (result = left / right) * right == left;
    case JsOperator::Remainder: return right > 0 && ((result = left % right) != 0 || left >= 0);
    case JsOperator::Power: return false;
    case JsOperator::And: result = static_cast<int32_t>(left & right); return true;
    case JsOperator::Or: result = static_cast<int32_t>(left | right); return true;
    case JsOperator::Xor: result = static_cast<int32_t>(left ^ right); return true;
    case JsOperator::ShiftLeft: result = static_cast<int32_t>(low << (right & 31)); return true;
    case JsOperator::ShiftRight: result = static_cast<int32_t>(low) >> (right & 31); return true;
    case JsOperator::ShiftRightUnsigned: result = low >> (right & 31); return true;
    case JsOperator::Complement: result = static_cast<int32_t>(~low); return true;
    case JsOperator::Negate: result = -left; return left != 0;
    case JsOperator::ToNumber:
    case JsOperator::ToNumeric: result = left; return true;
  }
  // Optimized code tests that a result fits 54 signed bits, which leaves out kMaxInteger itself.
  return result >= -js::kMaxInteger && result < js::kMaxInteger;
}

double js_float_arithmetic(JsOperator operation, double left, double right);  // Not for bitwise operators.
Outcome js_arithmetic_slowly(Operands& operands, JsOperator operation, Value left, Value right);

template <JsOperator kOperator, bool kWithConstant = false>
struct JsArithmetic {
  template <class Tier>
  WEFT_INLINE static const Value& right_of(const Tier& tier) {
    if constexpr (is_unary(kOperator)) return tier.b();
    if constexpr (kWithConstant) return tier.constant_x();
    return tier.c();
  }

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = tier.b();
    const Value& right = right_of(tier);
    auto& profile = tier.template feedback<Profile>();
    if (left.is_integer() && right.is_integer()) [[likely]] {
      int64_t result = 0;
      if (!js_integer_arithmetic(kOperator, left.as_integer(), right.as_integer(), result)) return Step::Slow;
      profile.common = true;
      return assign(tier.a(), Value::integer(result));
    }
    if constexpr (is_one_of(kOperator, JsOperator::Add, JsOperator::Subtract, JsOperator::Multiply,
                            JsOperator::Divide)) {
      if (left.is_float() && right.is_float()) [[likely]] {
        profile.second_common = true;
        return assign(tier.a(), Value::floating(on_floats(left.as_float(), right.as_float())));
      }
      if (left.is_number() && right.is_number()) {
        profile.record(left, right);
        return assign(tier.a(), Value::floating(on_floats(left.to_float(), right.to_float())));
      }
    }
    return Step::Slow;
  }

  static Outcome slow(Operands& operands) {
    return js_arithmetic_slowly(operands, kOperator, operands.b(), right_of(operands));
  }

  WEFT_INLINE static double on_floats(double left, double right) {
    if constexpr (kOperator == JsOperator::Add) return left + right;
    if constexpr (kOperator == JsOperator::Subtract) return left - right;
    if constexpr (kOperator == JsOperator::Multiply) return left * right;
    return left / right;
  }
};

#define WEFT_JS_OPERATOR(name)                     \
  using Js##name = JsArithmetic<JsOperator::name>; \
  using Js##name##Constant = JsArithmetic<JsOperator::name, true>;
WEFT_JS_OPERATOR(Add)
WEFT_JS_OPERATOR(Subtract)
WEFT_JS_OPERATOR(Multiply)
WEFT_JS_OPERATOR(Divide)
WEFT_JS_OPERATOR(Remainder)
WEFT_JS_OPERATOR(Power)
WEFT_JS_OPERATOR(And)
WEFT_JS_OPERATOR(Or)
WEFT_JS_OPERATOR(Xor)
WEFT_JS_OPERATOR(ShiftLeft)
WEFT_JS_OPERATOR(ShiftRight)
WEFT_JS_OPERATOR(ShiftRightUnsigned)
#undef WEFT_JS_OPERATOR
using JsIncrement = JsArithmetic<JsOperator::Increment>;
using JsDecrement = JsArithmetic<JsOperator::Decrement>;
using JsNegate = JsArithmetic<JsOperator::Negate>;
using JsComplement = JsArithmetic<JsOperator::Complement>;
using JsToNumber = JsArithmetic<JsOperator::ToNumber>;
using JsToNumeric = JsArithmetic<JsOperator::ToNumeric>;

}  // namespace weft::ops
