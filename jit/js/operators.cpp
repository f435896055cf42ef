// Arithmetic. A result is an Integer or a Float just as it would be in a lower tier, so that the feedback of what
// uses it stays true.
#include "jit/graph/float_remainder.h"
#include "jit/js/builder.h"
#include "vm/js/instructions/arithmetic.h"

namespace weft::jit {
namespace {

using enum Helper::Parameter;
using ops::JsOperator;

constexpr int kIntegerBits = 53;

JsOperator operator_of(Opcode opcode) {
  auto from = [&](Opcode first) { return static_cast<int>(opcode) - static_cast<int>(first); };
  if (opcode < Opcode::JsIncrement) return static_cast<JsOperator>(from(Opcode::JsAdd) / 2);
  return static_cast<JsOperator>(static_cast<int>(JsOperator::Increment) + from(Opcode::JsIncrement));
}

// An n such that the integer's magnitude is at most 2^n.
int magnitude_bits(Node* integer, int depth = 4) {
  integer = unchecked(integer);
  if (integer->is_constant()) return std::bit_width(static_cast<uint64_t>(std::abs(integer->number)));
  auto of_input = [&](size_t index) { return magnitude_bits(integer->inputs[index], depth - 1); };
  switch (depth > 0 ? integer->op : Op::Phi) {
    case Op::IntSignExtend: return static_cast<int>(integer->inputs[1]->number) - 1;
    case Op::IntShiftRight: return of_input(0);
    case Op::IntRemainder: return of_input(1);
    case Op::IntAnd:
      return integer->inputs[1]->is_constant() && integer->inputs[1]->number >= 0 ? of_input(1) : kIntegerBits;
    case Op::IntAdd:
    case Op::IntSubtract: return std::min(std::max(of_input(0), of_input(1)) + 1, kIntegerBits);
    case Op::IntMultiply: return std::min(of_input(0) + of_input(1), kIntegerBits);
    case Op::LoadRaw: return std::min(integer->pointer_as<RawType>()->bytes * 8, kIntegerBits);
    case Op::Load:
    case Op::LoadImmutable: return std::min(integer->pointer_as<Field>()->bytes * 8, kIntegerBits);
    default: return kIntegerBits;
  }
}

Node* check_range(Builder& builder, Node* result, int bits) {
  Compilation& as = builder.as;
  if (bits <= kIntegerBits) return result;
  Node* shifted = as.integer(Op::IntAdd, result, as.integer(js::kMaxInteger));
  builder.guard(as.test(Op::UnsignedLess, shifted, as.integer(2 * js::kMaxInteger + 1)));
  return result;
}

bool is_positive(const Node* integer) { return integer->is_constant() && integer->number > 0; }

// Exits if the result is a zero that should have had the sign of `sign`.
Node* check_zero(Builder& builder, Node* result, Node* sign) {
  Compilation& as = builder.as;
  builder.guard(as.either(as.test(Op::IntLessEqual, as.integer(0), sign), as.negate(as.equals(result, 0))));
  return result;
}

Node* multiply_integers(Builder& builder, Node* left, Node* right) {
  Compilation& as = builder.as;
  int bits = magnitude_bits(left) + magnitude_bits(right);
  if (bits > 62) builder.guard(as.negate(as.test(Op::ProductOverflows, left, right)));
  Node* product = check_range(builder, as.integer(Op::IntMultiply, left, right), bits);
  return is_positive(left) || is_positive(right) ? product
                                                 : check_zero(builder, product, as.integer(Op::IntOr, left, right));
}

// Exits wherever js_integer_arithmetic gives up.
Node* integer_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& as = builder.as;
  switch (operation) {
    case JsOperator::Multiply: return multiply_integers(builder, left, right);
    case JsOperator::Divide:
    case JsOperator::Remainder: {
      builder.guard(as.test(Op::IntLess, as.integer(0), right));
      Node* remainder = as.integer(Op::IntRemainder, left, right);
      if (operation == JsOperator::Remainder) return check_zero(builder, remainder, left);
      builder.guard(as.equals(remainder, 0));
      return as.integer(Op::IntFloorDivide, left, right);
    }
    case JsOperator::Negate:
      builder.guard(as.negate(as.equals(left, 0)));
      return as.integer(Op::IntSubtract, as.integer(0), left);
    default:
      return check_range(builder, as.integer(operation == JsOperator::Add ? Op::IntAdd : Op::IntSubtract, left, right),
                         std::max(magnitude_bits(left), magnitude_bits(right)) + 1);
  }
}

Node* float_operation(Compilation& as, JsOperator operation, Node* left, Node* right) {
  static const Helper kOther{
      "js_float_arithmetic", helper::address_of(ops::js_float_arithmetic), {kWord, kDouble, kDouble}, type::kFloat};
  left = as.to_float(left);
  right = as.to_float(right);
  auto call_helper = [&] {
    return as.call(kOther, {as.integer(static_cast<int>(operation)), left, right}, Op::PureHelper);
  };
  switch (operation) {
    case JsOperator::Add: return as.floating(Op::FloatAdd, {left, right});
    case JsOperator::Subtract: return as.floating(Op::FloatSubtract, {left, right});
    case JsOperator::Multiply: return as.floating(Op::FloatMultiply, {left, right});
    case JsOperator::Divide: return as.floating(Op::FloatDivide, {left, right});
    case JsOperator::Negate: return as.floating(Op::FloatNegate, {left});
    case JsOperator::Remainder: return float_remainder(as, left, right, call_helper);
    default: return call_helper();
  }
}

Node* bitwise_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& as = builder.as;
  auto signed_result = [&](Op op, Node* second) { return to_int32(builder, as.integer(op, left, second)); };
  left = to_int32_bits(builder, left);
  right = to_int32_bits(builder, right);
  Node* count = as.integer(Op::IntAnd, right, as.integer(31));
  switch (operation) {
    case JsOperator::And: return signed_result(Op::IntAnd, right);
    case JsOperator::Or: return signed_result(Op::IntOr, right);
    case JsOperator::Xor: return signed_result(Op::IntXor, right);
    case JsOperator::ShiftLeft: return signed_result(Op::IntShift, count);
    case JsOperator::ShiftRight: return as.integer(Op::IntShiftRight, to_int32(builder, left), count);
    case JsOperator::ShiftRightUnsigned:
      return as.integer(Op::IntShiftRight, as.integer(Op::IntAnd, left, as.integer(UINT32_MAX)), count);
    default: return signed_result(Op::IntXor, as.integer(-1));
  }
}

