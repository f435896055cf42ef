#include "vm/js/compiler/generator.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/conversions.h"

namespace weft::js::compiler {
namespace {

std::optional<Opcode> arithmetic_opcode(TokenKind operation) {
  switch (operation) {
    case TokenKind::Plus: return Opcode::JsAdd;
    case TokenKind::Minus: return Opcode::JsSubtract;
    case TokenKind::Star: return Opcode::JsMultiply;
    case TokenKind::Slash: return Opcode::JsDivide;
    case TokenKind::Percent: return Opcode::JsRemainder;
    case TokenKind::Power: return Opcode::JsPower;
    case TokenKind::BitAnd: return Opcode::JsAnd;
    case TokenKind::BitOr: return Opcode::JsOr;
    case TokenKind::BitXor: return Opcode::JsXor;
    case TokenKind::ShiftLeft: return Opcode::JsShiftLeft;
    case TokenKind::ShiftRight: return Opcode::JsShiftRight;
    case TokenKind::ShiftRightUnsigned: return Opcode::JsShiftRightUnsigned;
    default: return std::nullopt;
  }
}

bool is_arithmetic(Node& node) { return node.is(Kind::Binary) && arithmetic_opcode(node.as<Binary>().operation); }

bool is_anonymous(Node& node) {
  return (node.is(Kind::Function) && !node.as<Function>().header.name) ||
         (node.is(Kind::Class) && !node.as<Class>().name);
}

}  // namespace

// Whether `evaluate` writes its target register only after all reads and all possible errors. Then the target may be a
// variable's own register.
bool Generator::writes_only_at_end(Node& node) {
  switch (node.kind) {
    case Kind::Number:
    case Kind::String:
    case Kind::Null:
    case Kind::True:
    case Kind::False:
    case Kind::Identifier:
    case Kind::Function:
    case Kind::Member:
    case Kind::Call:
    case Kind::New:
    case Kind::Binary: return true;
    default: return false;
  }
}

std::optional<Value> Generator::constant_of(Node& node) {
  switch (node.kind) {
    case Kind::Number: return number_value(node.as<Number>().value);
    case Kind::String: return string(node.as<Text>().value);
    case Kind::BigInt: return string_to_bigint(thread_, node.as<Text>().value);
    case Kind::Null: return Value::null();
    case Kind::True: return Value::boolean(true);
    case Kind::False: return Value::boolean(false);
    case Kind::Identifier: {
      auto& name = node.as<Identifier>();
      bool is_undefined = name.name->word == Word::Undefined && !name.variable && dynamic_scopes_for(name).empty();
      return is_undefined ? std::optional(Value::undefined()) : std::nullopt;
    }
    case Kind::Unary: {
      auto& unary = node.as<Unary>();
      if (!unary.operand->is(Kind::Number)) return std::nullopt;
      if (unary.operation == TokenKind::Minus) return number_value(-unary.operand->as<Number>().value);
      return unary.operation == TokenKind::Void ? std::optional(Value::undefined()) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

void Generator::evaluate(Node& node, Reg to) {
  if (is_too_deep()) return;
  Temporaries temporaries(*this);
  position_ = node.position;
  if (std::optional<Value> value = constant_of(node)) return load_value(to, *value);
  switch (node.kind) {
    case Kind::Identifier:
    case Kind::Member: return load(refer(node, false), to);
    case Kind::PrivateName: return load_static(node.as<Identifier>(), to);
    case Kind::Hole: return load_value(to, Value::nil());
    case Kind::RegExp:
      return operate(Operation::NewRegExp, to,
                     {Value(string(node.as<Text>().value)), Value(string(node.as<Text>().raw))});
    case Kind::Template: return template_literal(node.as<Template>(), to);
    case Kind::TemplateObject: return load_value(to, template_object(node.as<Template>()));
    case Kind::Array: return array_literal(node.as<Sequence>().items, to);
    case Kind::Object: return object_literal(node.as<Object>(), to);
    case Kind::Function:
    case Kind::Class: return evaluate_named(node, to, {});
    case Kind::Unary: return unary(node.as<Unary>(), to);
    case Kind::Update: return update(node.as<Unary>(), to);
    case Kind::Binary: return binary(node.as<Binary>(), to);
    case Kind::Logical: return logical(node.as<Binary>(), to);
    case Kind::Assign: return assignment(node.as<Binary>(), to);
    case Kind::Conditional: return conditional(node.as<Conditional>(), to);
    case Kind::Call:
    case Kind::New: return call(node.as<Call>(), to);
    case Kind::Yield: return yield(node.as<Unary>(), to);
    case Kind::YieldAll: return yield_all(node.as<Unary>(), to);
    case Kind::Await:
      evaluate(*node.as<Unary>().operand, to);
      position_ = node.position;
      return await(to);
    case Kind::OptionalChain:
      return optional_chain(to, Value::undefined(), [&] { evaluate(*node.as<Unary>().operand, to); });
    case Kind::Sequence:
      for (Node& item : node.as<Sequence>().items) item.next ? discard(item) : evaluate(item, to);
      return;
    case Kind::ImportMeta: return operate(Operation::ImportMeta, to, {});
    case Kind::ImportCall: {
      auto& import = node.as<Binary>();
      return operate(Operation::Import, to,
                     {import.left, import.right ? Input(import.right) : Input(Value::undefined())});
    }
    default: WEFT_CHECK(false);
  }
}

// #sec-runtime-semantics-namedevaluation
void Generator::evaluate_named(Node& node, Reg to, const Name& name) {
  if (node.is(Kind::Class)) {
    Atom* own = node.as<Class>().name;
    return class_definition(node.as<Class>(), to, own ? Name{std::string(own->text)} : name);
  }
  if (!node.is(Kind::Function)) return evaluate(node, to);
  Atom* own = node.as<Function>().header.name;
  position_ = node.position;
  closure(node.as<Function>(), to, own ? Name{std::string(own->text)} : name);
  if (!own && name.key) operate(Operation::SetFunctionName, {}, {to, *name.key});
}

// For the value that is assigned to `target`.
void Generator::evaluate_for(Node& node, Reg to, Node& target) {
  if (!is_anonymous(node)) return evaluate(node, to);
  if (target.is(Kind::Member)) return evaluate_named(node, to, {.qualifier = std::string(path_text(target))});
  if (!target.is_bare(Kind::Identifier)) return evaluate(node, to);
  Atom* name = target.as<Identifier>().name;
  evaluate_named(node, to, {name->word == Word::DefaultExport ? "default" : std::string(name->text)});
}

Generator::Reg Generator::push(Node& node) {
  Reg reg = allocate();
  evaluate(node, reg);
  return reg;
}

// Evaluates the node, and gives a register with its value. That may be a variable's own, so it must not be written.
Generator::Reg Generator::operand(Node& node, bool must_copy) {
  std::optional<Reg> variable = register_of(node);
  return variable && (!must_copy || !node.as<Identifier>().variable->is_assigned) ? *variable : push(node);
}

void Generator::discard(Node& node) {
  if (is_too_deep()) return;
  Temporaries temporaries(*this);
  if (node.is(Kind::Assign)) return assignment(node.as<Binary>(), std::nullopt);
  if (node.is(Kind::Update)) return update(node.as<Unary>(), std::nullopt);
  if (node.is(Kind::Sequence)) {
    for (Node& item : node.as<Sequence>().items) discard(item);
  } else if (node.is(Kind::Logical) && node.as<Binary>().operation != TokenKind::Coalesce) {
    Label done;
    branch_on_all_but_last(node.as<Binary>(), done);
    discard(*node.as<Binary>().right);
    bind(done);
  } else if (!node.is(Kind::String)) {
    operand(node);
  }
}

Generator::Reg Generator::operand_of_typeof(Node& node) {
  if (!node.is(Kind::Identifier) || register_of(node)) return operand(node);
  Reg value = allocate();
  load(refer(node, false), value, true);
  return value;
}

void Generator::unary(Unary& node, Reg to) {
  Opcode opcode = Opcode::JsToNumber;
  switch (node.operation) {
    case TokenKind::Not: return evaluate_test(node, to);
    case TokenKind::Delete: return deletion(*node.operand, to);
    case TokenKind::Typeof: return operate(Operation::TypeOf, to, {operand_of_typeof(*node.operand)});
    case TokenKind::Void: discard(*node.operand); return load_value(to, Value::undefined());
    case TokenKind::Minus: opcode = Opcode::JsNegate; break;
    case TokenKind::Tilde: opcode = Opcode::JsComplement; break;
    default: break;
  }
  Reg value = operand(*node.operand);
  position_ = node.position;
  emit(opcode, to, value);
}

void Generator::binary(Binary& node, Reg to) {
  if (is_comparison(node)) return evaluate_test(node, to);
  if (!is_arithmetic(node)) {
    Reg left = operand(*node.left, node.right_assigns);
    Reg right = operand(*node.right);
    position_ = node.position;
    if (node.operation == TokenKind::Instanceof) return void(emit(Opcode::JsInstanceOf, to, left, right));
    return operate(node.left->is(Kind::PrivateName) ? Operation::HasPrivate : Operation::HasProperty, to,
                   {left, right});
  }
  // Machine-written scripts can have chains of operators that are too long for recursion.
  std::vector<Binary*> chain{&node};
  while (is_arithmetic(*chain.back()->left)) chain.push_back(&chain.back()->left->as<Binary>());
  Reg partial = is_temporary(to) ? to : allocate();
  std::optional<Reg> left = chain.back()->right_assigns ? std::nullopt : register_of(*chain.back()->left);
  if (!left) evaluate(*chain.back()->left, partial);
  for (; !chain.empty(); chain.pop_back()) {
    Binary& step = *chain.back();
    arithmetic(step.operation, &step == &node ? to : partial, left.value_or(partial), *step.right, step.position);
    left.reset();
  }
}

void Generator::arithmetic(TokenKind operation, Reg to, Reg left, Node& right, uint32_t position) {
  Opcode opcode = *arithmetic_opcode(operation);
  Temporaries temporaries(*this);
  std::optional<Value> known = constant_of(right);
  Reg other = known ? 0 : operand(right);
  position_ = position;
  emit(known ? with_constant(opcode) : opcode, to, left, other, known ? constant(*known) : 0);
}

// Jumps if the left operand of a logical operator is also its result.
void Generator::jump_if_decided(Binary& node, Reg value, Label& label) {
  choose(node.position, label, [&](Label& skip) {
    if (node.operation == TokenKind::Coalesce) return jump_on_type(false, value, kNullishTypes, skip);
    jump(node.operation == TokenKind::Or ? Opcode::JsIfTrue : Opcode::JsUnlessTrue, skip, value);
  });
}

void Generator::cut_chain_if_nullish(Node& link, Reg value) {
  choose(link.position, *chain_exit_, [&](Label& skip) { jump_on_type(true, value, kNullishTypes, skip); });
}

void Generator::logical(Binary& node, Reg to) {
  Label done;
  std::vector<Binary*> operators = operators_of(node);
  evaluate(*operators[0]->left, to);
  for (Binary* next : operators) {
    jump_if_decided(*next, to, done);
    evaluate(*next->right, to);
  }
  bind(done);
}

void Generator::conditional(Conditional& node, Reg to) {
  Label otherwise, done;
  CountedSite choice = site_at(CountedSite::kWay, node.position);
  branch(*node.test, false, otherwise);
  count(choice, 0);
  evaluate(*node.consequent, to);
  jump(Opcode::Jump, done);
  bind(otherwise);
  count(choice, 1);
  evaluate(*node.alternative, to);
  bind(done);
}

}  // namespace weft::js::compiler
