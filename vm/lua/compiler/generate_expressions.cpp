#include "vm/lua/compiler/generator.h"
#include "vm/stack/runtime.h"

namespace weft::lua {
namespace {

using Kind = Expression::Kind;

Opcode arithmetic_opcode(Metamethod operation, bool takes_constant) {
  switch (operation) {
#define WEFT_OPERATOR(name) \
  case Metamethod::name: return takes_constant ? Opcode::Lua##name##Constant : Opcode::Lua##name;
    WEFT_LUA_BINARY_OPERATORS(WEFT_OPERATOR)
#undef WEFT_OPERATOR
    default: __builtin_unreachable();
  }
}

Opcode unary_opcode(const UnaryExpression& unary) {
  if (unary.kind == Kind::Not) return Opcode::LuaNot;
  if (unary.operation == Metamethod::Length) return Opcode::LuaLength;
  return unary.operation == Metamethod::Negate ? Opcode::LuaNegate : Opcode::LuaComplement;
}

const Variable* unboxed_local(const Expression& expression) {
  if (expression.kind != Kind::Local) return nullptr;
  const Variable* variable = expression.as<VariableExpression>().variable;
  return variable->is_captured ? nullptr : variable;
}

}  // namespace

void Generator::to_register(const Expression& expression, Register to) {
  Register base = free_;
  switch (expression.kind) {
    case Kind::Constant:
    case Kind::Local:
    case Kind::Upvalue: emit_simple(expression, to, expression.use.line); break;
    case Kind::Varargs: emit(expression.line, Opcode::LoadVarargs, to, 1); break;
    case Kind::Closure: emit_closure(expression.as<ClosureExpression>(), to); break;
    case Kind::Table: emit_table(expression.as<TableExpression>(), to); break;
    case Kind::Not:
    case Kind::Unary: emit_unary(expression.as<UnaryExpression>(), to); break;
    case Kind::Concat: emit_concat(expression.as<ListExpression>(), to); break;
    case Kind::And:
    case Kind::Or: emit_logical(expression.as<ListExpression>(), to); break;
    default: emit_chain(expression.as<Chain>(), to); break;
  }
  free_ = base;
}

Generator::Register Generator::to_next(const Expression& expression) {
  to_register(expression, free_);
  position_ = expression.use;
  return reserve();
}

Generator::Register Generator::to_any(const Expression& expression) {
  const Variable* local = unboxed_local(expression);
  return local ? local->reg : to_next(expression);
}

Generator::Held Generator::hold(const Expression& expression) {
  if (expression.kind == Kind::Constant || expression.kind == Kind::Local) return {.deferred = &expression};
  return {.reg = to_next(expression)};
}

// A field of an upvalue has instructions of its own.
Generator::Held Generator::hold_object(const Chain& chain) {
  if (chain.kind == Kind::Field && chain.left->kind == Kind::Upvalue) return {.deferred = chain.left};
  return hold(*chain.left);
}

Generator::Register Generator::fetch(Held held, int line) {
  if (!held.deferred) return held.reg;
  if (const Variable* local = unboxed_local(*held.deferred)) return local->reg;
  emit_simple(*held.deferred, free_, line);
  return reserve();
}

void Generator::emit_simple(const Expression& expression, Register to, int line) {
  if (std::optional<Value> value = expression.constant()) return emit_constant(*value, to, line);
  const auto& reference = expression.as<VariableExpression>();
  if (expression.kind == Kind::Upvalue) {
    emit(line, Opcode::GetCapture, to, reference.capture);
  } else if (reference.variable->is_captured) {
    emit(line, Opcode::GetBox, to, reference.variable->reg);
  } else {
    emit_move(to, reference.variable->reg, line);
  }
}

void Generator::emit_constant(Value value, Register to, int line) {
  if (value.is_nil()) {
    emit(line, Opcode::LoadNil, to, 1);
  } else if (value.is_boolean()) {
    emit(line, Opcode::LoadBoolean, to, value.tag() == Tag::True);
  } else if (value.is_integer() && value.as_integer() == static_cast<int32_t>(value.as_integer())) {
    emit(line, Opcode::LoadInteger, to, 0, 0, static_cast<int32_t>(value.as_integer()));
  } else {
    emit(line, Opcode::LoadConstant, to, 0, 0, constant(value));
  }
}

void Generator::emit_closure(const ClosureExpression& closure, Register to) {
  // On the heap, so that a frame of this recursion stays small.
  auto generator = std::make_unique<Generator>(runtime_, unit_, builder_.counted_text, error_);
  if (runtime_.options.keeps_scopes && closure.function->upvalues.size() < Function::kMaxCaptures)
    generator->outer_keeper_ = emit_keeper(closure.line);
  Code* child = generator->generate(*closure.function);
  std::vector<Code*>& children = builder_.description.children;
  emit(closure.line, Opcode::NewClosure, to, 0, 0, static_cast<int32_t>(children.size()));
  children.push_back(child);
}

void Generator::emit_unary(const UnaryExpression& unary, Register to) {
  emit(unary.line, unary_opcode(unary), to, to_any(*unary.operand));
}

void Generator::emit_concat(const ListExpression& concat, Register to) {
  Register base = free_;
  for (const Expression& operand : concat.operands) to_next(operand);
  emit(concat.line, Opcode::LuaConcat, base, concat.operands.size);
  emit_move(to, base, concat.use.line);
}

// Runs down to the leftmost operand, then back up with the value so far in the first free register.
void Generator::emit_chain(const Chain& chain, Register to) {
  Register base = free_;
  size_t outer_links = links_.size();
  const Chain* link = &chain;
  for (; link->left->is_chain(); link = &link->left->as<Chain>()) links_.push_back(link);

  Held left = hold_object(*link);
  while (links_.size() > outer_links) {
    emit_link(*link, left, base, base);
    free_ = base;
    left = {.reg = reserve()};
    link = links_.back();
    links_.pop_back();
  }
  emit_link(chain, left, base, to);
}

// Unless `left` is deferred, it is in `base`.
void Generator::emit_link(const Chain& link, Held left, Register base, Register to) {
  int line = link.use.line;
  switch (link.kind) {
    case Kind::Field: {
      int32_t name = field_name(link.as<FieldExpression>().name);
      if (left.deferred && left.deferred->kind == Kind::Upvalue) {
        emit(line, Opcode::GetCapturedField, to, left.deferred->as<VariableExpression>().capture, 0, name);
      } else {
        emit(line, Opcode::GetField, to, fetch(left, line), 0, name);
      }
      break;
    }
    case Kind::Index: {
      Register key = fetch(hold(*link.as<IndexExpression>().key), line);
      emit(line, Opcode::GetIndex, to, fetch(left, line), key);
      break;
    }
    case Kind::Call:
      emit_call(link.as<CallExpression>(), left, base, 1);
      emit_move(to, base, line);
      break;
    case Kind::Arithmetic: emit_arithmetic(link.as<ArithmeticExpression>(), left, to); break;
    default: emit_comparison(link.as<ComparisonExpression>(), left, to); break;
  }
}

void Generator::emit_arithmetic(const ArithmeticExpression& arithmetic, Held left, Register to) {
  int line = arithmetic.line;
  if (std::optional<Value> number = arithmetic.right->constant(); number && number->is_number()) {
    emit(line, arithmetic_opcode(arithmetic.operation, true), to, fetch(left, line), 0, constant(*number));
    return;
  }
  Register right = fetch(hold(*arithmetic.right), line);
  emit(line, arithmetic_opcode(arithmetic.operation, false), to, fetch(left, line), right);
}

// Lays out the callee and its arguments from `base`.
Generator::Values Generator::push_call(const CallExpression& call, Held callee, Register base) {
  int line = call.left->use.line;
  Register receiver = base + kHeaderSlots;
  if (!call.method) {
    if (callee.deferred) emit_simple(*callee.deferred, base, line);
  } else if (call.method->is_interned()) {
    emit(line, Opcode::GetMethod, base, fetch(callee, line), 0, field_name(call.method));
  } else {
    emit_move(receiver, fetch(callee, line), line);
    emit_constant(call.method, base, line);
    emit(line, Opcode::GetIndex, base, receiver, base);
  }

  overhead_++;
  free_ = base;
  reserve(call.method ? kHeaderSlots + 1 : kHeaderSlots);
  Values arguments = push_all(call.arguments);
  if (call.method) arguments.fixed++;
  overhead_--;
  free_ = base;
  return arguments;
}

// A call with no results wanted may still leave one in `base`.
void Generator::emit_call(const CallExpression& call, Held callee, Register base, uint32_t results) {
  Values arguments = push_call(call, callee, base);
  if (results <= 1 && !arguments.is_open) {
    emit(call.line, Opcode::Call, base, arguments.fixed);
  } else {
    emit_taking(arguments, call.line, Opcode::CallMany, base, results);
  }
}

// The values of a call or of `...`. With a count of kOpen, it reserves nothing.
void Generator::push_multiple(const Expression& expression, uint32_t count) {
  Register base = free_;
  if (expression.kind == Kind::Call) {
    const auto& call = expression.as<CallExpression>();
    emit_call(call, hold(*call.left), base, count);
  } else if (count > 0) {
    emit(expression.line, Opcode::LoadVarargs, base, count);
    cover(base + 1);
  }
  position_ = expression.use;
  if (count != kOpen) reserve(count);
}

Generator::Values Generator::push_all(const List<Expression>& expressions) {
  for (const Expression& expression : expressions) {
    if (!expression.next && expression.is_multiple()) {
      push_multiple(expression, kOpen);
      return {expressions.size - 1, true};
    }
    to_next(expression);
  }
  return {expressions.size, false};
}

void Generator::push_exactly(const List<Expression>& expressions, uint32_t count, int line) {
  Register end = free_ + count;
  for (const Expression& expression : expressions) {
    if (!expression.next && expression.is_multiple()) {
      push_multiple(expression, end > free_ ? end - free_ : 0);
    } else {
      to_next(expression);
    }
  }
  if (free_ < end) {
    uint32_t missing = end - free_;
    emit(line, Opcode::LoadNil, reserve(missing), missing);
  }
  free_ = end;
}

}  // namespace weft::lua
