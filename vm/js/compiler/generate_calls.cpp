#include "vm/js/compiler/generator.h"

namespace weft::js::compiler {
namespace {

// More than this many arguments go through an array, so that registers do not run out.
constexpr uint32_t kMaxRegisterArguments = 4000;

bool needs_array(const List<Node>& arguments) {
  for (Node& argument : arguments) {
    if (argument.is(Kind::Spread)) return true;
  }
  return arguments.size > kMaxRegisterArguments;
}

}  // namespace

// The registers for a callee, a frame header and a receiver.
Generator::Reg Generator::allocate_call(std::optional<Reg> to) {
  Reg base = to ? top_for(*to) : allocate();
  allocate(kHeaderSlots);
  return base;
}

void Generator::call(Call& node, Reg to) {
  if (node.callee->is(Kind::Super)) return super_call(node, to);
  Reg base = top_for(to);
  if (node.is(Kind::New)) {
    evaluate(*node.callee, base);
    allocate(kHeaderSlots);
    finish_call(node, base, base);
  } else {
    load_callee(*node.callee, base);
    if (node.is_optional) cut_chain_if_nullish(node, base);
    map_arguments_if_kept(node, base);
    finish_call(node, base, std::nullopt);
  }
  move(to, base);
}

// Loads the callee into `base`, which must be the top register, and then the receiver, which becomes the top one.
void Generator::load_callee(Node& callee, Reg base) {
  if (is_too_deep()) return;
  Reg receiver = base + kHeaderSlots;
  if (callee.is(Kind::OptionalChain) && callee.as<Unary>().operand->is(Kind::Member)) {
    load_chained_callee(*callee.as<Unary>().operand, base);
  } else if (callee.is(Kind::Member) ||
             (callee.is(Kind::Identifier) && !dynamic_scopes_for(callee.as<Identifier>()).empty())) {
    // The object goes to the receiver's register, or above it.
    allocate();
    Reference reference = refer(callee, false);
    if (top_ == receiver) allocate();
    load_method(reference, base);
  } else {
    evaluate(callee, base);
    allocate(kHeaderSlots);
    load_value(receiver, Value::undefined());
  }
  top_ = receiver + 1;
}

// For `(a?.b)()`.
void Generator::load_chained_callee(Node& member, Reg base) {
  Reg receiver = allocate(kHeaderSlots) + 1;
  load_value(receiver, Value::undefined());
  optional_chain(base, Value::undefined(), [&] { load_method(refer(member, false), base); });
}

void Generator::load_method(const Reference& reference, Reg base) {
  Reg receiver = base + kHeaderSlots;
  position_ = reference.node->position;
  if (reference.kind == Reference::kField && reference.name != names(thread_).length.name()) {
    emit(Opcode::JsGetMethod, base, reference.object, 0, constant(reference.name));
    return;
  }
  load(reference, base);
  if (reference.kind == Reference::kDynamic) return operate(Operation::BindingReceiver, receiver, {reference.object});
  move(receiver, reference.kind == Reference::kSuper ? reference.receiver : reference.object);
}

// Evaluates the arguments and calls, or with a new.target, constructs.
void Generator::finish_call(Call& node, Reg base, std::optional<Reg> new_target) {
  bool has_array = needs_array(node.arguments);
  if (has_array) {
    array_literal(node.arguments, allocate());
  } else {
    for (Node& argument : node.arguments) push(argument);
  }
  position_ = node.position;
  Label done;
  if (node.is_direct_eval) try_direct_eval(node, base, has_array, done);
  if (new_target) {
    note_subject(node.callee_begin, node.callee_end);
    emit(Opcode::JsPrepareNew, base, *new_target);
  }
  note_subject(node.callee_begin, node.callee_end);
  if (has_array) {
    emit(Opcode::JsCallSpread, base);
  } else {
    emit(Opcode::JsCall, base, 1 + node.arguments.size);
  }
  bind(done);
}

// The eval is given its scope as a closure that captures every visible variable. That closure is never called.
void Generator::try_direct_eval(Call& node, Reg base, bool has_array, Label& done) {
  Temporaries temporaries(*this);
  Label is_other;
  jump_on_equal(false, base, compilation_.realm[Intrinsic::Eval], is_other);
  Function environment{};
  environment.header = {.form = Form::Eval, .is_strict = is_strict_, .has_eval = true};
  environment.captures = node.hidden_names;
  Reg scope = allocate();
  closure(environment, scope, {"eval"});
  Input first = node.arguments.empty() ? Input(Value::undefined()) : Input(Reg(base + kHeaderSlots + 1));
  operate(Operation::DirectEval, base, {scope, first, Value::boolean(has_array)});
  jump(Opcode::Jump, done);
  bind(is_other);
}

void Generator::super_call(Call& node, Reg to) {
  auto& super = node.callee->as<Super>();
  Variable& receiver = *super.receiver->variable;
  Reg new_target = operand(*super.new_target);
  Reg base = push(*super.home);
  allocate(kHeaderSlots);
  emit(Opcode::JsGetPrototype, base, base);
  finish_call(node, base, new_target);
  top_ = base + 1;

  Label is_first;
  Reg previous = allocate();
  read(receiver, previous);
  jump(Opcode::JumpIfNil, is_first, previous);
  throw_error(Intrinsic::ReferenceError, "Super constructor may only be called once");
  bind(is_first);
  write(receiver, base);
  run_initializer(super.fields, base);
  move(to, base);
}

// For a step that is too rare even to be an operation.
void Generator::call_helper(Reg to, const Native& helper, Reg receiver, std::optional<Reg> argument) {
  Temporaries temporaries(*this);
  Reg function = allocate();
  {
    Realm::Scope scope(thread_, compilation_.realm);
    load_value(function, js::Function::create(thread_, helper));
  }
  call_method(to, function, receiver, argument);
}

void Generator::call_method(Reg to, Reg method, Reg receiver, std::optional<Reg> argument) {
  Temporaries temporaries(*this);
  Reg base = allocate_call(to);
  move(base, method);
  move(base + kHeaderSlots, receiver);
  if (argument) move(allocate(), *argument);
  emit(Opcode::JsCall, base, 1 + argument.has_value());
  move(to, base);
}

}  // namespace weft::js::compiler
