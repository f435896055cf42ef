// Arithmetic and length. Where a site has seen integers and floats, both results are computed and one is selected;
// type inference usually decides the selection later.
#include "jit/graph/float_remainder.h"
#include "jit/graph/helpers.h"
#include "jit/lua/builder.h"
#include "vm/lua/arithmetic.h"

namespace weft::jit {
namespace {

using lua::Metamethod;

Metamethod operation_of(Opcode opcode) {
  if (opcode == Opcode::LuaNegate) return Metamethod::Negate;
  if (opcode == Opcode::LuaComplement) return Metamethod::Complement;
  return static_cast<Metamethod>((static_cast<int>(opcode) - static_cast<int>(Opcode::LuaAdd)) / 2);
}

Node* integer_operation(Builder& builder, Metamethod operation, Node* left, Node* right) {
  Compilation& as = builder.as;
  if (lua::fails_on_zero(operation)) builder.guard(as.negate(as.identical(right, as.integer(0))));
  switch (operation) {
    case Metamethod::Add: return as.integer(Op::IntAdd, left, right);
    case Metamethod::Subtract: return as.integer(Op::IntSubtract, left, right);
    case Metamethod::Multiply: return as.integer(Op::IntMultiply, left, right);
    case Metamethod::Modulo: return as.integer(Op::IntModulo, left, right);
    case Metamethod::FloorDivide: return as.integer(Op::IntFloorDivide, left, right);
    case Metamethod::And: return as.integer(Op::IntAnd, left, right);
    case Metamethod::Or: return as.integer(Op::IntOr, left, right);
    case Metamethod::Xor: return as.integer(Op::IntXor, left, right);
    case Metamethod::ShiftLeft: return as.integer(Op::IntShift, left, right);
    case Metamethod::ShiftRight:
      return as.integer(Op::IntShift, left, as.integer(Op::IntSubtract, as.integer(0), right));
    case Metamethod::Negate: return as.integer(Op::IntSubtract, as.integer(0), left);
    default: return as.integer(Op::IntXor, left, as.integer(-1));
  }
}

Node* float_operation(Compilation& as, Metamethod operation, Node* left, Node* right) {
  using enum Helper::Parameter;
  static const Helper kModulo{"float_modulo", helper::address_of(lua::float_modulo), {kDouble, kDouble}, type::kFloat};
  static const Helper kPower{"float_power", helper::address_of(lua::float_power), {kDouble, kDouble}, type::kFloat};
  left = as.to_float(left);
  right = as.to_float(right);
  switch (operation) {
    case Metamethod::Add: return as.floating(Op::FloatAdd, {left, right});
    case Metamethod::Subtract: return as.floating(Op::FloatSubtract, {left, right});
    case Metamethod::Multiply: return as.floating(Op::FloatMultiply, {left, right});
    case Metamethod::Divide: return as.floating(Op::FloatDivide, {left, right});
    case Metamethod::FloorDivide: return as.floating(Op::FloatFloor, {as.floating(Op::FloatDivide, {left, right})});
    case Metamethod::Modulo:
      return float_remainder(as, left, right, [&] { return as.call(kModulo, {left, right}, Op::PureHelper); });
    case Metamethod::Negate: return as.floating(Op::FloatNegate, {left});
    default:
      if (right == as.floating(2)) return as.floating(Op::FloatMultiply, {left, left});
      return as.call(kPower, {left, right}, Op::PureHelper);
  }
}

Node* number_operation(Builder& builder, Metamethod operation, Node* left, Node* right) {
  Compilation& as = builder.as;
  if (lua::is_bitwise(operation)) {
    left = exact_integer(builder, left);
    return integer_operation(builder, operation, left, exact_integer(builder, right));
  }
  auto on_integers = [&] {
    return integer_operation(builder, operation, as.as(left, type::kInteger), as.as(right, type::kInteger));
  };
  auto on_floats = [&] { return float_operation(as, operation, left, right); };
  if (lua::is_always_float(operation)) return on_floats();
  Node* are_integers = as.both(as.has_type(left, type::kInteger), as.has_type(right, type::kInteger));
  if (are_integers->is_constant()) return are_integers->is(type::kTrue) ? on_integers() : on_floats();
  if (lua::fails_on_zero(operation)) return builder.if_else(are_integers, on_integers, on_floats);
  Node* integer_result = on_integers();
  return as.select(are_integers, integer_result, on_floats());
}

// Null unless one operand has always been a table of one class, and the left was never anything but that or a number.
Node* call_operator(Builder& builder, Metamethod operation, const OperandTypes& seen, Node* left, Node* right) {
  Compilation& as = builder.as;
  bool is_on_right = is_subset(seen.left, type::kNumber) && seen.right == type::kObject;
  Node* handler = seen.left == type::kObject || is_on_right ? expected_metamethod(builder, operation) : nullptr;
  if (handler == nullptr) return nullptr;
  if (is_on_right) {
    left = expect(builder, left, seen.left, type::kNumber);
    builder.guess_from_here();
    builder.guard(as.has_null_payload(as.load(as.constant(as.runtime.stand_in(Tag::Integer)), field::kMetatable)));
  }
  return builder.call_handler(is_on_right ? right : left, handler, {{left, right}});
}

}  // namespace

Node* expected_metamethod(Builder& builder, Metamethod which) {
  return builder.expected_handler(lua::State::of(*builder.as.runtime.main_thread).name_of(which));
}

Node* float_to_exact_integer(Builder& builder, Node* number, Node* unless) {
  Compilation& as = builder.as;
  Node* whole = as.emit(Op::Truncate, type::kInteger, {number});
  builder.guard(as.either(unless, as.test(Op::FloatEqual, as.to_float(whole), number)));
  return whole;
}

Node* exact_integer(Builder& builder, Node* number) {
  Compilation& as = builder.as;
  if (number->is(type::kInteger)) return number;
  Node* is_integer = as.has_type(number, type::kInteger);
  Node* converted = float_to_exact_integer(builder, as.as(number, type::kFloat), is_integer);
  return as.select(is_integer, as.as(number, type::kInteger), converted);
}

void build_lua_arithmetic(Builder& builder) {
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  OperandTypes seen(profile);
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(in.b);
  Node* right = left;
  if (info(in.opcode).c == Operand::Use) right = builder.get(in.c);
  if (info(in.opcode).x == Operand::Constant) right = builder.code_constant(in.x);
  if (Node* result = call_operator(builder, operation_of(in.opcode), seen, left, right))
    return builder.set(in.a, result);
  if (!seen.are(type::kNumber) || profile.events != 0 || !builder.may_guess()) return builder.build_generic();
  left = expect(builder, left, seen.left, type::kNumber);
  right = expect(builder, right, seen.right, type::kNumber);
  builder.set(in.a, number_operation(builder, operation_of(in.opcode), left, right));
}

void build_lua_length(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  if (Node* handler =
          profile.common || profile.second_common ? nullptr : expected_metamethod(builder, Metamethod::Length)) {
    Node* table = builder.get(in.b);
    return builder.set(in.a, builder.call_handler(table, handler, {{table, table}}));
  }
  if (profile.events != 0 || !builder.may_guess()) return builder.build_generic();
  Type seen = (profile.common ? type::kObject : 0) | (profile.second_common ? type::kString : 0);
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  Node* value = expect(builder, builder.get(in.b), seen, type::kObject | type::kString);
  builder.set(in.a, builder.if_else(
                        as.has_type(value, type::kString),
                        [&] { return as.load(as.as(value, type::kString), field::kStringLength); },
                        [&] {
                          Node* object = as.as(value, type::kObject);
                          builder.guard(builder.lacks_override(object, Override::Length));
                          return as.emit(Op::Border, type::kInteger, {object});
                        }));
}

}  // namespace weft::jit
