#include "vm/lua/compiler/generator.h"

namespace weft::lua {
namespace {

using Kind = Expression::Kind;

// The relation that holds with the operands exchanged.
Relation mirror(Relation relation) {
  switch (relation) {
    case Relation::Less: return Relation::Greater;
    case Relation::LessEqual: return Relation::GreaterEqual;
    case Relation::Greater: return Relation::Less;
    case Relation::GreaterEqual: return Relation::LessEqual;
    default: return relation;
  }
}

Opcode constant_branch(Relation relation) {
  switch (relation) {
    case Relation::Less: return Opcode::LuaIfLessConstant;
    case Relation::LessEqual: return Opcode::LuaIfLessEqualConstant;
    case Relation::Greater: return Opcode::LuaIfGreaterConstant;
    case Relation::GreaterEqual: return Opcode::LuaIfGreaterEqualConstant;
    default: return Opcode::LuaIfEqualConstant;
  }
}

Opcode register_branch(Relation relation) {
  if (relation == Relation::Equal) return Opcode::LuaIfEqual;
  return relation == Relation::Less ? Opcode::LuaIfLess : Opcode::LuaIfLessEqual;
}

}  // namespace

// Jumps if the truth of the condition is `when`, and then has its value in `carry`. Otherwise falls through.
void Generator::branch(const Expression& condition, bool when, JumpList& target, std::optional<Register> carry) {
  Register base = free_;
  int line = condition.use.line;
  if (std::optional<Value> value = condition.constant()) {
    if (value->is_nil_or_false() == when) return;
    if (carry) emit_constant(*value, *carry, line);
    emit_jump(target, line);
  } else if (condition.kind == Kind::And || condition.kind == Kind::Or) {
    branch_on_list(condition.as<ListExpression>(), when, target, carry);
  } else if (carry) {
    branch_carrying(condition, when, target, *carry);
  } else if (condition.kind == Kind::Not) {
    branch(*condition.as<UnaryExpression>().operand, !when, target);
  } else if (condition.kind == Kind::Comparison) {
    const auto& comparison = condition.as<ComparisonExpression>();
    branch_on_comparison(comparison, hold(*comparison.left), when, target);
  } else {
    emit_jump(target, line, with_sense(Opcode::LuaIfTrue, when), to_any(condition));
  }
  free_ = base;
}

void Generator::branch_on_list(const ListExpression& list, bool when, JumpList& target, std::optional<Register> carry) {
  bool decisive = list.kind == Kind::Or;  // The truth with which any operand ends the list.
  JumpList past;
  for (const Expression& operand : list.operands) {
    if (!operand.next) {
      branch(operand, when, target, carry);
    } else if (when == decisive) {
      branch_on_operand(operand, when, target, carry);
    } else {
      branch_on_operand(operand, decisive, past, std::nullopt);
    }
  }
  bind(past);
}

// A variable's register must keep its value on the path that falls through, where later operands may read it.
void Generator::branch_carrying(const Expression& condition, bool when, JumpList& target, Register carry) {
  int line = condition.use.line;
  JumpList past;
  if (condition.kind == Kind::Comparison || condition.kind == Kind::Not) {
    branch(condition, !when, past);
    emit_constant(Value::boolean(when), carry, line);
  } else {
    Register value = carry == free_ ? to_next(condition) : to_any(condition);
    if (value == carry) return emit_jump(target, line, with_sense(Opcode::LuaIfTrue, when), value);
    emit_jump(past, line, with_sense(Opcode::LuaIfTrue, !when), value);
    emit_move(carry, value, line);
  }
  emit_jump(target, line);
  bind(past);
}

void Generator::branch_on_comparison(const ComparisonExpression& comparison, Held left, bool when, JumpList& target) {
  Relation relation = comparison.relation;
  if (relation == Relation::NotEqual) {
    relation = Relation::Equal;
    when = !when;
  }
  int line = comparison.line;
  Held right = hold(*comparison.right);
  if (branch_on_constant(relation, left, right, when, target, line)) return;
  if (branch_on_constant(mirror(relation), right, left, when, target, line)) return;

  Register first = fetch(left, line);
  Register second = fetch(right, line);
  if (relation == Relation::Greater || relation == Relation::GreaterEqual) {
    relation = mirror(relation);
    std::swap(first, second);
  }
  emit_jump(target, line, with_sense(register_branch(relation), when), first, second);
}

// False, with nothing emitted, if no instruction takes `bound` as a constant.
bool Generator::branch_on_constant(Relation relation, Held subject, Held bound, bool when, JumpList& target, int line) {
  std::optional<Value> value = bound.deferred ? bound.deferred->constant() : std::nullopt;
  if (!value || (relation != Relation::Equal && !value->is_number())) return false;
  if (value->is_nil()) {
    emit_jump(target, line, with_sense(Opcode::JumpIfNil, when), fetch(subject, line));
    return true;
  }
  uint32_t index = builder_.constant(*value);
  if (index >= UINT16_MAX) return false;
  emit_jump(target, line, with_sense(constant_branch(relation), when), fetch(subject, line), index);
  return true;
}

void Generator::emit_logical(const ListExpression& list, Register to) {
  JumpList done;
  for (const Expression& operand : list.operands) {
    if (operand.next) {
      branch_on_operand(operand, list.kind == Kind::Or, done, to);
    } else {
      to_register(operand, to);
    }
  }
  bind(done);
}

void Generator::emit_comparison(const ComparisonExpression& comparison, Held left, Register to) {
  JumpList holds;
  JumpList done;
  branch_on_comparison(comparison, left, true, holds);
  emit_constant(Value::boolean(false), to, comparison.use.line);
  emit_jump(done, comparison.use.line);
  bind(holds);
  emit_constant(Value::boolean(true), to, comparison.use.line);
  bind(done);
}

}  // namespace weft::lua
