// Arithmetic. A result is an Integer or a Float just as it would be in a lower tier, so that the feedback of what
// uses it stays true.
#include "jit/graph/numbers.h"
#include "jit/js/builder.h"
#include "vm/js/instructions/arithmetic.h"
#include "vm/js/runtime/numbers.h"

namespace weft::jit {
namespace {

using ops::JsOperator;

constexpr int kIntegerBits = 53;

// How many bits of an int32 count, when it is extended in this form.
int width_of(const Node& int32, RawType::Form form) {
  return int32.op == Op::LoadRaw && int32.raw_type().form == form ? int32.raw_type().bytes * 8 : 32;
}

// An n such that the integer's magnitude is at most 2^n.
int magnitude_bits(Node* integer, int depth = 4) {
  integer = unchecked(integer);
  if (integer->is_constant()) return std::bit_width(static_cast<uint64_t>(std::abs(integer->integer())));
  auto of_input = [&](size_t index) { return magnitude_bits(integer->inputs[index], depth - 1); };
  switch (depth > 0 ? integer->op : Op::Phi) {
    case Op::SignExtend: return std::min(width_of(*integer->inputs[0], RawType::kSigned), 31);
    case Op::ZeroExtend: return width_of(*integer->inputs[0], RawType::kUnsigned);
    case Op::IntRemainder: return of_input(1);
    case Op::IntAdd:
    case Op::IntSubtract: return std::min(std::max(of_input(0), of_input(1)) + 1, kIntegerBits);
    case Op::IntMultiply: return std::min(of_input(0) + of_input(1), kIntegerBits);
    case Op::Load: return std::min(integer->field_access().field->bytes * 8, kIntegerBits);
    default: return kIntegerBits;
  }
}

Node* check_range(Builder& builder, Node* result, int bits) {
  Compilation& assembler = builder.assembler;
  if (bits <= kIntegerBits) return result;
  builder.guard(assembler.negate(assembler.emit(Op::IsInexact, {result})));
  return result;
}

bool is_positive(const Node* integer) { return integer->is_constant() && integer->integer() > 0; }

// Exits if the result is a zero that should have had the sign of `sign`.
Node* check_zero(Builder& builder, Node* result, Node* sign) {
  Compilation& assembler = builder.assembler;
  builder.guard(assembler.either(assembler.emit(Op::IntLessEqual, {assembler.integer(0), sign}),
                                 assembler.negate(assembler.equals(result, 0))));
  return result;
}

Node* multiply_integers(Builder& builder, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  int bits = magnitude_bits(left) + magnitude_bits(right);
  if (bits > 62) builder.guard(assembler.negate(assembler.emit(Op::ProductOverflows, {left, right})));
  Node* product = check_range(builder, assembler.emit(Op::IntMultiply, {left, right}), bits);
  return is_positive(left) || is_positive(right)
             ? product
             : check_zero(builder, product, assembler.emit(Op::IntOr, {left, right}));
}

// Exits wherever js_integer_arithmetic gives up.
Node* integer_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  switch (operation) {
    case JsOperator::Multiply: return multiply_integers(builder, left, right);
    case JsOperator::Divide:
    case JsOperator::Remainder: {
      builder.guard(assembler.emit(Op::IntLess, {assembler.integer(0), right}));
      Node* remainder = assembler.emit(Op::IntRemainder, {left, right});
      if (operation == JsOperator::Remainder) return check_zero(builder, remainder, left);
      builder.guard(assembler.equals(remainder, 0));
      return assembler.emit(Op::IntFloorDivide, {left, right});
    }
    case JsOperator::Negate:
      builder.guard(assembler.negate(assembler.equals(left, 0)));
      return assembler.emit(Op::IntSubtract, {assembler.integer(0), left});
    default:
      return check_range(builder,
                         assembler.emit(operation == JsOperator::Add ? Op::IntAdd : Op::IntSubtract, {left, right}),
                         std::max(magnitude_bits(left), magnitude_bits(right)) + 1);
  }
}

Node* float_operation(Compilation& assembler, JsOperator operation, Node* left, Node* right) {
  static const Helper kOther("js_float_arithmetic", ops::js_float_arithmetic, Helper::pure());
  left = assembler.to_float(left);
  right = assembler.to_float(right);
  auto call_helper = [&] {
    return assembler.call(kOther, {assembler.integer(static_cast<int>(operation)), left, right});
  };
  switch (operation) {
    case JsOperator::Add: return assembler.emit(Op::FloatAdd, {left, right});
    case JsOperator::Subtract: return assembler.emit(Op::FloatSubtract, {left, right});
    case JsOperator::Multiply: return assembler.emit(Op::FloatMultiply, {left, right});
    case JsOperator::Divide: return assembler.emit(Op::FloatDivide, {left, right});
    case JsOperator::Negate: return assembler.emit(Op::FloatNegate, {left});
    case JsOperator::Remainder: return float_remainder(assembler, left, right, call_helper);
    default: return call_helper();
  }
}

Node* bitwise_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  left = to_int32(builder, left);
  right = operation == JsOperator::Complement ? assembler.int32(UINT32_MAX) : to_int32(builder, right);
  auto compute = [&](Op op, Op extension) { return assembler.emit(extension, {assembler.emit(op, {left, right})}); };
  switch (operation) {
    case JsOperator::And: return compute(Op::Int32And, Op::SignExtend);
    case JsOperator::Or: return compute(Op::Int32Or, Op::SignExtend);
    case JsOperator::ShiftLeft: return compute(Op::Int32ShiftLeft, Op::SignExtend);
    case JsOperator::ShiftRight: return compute(Op::Int32ShiftRight, Op::SignExtend);
    case JsOperator::ShiftRightUnsigned: return compute(Op::Int32ShiftRightUnsigned, Op::ZeroExtend);
    default: return compute(Op::Int32Xor, Op::SignExtend);
  }
}

