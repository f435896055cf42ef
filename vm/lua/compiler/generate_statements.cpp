#include "vm/lua/compiler/generator.h"

namespace weft::lua {
namespace {

using Kind = Statement::Kind;

constexpr uint32_t kIteratorArguments = 2;

const Variable* variable_of(const Expression& expression) {
  bool is_variable = expression.kind == Expression::Kind::Local || expression.kind == Expression::Kind::Upvalue;
  return is_variable ? expression.as<VariableExpression>().variable : nullptr;
}

bool is_among(const Expression& operand, const List<Expression>& targets) {
  const Variable* variable = variable_of(operand);
  for (const Expression& target : targets) {
    if (variable && variable_of(target) == variable) return true;
  }
  return false;
}

bool falls_out(const Block& block) {
  const Statement* last = block.statements.last;
  return !last || (last->kind != Kind::Return && last->kind != Kind::Break && last->kind != Kind::Goto);
}

bool is_only_break(const Block& block) {
  return block.statements.size == 1 && block.statements.first->kind == Kind::Break;
}

}  // namespace

void Generator::emit_statements(const Block& block) {
  for (Statement& statement : block.statements) emit_statement(statement);
}

void Generator::emit_block(const Block& block) {
  size_t level = active_.size();
  depth_++;
  emit_statements(block);
  depth_--;
  if (falls_out(block)) emit_closes(level, block.end_line);
  end_scope(level);
}

void Generator::emit_statement(Statement& statement) {
  bool is_for = statement.kind == Kind::NumericFor || statement.kind == Kind::GenericFor;
  if (statement.kind != Kind::Label)
    begin_counted_statement(statement.first_line, is_for ? StatementStart::kLoopHeader : StatementStart::kPlain);
  switch (statement.kind) {
    case Kind::Local: return emit_local(statement.as<LocalStatement>());
    case Kind::LocalFunction: return emit_local_function(statement.as<LocalStatement>());
    case Kind::Assignment: return emit_assignment(statement.as<Assignment>());
    case Kind::Call: return push_multiple(*statement.as<CallStatement>().call, 0);
    case Kind::Do: return emit_block(statement.as<BlockStatement>().body);
    case Kind::If: return emit_if(statement.as<IfStatement>());
    case Kind::While: return emit_while(statement.as<BlockStatement>());
    case Kind::Repeat: return emit_repeat(statement.as<BlockStatement>());
    case Kind::NumericFor: return emit_numeric_for(statement.as<ForStatement>());
    case Kind::GenericFor: return emit_generic_for(statement.as<ForStatement>());
    case Kind::Return: return emit_return(statement.as<ReturnStatement>());
    case Kind::Goto: return emit_goto(statement.as<GotoStatement>());
    case Kind::Break:
      emit_closes(loops_.back().level, statement.line);
      return emit_jump(loops_.back().breaks, statement.line);
    case Kind::Label: {
      auto& label = statement.as<LabelStatement>();
      leave_scope(label.level, label.line);
      label.index = builder_.loop_head();
      return bind(label.arrivals);
    }
  }
}

void Generator::emit_local(const LocalStatement& statement) {
  Register base = free_;
  if (statement.variables.last->constant) {
    for (const Expression& value : statement.values) {
      if (value.next) to_next(value);
    }
  } else {
    push_exactly(statement.values, statement.variables.size, statement.line);
  }
  declare_arrived(statement.variables, base);
}

void Generator::emit_local_function(const LocalStatement& statement) {
  Variable& variable = *statement.variables.first;
  const auto& closure = statement.values.first->as<ClosureExpression>();
  auto is_itself = [&](const FunctionSyntax::Upvalue& upvalue) { return upvalue.variable == &variable; };
  if (std::ranges::none_of(closure.function->upvalues, is_itself)) return emit_local(statement);

  Register box = reserve();
  variable.reg = static_cast<uint16_t>(box);
  emit(statement.line, Opcode::LoadNil, box, 1);
  emit(statement.line, Opcode::NewBox, box);
  emit(statement.line, Opcode::SetBox, box, to_next(closure));
  free_ = box + 1;
  declare(variable, box);
}

// All operands are evaluated from left to right, then the stores run from right to left.
void Generator::emit_assignment(const Assignment& assignment) {
  Register base = free_;
  const List<Expression>& targets = assignment.targets;
  if (targets.size == 1 && assignment.values.size == 1) {
    assign(prepare_place(*targets.first, {}), *assignment.values.first, assignment.line);
    free_ = base;
    return;
  }

  std::vector<Place> places;
  for (const Expression& target : targets) places.push_back(prepare_place(target, targets));
  Register first_value = free_;
  if (targets.size == assignment.values.size) {
    for (const Expression& value : assignment.values) {
      if (value.next) to_next(value);
    }
    assign(places.back(), *assignment.values.last, assignment.line);
    places.pop_back();
  } else {
    push_exactly(assignment.values, targets.size, assignment.line);
  }
  for (; !places.empty(); places.pop_back()) {
    free_ = first_value + static_cast<Register>(places.size());
    store(places.back(), free_ - 1, assignment.line);
  }
  free_ = base;
}

// An operand that is itself among the targets is copied, since it must keep the value it had before.
Generator::Place Generator::prepare_place(const Expression& target, const List<Expression>& targets) {
  Place place{.target = &target};
  if (!target.is_chain()) return place;
  const auto& chain = target.as<Chain>();
  place.object = is_among(*chain.left, targets) ? Held{.reg = to_next(*chain.left)} : hold_object(chain);
  if (target.kind == Expression::Kind::Index) {
    const Expression& key = *target.as<IndexExpression>().key;
    place.key = is_among(key, targets) ? Held{.reg = to_next(key)} : hold(key);
  }
  return place;
}

void Generator::assign(const Place& place, const Expression& value, int line) {
  const Expression& target = *place.target;
  bool is_in_register = target.kind == Expression::Kind::Local && !variable_of(target)->is_captured;
  if (is_in_register && value.kind != Expression::Kind::Closure) return to_register(value, variable_of(target)->reg);
  store(place, to_any(value), line);
}

void Generator::store(const Place& place, Register value, int line) {
  const Expression& target = *place.target;
  const Expression* object = place.object.deferred;
  if (target.kind == Expression::Kind::Local) {
    const Variable& variable = *variable_of(target);
    emit(line, variable.is_captured ? Opcode::SetBox : Opcode::Move, variable.reg, value);
  } else if (target.kind == Expression::Kind::Upvalue) {
    emit(line, Opcode::SetCapture, value, target.as<VariableExpression>().capture);
  } else if (target.kind == Expression::Kind::Index) {
    Register key = fetch(place.key, line);
    emit(line, Opcode::SetIndex, value, fetch(place.object, line), key);
  } else if (int32_t name = field_name(target.as<FieldExpression>().name);
             object && object->kind == Expression::Kind::Upvalue) {
    emit(line, Opcode::SetCapturedField, value, object->as<VariableExpression>().capture, 0, name);
  } else {
    emit(line, Opcode::SetField, value, fetch(place.object, line), 0, name);
  }
}

void Generator::emit_if(const IfStatement& statement) {
  JumpList done;
  for (const IfClause& clause : statement.clauses) {
    int line = statement.first_line;
    if (clause.condition && &clause != statement.clauses.first) {
      line = clause.condition->use.line;
      begin_counted_statement(line);
    }
    if (clause.condition && !is_counted() && is_only_break(clause.body) && !has_closing(loops_.back().level)) {
      emit_conditional_break(*clause.condition, clause.body.statements.first->first_line);
      continue;
    }
    JumpList next_clause;
    CountedSite choice = site_at(CountedSite::kWay, line);
    if (clause.condition) branch(*clause.condition, false, next_clause);
    if (clause.condition) count(choice, 0);
    emit_block(clause.body);
    bool counts_else = clause.condition != nullptr && is_counted();
    if ((clause.next || counts_else) && falls_out(clause.body))
      emit_jump(done, clause.next ? clause.body.end_line : previous_line());
    bind(next_clause);
    if (counts_else) count(choice, 1);
  }
  bind(done);
}

// As in PUC Lua, the `break` causes no line event. On a line of its own it is still a statement, for a breakpoint.
void Generator::emit_conditional_break(const Expression& condition, int line) {
  if (line == condition.use.line) return branch(condition, true, loops_.back().breaks);
  JumpList stays;
  branch(condition, false, stays);
  builder_.begin_statement(line);
  emit_jump(loops_.back().breaks, previous_line());
  bind(stays);
}

void Generator::end_loop() {
  bind(loops_.back().breaks);
  loops_.pop_back();
}

void Generator::emit_while(const BlockStatement& loop) {
  uint32_t head = builder_.loop_head();
  JumpList exits;
  branch(*loop.condition, false, exits);
  loops_.push_back({active_.size(), exits});
  emit_block(loop.body);
  emit_loop(head, loop.body.end_line);
  end_loop();
}

void Generator::emit_repeat(const BlockStatement& loop) {
  uint32_t head = builder_.loop_head();
  size_t level = active_.size();
  int line = loop.condition->use.line;
  loops_.push_back({level, {}});
  depth_++;
  emit_statements(loop.body);
  depth_--;
  JumpList exits;
  begin_counted_statement(line);
  branch(*loop.condition, true, exits);
  emit_closes(level, line);
  emit_loop(head, line);
  bind(exits);
  leave_scope(level, line);
  end_loop();
}

void Generator::emit_for_body(const ForStatement& loop) {
  size_t level = active_.size();
  loops_.push_back({level, {}});
  uint32_t first = builder_.next_index();
  depth_++;
  declare_arrived(loop.variables, reserve(loop.variables.size));
  depth_--;
  share_next_line(first);
  emit_block(loop.body);
  end_scope(level);
}

void Generator::emit_numeric_for(const ForStatement& loop) {
  size_t level = active_.size();
  Register base = free_;
  for (const Expression& value : loop.values) to_next(value);
  declare_arrived(loop.state, base);
  JumpList skip;
  emit_jump(skip, loop.do_line, Opcode::LuaForPrepare, base);
  uint32_t head = builder_.next_index();
  emit_for_body(loop);
  builder_.return_to_loop_header(loop.first_line);
  emit_loop(head, loop.line, Opcode::LuaForLoop, base);
  bind(skip);
  end_loop();
  end_scope(level);
}

void Generator::emit_generic_for(const ForStatement& loop) {
  size_t level = active_.size();
  Register base = free_;
  push_exactly(loop.values, loop.state.size, loop.values.last->use.line);
  overhead_++;
  emit(loop.do_line, Opcode::LoadNil, reserve(), 1);  // The cursor.
  cover(base + kIterateCallOffset + kHeaderSlots + kIteratorArguments);
  declare_arrived(loop.state, base);

  uint32_t head = builder_.next_index();
  JumpList exit;
  emit_jump(exit, loop.line, Opcode::LuaIterate, base, 0, loop.variables.size);
  emit_for_body(loop);
  builder_.return_to_loop_header(loop.first_line);
  emit_loop(head, loop.line);
  bind(exit);
  end_loop();
  leave_scope(level, loop.end_line);
  overhead_--;
}

void Generator::emit_return(const ReturnStatement& statement) {
  Register base = free_;
  const Expression* only = statement.values.size == 1 ? statement.values.first : nullptr;
  if (statement.values.size == 0) {
    emit_closes(0, statement.line);
    emit(statement.line, Opcode::ReturnNone);
  } else if (only && !only->is_multiple()) {
    Register result = to_any(*only);
    emit_closes(0, statement.line);
    emit(statement.line, Opcode::Return, result);
  } else if (only && only->kind == Expression::Kind::Call && !has_closing(0)) {
    const auto& call = only->as<CallExpression>();
    emit_taking(push_call(call, hold(*call.left), base), call.line, Opcode::TailCall, base);
  } else {
    Values results = push_all(statement.values);
    emit_closes(0, statement.line, results.is_open ? std::optional(base + results.fixed) : std::nullopt);
    emit_taking(results, statement.line, Opcode::ReturnMany, base);
  }
  free_ = base;
}

void Generator::emit_goto(const GotoStatement& statement) {
  LabelStatement& label = *statement.label;
  emit_closes(label.level, statement.line);
  if (label.index) {
    emit_loop(*label.index, statement.line);
  } else {
    emit_jump(label.arrivals, statement.line);
  }
}

}  // namespace weft::lua
