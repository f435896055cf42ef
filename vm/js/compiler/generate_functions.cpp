// A function's prologue and epilogue (#sec-functiondeclarationinstantiation), and the closures that it makes.
#include "vm/js/compiler/compile.h"
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/arguments.h"

namespace weft::js::compiler {
namespace {

bool has_rest(const FunctionBody& body) { return body.parameters.last && body.parameters.last->is(Kind::Spread); }

}  // namespace

Code* Generator::generate() {
  const FunctionHeader& header = function_.header;
  enter_function();
  count_entry();
  uint32_t begin = here();
  if (header.form == Form::DerivedConstructor) controls_.push_back({.value = allocate()});
  if (header.form == Form::BaseConstructor) run_initializer(body_.fields, *constructed_);
  bind_parameters();
  generate_body();
  end_locals(0);
  if (header.form == Form::DerivedConstructor) leave_constructor();
  if (header.is_async && !header.is_generator) {
    Reg error = allocate();
    catch_here({begin, here()}, error, Handler::kRejects);
    operate(Operation::SettleAsyncCall, error, {coroutine_, error, Value::boolean(true)});
    emit(Opcode::Return, error);
  }
  return finish();
}

Code* Generator::generate_module_functions() {
  builder_.description.parameter_count = 1;
  info_.kind = FunctionKind::Method;
  emit(Opcode::Enter, 1, static_cast<uint32_t>(Tag::Undefined));
  Reg receiver = allocate();
  hoist_functions(*body_.scope);
  emit(Opcode::Return, receiver);
  return finish();
}

void Generator::enter_function() {
  const FunctionHeader& header = function_.header;
  CodeDescription& description = builder_.description;
  // A function with an arguments object takes all its arguments as varargs, to know how many there were.
  description.parameter_count = body_.arguments ? 1 : 1 + body_.parameters.size - has_rest(body_);
  description.is_variadic = body_.arguments || has_rest(body_);
  description.is_variadic |= body_.is_default_constructor && header.form == Form::DerivedConstructor;
  emit(description.is_variadic ? Opcode::EnterVariadic : Opcode::Enter, description.parameter_count,
       static_cast<uint32_t>(Tag::Undefined));
  allocate(description.parameter_count);
  place_variables();
  if (top_ - description.parameter_count > int{Scope::kMaxUnpinnedVariables}) {
    description.pinned_registers = top_;
    emit(Opcode::LoadNil, description.parameter_count, top_ - description.parameter_count);
  }
  if (header.is_constructor()) constructed_ = allocate();
  if (header.form == Form::Script || header.form == Form::Eval)
    load_value(*(completion_ = allocate()), Value::undefined());
  if (header.is_resumable()) coroutine_ = allocate();
  variable_top_ = top_;

  if (header.is_constructor()) enter_constructor();
  load_hidden_variables();
  if (body_.arguments) load_arguments();
  if (body_.name_scope) start_variables(*body_.name_scope);
  start_variables(*body_.scope);
  if (mapping_ == Mapping::AtEntry) map_arguments();
  if (header.is_async && !header.is_generator) {
    emit(Opcode::JsLoadCallee, coroutine_);
    operate(Operation::NewAsyncCall, coroutine_, {coroutine_});
  }
}

void Generator::place_variables() {
  mapping_ = choose_mapping();
  bool are_in_place = body_.has_plain_parameters && !body_.arguments;
  for (Scope* scope : {body_.name_scope, body_.scope}) {
    for (Variable& variable : scope ? scope->variables : List<Variable>{}) {
      if (variable.is_outer || scope->exports(variable)) continue;
      bool is_parameter = variable.kind == VariableKind::Parameter;
      variable.is_captured |= is_parameter && mapping_ != Mapping::Never;
      variable.is_initialized = is_parameter;
      bool is_receiver = variable.name->word == Word::This && variable.kind == VariableKind::Hidden;
      if (!is_receiver && !(is_parameter && are_in_place)) variable.index = allocate();
    }
  }
  for (Scope& scope : body_.large_scopes) {
    for (Variable& variable : scope.variables) variable.index = allocate();
  }
  Reg next = 1;
  for (Node& parameter : are_in_place ? body_.parameters : List<Node>{})
    parameter.as<Identifier>().variable->index = next++;
}

void Generator::enter_constructor() {
  const FunctionHeader& header = function_.header;
  Reg target = *constructed_;
  Label is_plain_call, done;
  jump(Opcode::JsUnlessNew, is_plain_call, target, 0);
  Variable* new_target = body_.scope->find(compilation_.unit->atoms[Word::NewTarget]);
  if (new_target) move(new_target->index, target);
  if (header.form != Form::DerivedConstructor) {
    get_field(0, target, names(thread_).prototype);
    emit(Opcode::JsNewThis, target, target, 0);
    if (body_.scope->find(compilation_.unit->atoms[Word::This])) move(0, target);
  }
  if (!new_target && !header.is_class_constructor()) return bind(is_plain_call);

  jump(Opcode::Jump, done);
  bind(is_plain_call);
  if (new_target) move(new_target->index, target);
  if (header.is_class_constructor()) {
    operate(Operation::ThrowNeedsNew, {}, {});
    emit(Opcode::JsThrow, target);
  }
  bind(done);
}

// Loads `this` and the other hidden variables into their registers.
void Generator::load_hidden_variables() {
  const FunctionHeader& header = function_.header;
  for (Scope* scope : {body_.name_scope, body_.scope}) {
    for (Variable& variable : scope ? scope->variables : List<Variable>{}) {
      if (variable.kind != VariableKind::Hidden && variable.kind != VariableKind::FunctionName) continue;
      Word word = variable.name->word;
      variable.is_initialized = true;
      if (word == Word::This) {
        if (!header.is_strict) emit(Opcode::JsCoerceThis, variable.index);
      } else if (word == Word::Constructor || variable.kind == VariableKind::FunctionName) {
        emit(Opcode::JsLoadCallee, variable.index);
      } else if (word != Word::NewTarget || !header.is_constructor()) {
        load_value(variable.index, Value::undefined());
      }
    }
  }
}

void Generator::bind_parameters() {
  if (body_.has_plain_parameters) return;
  uint32_t number = 0;
  for (Node& parameter : body_.parameters) {
    Temporaries temporaries(*this);
    position_ = parameter.position;
    Reg value = body_.arguments || parameter.is(Kind::Spread) ? allocate() : 1 + number;
    if (parameter.is(Kind::Spread)) {
      emit(Opcode::JsCollectVarargs, value, static_cast<uint32_t>(VarargsAs::Array), 0, body_.arguments ? number : 0);
    } else if (body_.arguments) {
      emit(Opcode::JsLoadVararg, value, 0, 0, static_cast<int32_t>(number));
    }
    assign_parameter(parameter.is(Kind::Spread) ? *parameter.as<Unary>().operand : parameter, value);
    number++;
  }
  describe_locals(0);
}

void Generator::generate_body() {
  const FunctionHeader& header = function_.header;
  if (body_.body_scope != body_.scope) {
    enter_scope(body_.body_scope);
  } else if (header.form != Form::Module) {
    hoist_functions(*body_.scope);
  }
  if (header.is_generator) {
    Temporaries temporaries(*this);
    emit(Opcode::JsLoadCallee, coroutine_);
    operate(Operation::NewGenerator, coroutine_, {coroutine_});
    suspend(coroutine_, Suspension::Start);
  }
  if (body_.initialized_class) initializer_body(*body_.initialized_class, body_.is_static);
  if (body_.is_default_constructor && header.form == Form::DerivedConstructor) default_constructor_body();
  dispose_after(body_.body_scope, [&] { statements(body_.statements); });
  bool has_returned = body_.statements.last && body_.statements.last->is(Kind::Return);
  if (has_returned && body_.body_scope->disposal == Disposal::None) return;

  position_ = std::max(body_.end != 0 ? body_.end : header.end, 1U) - 1;
  bool is_whole_text = header.begin == 0 && header.end >= compilation_.unit->text.size();
  if (!is_whole_text && !header.is_program() && !body_.is_default_constructor && !body_.initialized_class)
    begin_statement();
  if (header.form == Form::DerivedConstructor || (!completion_ && !constructed_)) {
    Temporaries temporaries(*this);
    Reg value = allocate();
    load_value(value, Value::undefined());
    leave(Leaving::Return, 0, value);
  } else if (completion_) {
    emit_return(*completion_);
  } else {
    emit(Opcode::Return, *constructed_);
  }
}

void Generator::emit_return(Reg value) {
  Temporaries temporaries(*this);
  const FunctionHeader& header = function_.header;
  if (constructed_) {
    Reg result = allocate();
    emit(Opcode::JsPickResult, result, value, *constructed_, header.form == Form::DerivedConstructor);
    value = result;
  } else if (header.is_async && !header.is_generator) {
    Reg promise = allocate();
    move(promise, coroutine_);
    operate(Operation::SettleAsyncCall, promise, {promise, value, Value::boolean(false)});
    value = promise;
  }
  emit(Opcode::Return, value);
}

// A derived constructor's result is checked outside all of its handlers.
void Generator::leave_constructor() {
  Control control = pop_control();
  for (Exit& exit : control.exits) bind(exit.pad);
  if (Variable* receiver = body_.scope->find(compilation_.unit->atoms[Word::This])) {
    read(*receiver, *constructed_);
  } else {
    load_value(*constructed_, Value::nil());
  }
  if (control.exits.empty()) load_value(*control.value, Value::undefined());
  emit_return(*control.value);
}

std::vector<Variable*> Generator::variables_to_capture(const List<Identifier>& references, bool has_eval) {
  std::vector<Variable*> named;
  for (Identifier& reference : references) {
    if (reference.variable) named.push_back(reference.variable);
  }
  bool is_dynamic = has_eval;
  for (Scope* scope = scope_; scope != nullptr; scope = scope->parent) is_dynamic |= scope->dynamic_object != nullptr;
  if (!is_dynamic) return named;

  std::vector<Variable*> ordered;
  std::ranges::copy_if(named, std::back_inserter(ordered),
                       [](Variable* variable) { return variable->name->is_hidden(); });
  for (Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    auto add = [&](Variable& variable) {
      if (variable.scope == scope && !variable.name->is_hidden() && !scope->exports(variable))
        ordered.push_back(&variable);
    };
    for (Variable& variable : has_eval ? scope->variables : List<Variable>{}) add(variable);
    for (Variable* variable : has_eval ? std::span<Variable*>() : named) add(*variable);
    if (scope->dynamic_object) ordered.push_back(scope->dynamic_object);
  }
  return ordered;
}

Code* Generator::make_lazy(const FunctionHeader& header, Identity identity, std::span<Variable* const> captured) {
  CodeDescription description = describe_function(compilation_, header, std::move(identity));
  std::vector<OuterBinding>& outer = static_cast<FunctionInfo&>(*description.language_data).outer;
  outer.reserve(captured.size());
  for (Variable* variable : captured) outer.push_back({variable->name, variable->kind, variable->is_initialized});
  return make_lazy_code(thread_, std::move(description));
}

// The inner function's tree refers to this function's Variables, so they are changed into its captures while it is
// compiled, and restored afterwards.
Code* Generator::compile_now(Function& function, Identity identity, std::span<Variable* const> captured) {
  std::vector<Variable> saved;
  for (Variable* variable : captured) saved.push_back(*variable);
  for (uint16_t index = 0; Variable * variable : captured) {
    variable->is_outer = true;
    variable->index = index++;
  }
  Code* code = Generator(compilation_, function, std::move(identity)).generate();
  for (size_t i = 0; i < captured.size(); i++) *captured[i] = saved[i];
  return code;
}

Generator::Reg Generator::new_keeper(Scope& scope, const Variable* outer_keeper) {
  Identity identity{.name = std::string(Capture::kKeeperName)};
  auto keep = [&](const Variable& variable) {
    identity.captures.push_back({std::string(variable.name->text), !variable.is_outer, variable.index});
  };
  for (const Variable& variable : scope.variables)
    if (variable.is_captured && &variable != scope.keeper) keep(variable);
  if (outer_keeper) keep(*outer_keeper);
  std::vector<Code*>& children = builder_.description.children;
  children.push_back(make_lazy({.form = Form::Eval, .begin = position_, .end = position_}, std::move(identity), {}));
  Reg keeper = allocate();
  emit(Opcode::JsNewClosure, keeper, 0, 0, static_cast<int32_t>(children.size() - 1));
  return keeper;
}

void Generator::make_keeper(Scope& scope) {
  Temporaries temporaries(*this);
  move(scope.keeper->index, new_keeper(scope, scope.outer_keeper->variable));
  emit(Opcode::NewBox, scope.keeper->index);
}

void Generator::leave_keeper_at_home(Scope& scope) {
  Temporaries temporaries(*this);
  Reg keeper = new_keeper(scope, nullptr);
  Reg home = allocate();
  emit(Opcode::LoadConstant, home, 0, 0, constant(Value(scope.keeper_home)));
  emit(Opcode::SetBox, home, keeper);
}

void Generator::closure(Function& function, Reg to, const Name& name, uint32_t field_count) {
  std::vector<Variable*> captured = variables_to_capture(function.captures, function.header.has_eval);
  if (captured.size() >= kOpen) fail("Function captures too many variables");
  Identity identity{.name = name.qualifier + name.text,
                    .field_count = field_count,
                    .name_begin = static_cast<uint32_t>(name.qualifier.size())};
  identity.captures.reserve(captured.size());
  for (Variable* variable : captured) {
    identity.captures.push_back({std::string(variable->name->text), !variable->is_outer, variable->index});
  }
  std::vector<Code*>& children = builder_.description.children;
  children.push_back(function.body ? compile_now(function, std::move(identity), captured)
                                   : make_lazy(function.header, std::move(identity), captured));
  emit(Opcode::JsNewClosure, to, 0, 0, static_cast<int32_t>(children.size() - 1));
}

}  // namespace weft::js::compiler