Node* number_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  const auto& profile = builder.feedback<Profile>();
  if (operation == JsOperator::ToNumber || operation == JsOperator::ToNumeric) return left;
  if (ops::is_bitwise(operation)) return bitwise_operation(builder, operation, left, right);
  if (operation == JsOperator::Increment || operation == JsOperator::Decrement) {
    operation = operation == JsOperator::Increment ? JsOperator::Add : JsOperator::Subtract;
    right = assembler.integer(1);
  }
  Node* are_integers =
      assembler.both(assembler.has_type(left, type::kInteger), assembler.has_type(right, type::kInteger));
  auto on_integers = [&] {
    return integer_operation(builder, operation, assembler.cast(left, type::kInteger),
                             assembler.cast(right, type::kInteger));
  };
  auto on_floats = [&] { return float_operation(assembler, operation, left, right); };
  bool integers_stay =
      (profile.events & Profile::kUnusual) == 0 && operation != JsOperator::Power && builder.may_guess();
  if (integers_stay && are_integers->is(type::kTrue)) return on_integers();
  if (!profile.common && operation != JsOperator::Power) return on_floats();
  if (integers_stay && operation == JsOperator::Remainder) return builder.if_else(are_integers, on_integers, on_floats);
  Node* result = on_floats();
  return assembler.select(are_integers, assembler.emit(Op::Narrow, {result}), result);
}

// For operands that may also be booleans, null or undefined. No feedback tells whether integers overflow.
Node* converting_operation(Builder& builder, JsOperator operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  if (ops::is_bitwise(operation)) {
    auto bits_of = [&](Node* value) {
      if (value->may_be(type::kFloat)) return to_number(assembler, value);
      Node* other =
          assembler.select(assembler.has_type(value, type::kTrue), assembler.integer(1), assembler.integer(0));
      return assembler.select(assembler.has_type(value, type::kInteger), assembler.cast(value, type::kInteger), other);
    };
    left = bits_of(left);
    return bitwise_operation(builder, operation, left, bits_of(right));
  }
  left = to_number(assembler, left);
  right = to_number(assembler, right);
  if (operation == JsOperator::ToNumber || operation == JsOperator::ToNumeric) return left;
  if (operation == JsOperator::Increment || operation == JsOperator::Decrement) {
    right = assembler.integer(operation == JsOperator::Increment ? 1 : -1);
    operation = JsOperator::Add;
  }
  Node* are_integers =
      assembler.both(assembler.has_type(left, type::kInteger), assembler.has_type(right, type::kInteger));
  Node* result = float_operation(assembler, operation, left, right);
  return assembler.select(are_integers, assembler.emit(Op::Narrow, {result}), result);
}