Node* number_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& as = builder.as;
  const auto& profile = builder.feedback<Profile>();
  if (operation >= JsOperator::ToNumber) return left;
  if (ops::is_bitwise(operation)) return bitwise_operation(builder, operation, left, right);
  if (operation == JsOperator::Increment || operation == JsOperator::Decrement) {
    operation = operation == JsOperator::Increment ? JsOperator::Add : JsOperator::Subtract;
    right = as.integer(1);
  }
  Node* are_integers = as.both(as.has_type(left, type::kInteger), as.has_type(right, type::kInteger));
  auto on_integers = [&] {
    return integer_operation(builder, operation, as.as(left, type::kInteger), as.as(right, type::kInteger));
  };
  auto on_floats = [&] { return float_operation(as, operation, left, right); };
  bool integers_stay =
      (profile.events & Profile::kUnusual) == 0 && operation != JsOperator::Power && builder.may_guess();
  if (integers_stay && are_integers->is(type::kTrue)) return on_integers();
  if (!profile.common && operation != JsOperator::Power) return on_floats();
  if (integers_stay && operation == JsOperator::Remainder) return builder.if_else(are_integers, on_integers, on_floats);
  Node* result = on_floats();
  return as.select(are_integers, as.emit(Op::Narrow, type::kNumber, {result}), result);
}

Node* concatenate(Builder& builder, Node* left, Node* right) {
  constexpr auto kFunction =
      +[](Thread* thread, String* first, String* second) { return js::concatenate(*thread, first, second).value(); };
  static const Helper kConcatenate{
      "js_concatenate", helper::address_of(kFunction), {kThread, kWord, kWord}, type::kString};
  Compilation& as = builder.as;
  builder.guess_from_here();
  Node* length = as.integer(Op::IntAdd, as.load(left, field::kStringLength), as.load(right, field::kStringLength));
  builder.guard(as.test(Op::IntLessEqual, length, longest_sure_string(as)));
  return as.call(kConcatenate, {left, right});
}

}  // namespace

Node* to_int32_bits(Builder& builder, Node* number) {
  constexpr auto kFunction = +[](double large) -> int64_t { return js::wrap_to_int32(large); };
  static const Helper kWrap{"wrap_to_int32", helper::address_of(kFunction), {kDouble}, type::kInteger};
  Compilation& as = builder.as;
  if (number->is(type::kInteger)) return number;
  Node* real = as.to_float(number);
  Node* whole = as.emit(Op::Truncate, type::kInteger, {real});
  return builder.if_else(
      as.equals(whole, INT64_MIN), [&] { return as.call(kWrap, {real}, Op::PureHelper); }, [&] { return whole; });
}

Node* to_int32(Builder& builder, Node* number) {
  return builder.as.integer(Op::IntSignExtend, to_int32_bits(builder, number), builder.as.integer(32));
}

Node* to_index(Builder& builder, Node* number) {
  Compilation& as = builder.as;
  if (number->is(type::kInteger)) return number;
  builder.guess_from_here();
  return builder.check_type(as.emit(Op::Narrow, type::kNumber, {as.to_float(number)}), type::kInteger);
}

void build_js_arithmetic(Builder& builder) {
  const Instruction& in = builder.instruction();
  JsOperator operation = operator_of(in.opcode);
  OperandTypes seen(builder.feedback<Profile>());
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(in.b);
  Node* right = left;
  if (info(in.opcode).c == Operand::Use) right = builder.get(in.c);
  if (info(in.opcode).x == Operand::Constant) right = builder.code_constant(in.x);

  if (operation == JsOperator::Add && seen.are(type::kString) && builder.may_guess()) {
    left = builder.check_type(left, type::kString);
    return builder.set(in.a, concatenate(builder, left, builder.check_type(right, type::kString)));
  }
  if (!left->is(type::kNumber) || !right->is(type::kNumber)) {
    if (!seen.are(type::kNumber) || !builder.may_guess()) return builder.build_generic();
  }
  if (seen.are(type::kNumber) && builder.may_guess()) {
    left = expect(builder, left, seen.left, type::kNumber);
    right = expect(builder, right, seen.right, type::kNumber);
  }
  builder.set(in.a, number_operation(builder, operation, left, right));
}

}  // namespace weft::jit
