// Arithmetic and length. Where a site has seen integers and floats, both results are computed and one is selected;
// type inference usually decides the selection later.
#include "jit/graph/helpers.h"
#include "jit/graph/numbers.h"
#include "jit/lua/builder.h"
#include "vm/lua/arithmetic.h"

namespace weft::jit {
namespace {

using lua::Metamethod;

Node* integer_operation(Builder& builder, Metamethod operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  if (lua::fails_on_zero(operation)) builder.guard(assembler.negate(assembler.identical(right, assembler.integer(0))));
  switch (operation) {
    case Metamethod::Add: return assembler.emit(Op::IntAdd, {left, right});
    case Metamethod::Subtract: return assembler.emit(Op::IntSubtract, {left, right});
    case Metamethod::Multiply: return assembler.emit(Op::IntMultiply, {left, right});
    case Metamethod::Modulo: return assembler.emit(Op::IntModulo, {left, right});
    case Metamethod::FloorDivide: return assembler.emit(Op::IntFloorDivide, {left, right});
    case Metamethod::And: return assembler.emit(Op::IntAnd, {left, right});
    case Metamethod::Or: return assembler.emit(Op::IntOr, {left, right});
    case Metamethod::Xor: return assembler.emit(Op::IntXor, {left, right});
    case Metamethod::ShiftLeft: return assembler.emit(Op::IntShift, {left, right});
    case Metamethod::ShiftRight:
      return assembler.emit(Op::IntShift, {left, assembler.emit(Op::IntSubtract, {assembler.integer(0), right})});
    case Metamethod::Negate: return assembler.emit(Op::IntSubtract, {assembler.integer(0), left});
    default: return assembler.emit(Op::IntXor, {left, assembler.integer(-1)});
  }
}

Node* float_operation(Compilation& assembler, Metamethod operation, Node* left, Node* right) {
  static const Helper kModulo("float_modulo", lua::float_modulo, Helper::pure());
  static const Helper kPower("float_power", lua::float_power, Helper::pure());
  left = assembler.to_float(left);
  right = assembler.to_float(right);
  switch (operation) {
    case Metamethod::Add: return assembler.emit(Op::FloatAdd, {left, right});
    case Metamethod::Subtract: return assembler.emit(Op::FloatSubtract, {left, right});
    case Metamethod::Multiply: return assembler.emit(Op::FloatMultiply, {left, right});
    case Metamethod::Divide: return assembler.emit(Op::FloatDivide, {left, right});
    case Metamethod::FloorDivide:
      return assembler.emit(Op::FloatFloor, {assembler.emit(Op::FloatDivide, {left, right})});
    case Metamethod::Modulo:
      return float_remainder(assembler, left, right, [&] { return assembler.call(kModulo, {left, right}); });
    case Metamethod::Negate: return assembler.emit(Op::FloatNegate, {left});
    default:
      if (right == assembler.floating(2)) return assembler.emit(Op::FloatMultiply, {left, left});
      return assembler.call(kPower, {left, right});
  }
}

Node* number_operation(Builder& builder, Metamethod operation, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  if (lua::is_bitwise(operation)) {
    left = exact_integer(builder, left);
    return integer_operation(builder, operation, left, exact_integer(builder, right));
  }
  auto on_integers = [&] {
    return integer_operation(builder, operation, assembler.cast(left, type::kInteger),
                             assembler.cast(right, type::kInteger));
  };
  auto on_floats = [&] { return float_operation(assembler, operation, left, right); };
  if (lua::is_always_float(operation)) return on_floats();
  Node* are_integers =
      assembler.both(assembler.has_type(left, type::kInteger), assembler.has_type(right, type::kInteger));
  if (are_integers->is_constant()) return are_integers->is(type::kTrue) ? on_integers() : on_floats();
  if (lua::fails_on_zero(operation)) return builder.if_else(are_integers, on_integers, on_floats);
  Node* integer_result = on_integers();
  return assembler.select(are_integers, integer_result, on_floats());
}

// Null unless one operand has always been a table of one class, and the left was never anything but that or a number.
Node* call_operator(Builder& builder, Metamethod operation, const OperandTypes& seen, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  bool is_on_right = is_subset(seen.left, type::kNumber) && seen.right == type::kObject;
  Node* handler = seen.left == type::kObject || is_on_right ? expected_metamethod(builder, operation) : nullptr;
  if (handler == nullptr) return nullptr;
  if (is_on_right) {
    left = expect(builder, left, seen.left, type::kNumber);
    builder.guess_from_here();
    builder.guard(builder.lacks_metatable(assembler.constant(assembler.runtime.stand_in(Tag::Integer))));
  }
  return builder.call_handler(is_on_right ? right : left, handler, {{left, right}});
}

}  // namespace

Node* expected_metamethod(Builder& builder, Metamethod which) {
  return builder.expected_handler(lua::State::of(*builder.assembler.runtime.main_thread).name_of(which));
}

void build_lua_arithmetic(Builder& builder, Metamethod operation) {
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  OperandTypes seen(profile);
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(instruction.b);
  Node* right = left;
  if (info(instruction.opcode).c == Operand::Use) right = builder.get(instruction.c);
  if (info(instruction.opcode).x == Operand::Constant) right = builder.code_constant(instruction.x);
  if (Node* result = call_operator(builder, operation, seen, left, right)) return builder.set(instruction.a, result);
  if (!seen.are(type::kNumber) || profile.events != 0 || !builder.may_guess()) return builder.build_generic();
  left = expect(builder, left, seen.left, type::kNumber);
  right = expect(builder, right, seen.right, type::kNumber);
  builder.set(instruction.a, number_operation(builder, operation, left, right));
}

void build_lua_length(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  if (Node* handler =
          profile.common || profile.second_common ? nullptr : expected_metamethod(builder, Metamethod::Length)) {
    Node* table = builder.get(instruction.b);
    return builder.set(instruction.a, builder.call_handler(table, handler, {{table, table}}));
  }
  if (profile.events != 0 || !builder.may_guess()) return builder.build_generic();
  Type seen = (profile.common ? type::kObject : 0) | (profile.second_common ? type::kString : 0);
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  Node* value = expect(builder, builder.get(instruction.b), seen, type::kObject | type::kString);
  builder.set(instruction.a,
              builder.if_else(
                  assembler.has_type(value, type::kString),
                  [&] { return assembler.load(assembler.cast(value, type::kString), field::kStringLength); },
                  [&] {
                    Node* object = assembler.cast(value, type::kObject);
                    builder.guard(builder.lacks_override(object, Override::Length));
                    return assembler.emit(Op::Border, {object});
                  }));
}

}  // namespace weft::jit