// Of a string or a number.
Node* to_text(Builder& builder, Node* value) {
  static const Helper kToString("number_to_string", js::number_to_string, Helper::allocating());
  Compilation& assembler = builder.assembler;
  return builder.if_else(
      assembler.has_type(value, type::kString), [&] { return assembler.cast(value, type::kString); },
      [&] { return assembler.call(kToString, {value}); });
}

Node* concatenate(Builder& builder, Node* left, Node* right) {
  constexpr auto kFunction =
      +[](Thread* thread, String* first, String* second) { return js::concatenate(*thread, first, second).value(); };
  static const Helper kConcatenate("js_concatenate", kFunction, Helper::allocating());
  Compilation& assembler = builder.assembler;
  builder.guess_from_here();
  Node* length = assembler.emit(
      Op::IntAdd, {assembler.load(left, field::kStringLength), assembler.load(right, field::kStringLength)});
  builder.guard(assembler.emit(Op::IntLessEqual, {length, longest_sure_string(assembler)}));
  return assembler.call(kConcatenate, {left, right});
}

}  // namespace

Node* to_number(Compilation& assembler, Node* value) {
  if (value->is(type::kNumber)) return value;
  Node* other = assembler.select(assembler.has_type(value, type::kTrue), assembler.integer(1), assembler.integer(0));
  other = assembler.select(assembler.has_type(value, type::kUndefined), assembler.floating(NAN), other);
  Node* number = assembler.select(assembler.has_type(value, type::kFloat), assembler.cast(value, type::kFloat), other);
  return assembler.select(assembler.has_type(value, type::kInteger), assembler.cast(value, type::kInteger), number);
}

Node* to_int32(Builder& builder, Node* number) {
  constexpr auto kFunction = +[](double large) -> int64_t { return js::wrap_to_int32(large); };
  static const Helper kWrap("wrap_to_int32", kFunction, Helper::pure());
  Compilation& assembler = builder.assembler;
  auto wrap = [&](Node* integer) { return assembler.emit(Op::WrapToInt32, {integer}); };
  if (number->is(type::kInteger)) return wrap(number);
  Node* real = assembler.to_float(number);
  Node* whole = assembler.emit(Op::Truncate, {real});
  return builder.if_else(
      assembler.equals(whole, INT64_MIN), [&] { return wrap(assembler.call(kWrap, {real})); },
      [&] { return wrap(whole); });
}

Node* to_index(Builder& builder, Node* number) {
  Compilation& assembler = builder.assembler;
  if (number->is(type::kInteger)) return number;
  builder.guess_from_here();
  return builder.check_type(assembler.emit(Op::Narrow, {assembler.to_float(number)}), type::kInteger);
}

void build_js_arithmetic(Builder& builder, JsOperator operation) {
  const Instruction& instruction = builder.instruction();
  OperandTypes seen(builder.feedback<Profile>());
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(instruction.b);
  Node* right = left;
  if (info(instruction.opcode).c == Operand::Use) right = builder.get(instruction.c);
  if (info(instruction.opcode).x == Operand::Constant) right = builder.code_constant(instruction.x);

  bool has_string = seen.left == type::kString || seen.right == type::kString;
  if (operation == JsOperator::Add && has_string && seen.are(type::kString | type::kNumber) && builder.may_guess()) {
    left = builder.check_type(left, seen.left);
    right = builder.check_type(right, seen.right);
    left = to_text(builder, left);
    return builder.set(instruction.a, concatenate(builder, left, to_text(builder, right)));
  }
  if (!left->is(type::kNumber) || !right->is(type::kNumber)) {
    if (seen.are(kSimplyNumeric) && !seen.are(type::kNumber) && builder.may_guess()) {
      left = builder.check_type(left, seen.left);
      return builder.set(instruction.a,
                         converting_operation(builder, operation, left, builder.check_type(right, seen.right)));
    }
    if (!seen.are(type::kNumber) || !builder.may_guess()) return builder.build_generic();
  }
  if (seen.are(type::kNumber) && builder.may_guess()) {
    // A float that happens to be whole may come as an integer. One site after another would learn that by an exit.
    if (builder.assembler.request.mixes_numbers && !builder.feedback<Profile>().common)
      seen.left = seen.right = type::kNumber;
    left = expect(builder, left, seen.left, type::kNumber);
    right = expect(builder, right, seen.right, type::kNumber);
  }
  builder.set(instruction.a, number_operation(builder, operation, left, right));
}

}  // namespace weft::jit
