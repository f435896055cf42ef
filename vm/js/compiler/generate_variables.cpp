// Scopes, and the variables that are found without a search at run time.
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/globals.h"

namespace weft::js::compiler {

// The scope may be null.
Generator::EnteredScope Generator::enter_scope(Scope* scope) {
  EnteredScope entered{scope, scope_, top_, variable_top_, open_locals_.size()};
  if (scope == nullptr) return entered;
  scope_ = scope;
  if (scope->variables.empty()) return entered;
  for (Variable& variable : scope->variables) {
    if (!scope->is_large()) variable.index = allocate();
    variable.is_initialized = false;
  }
  variable_top_ = top_;
  start_variables(*scope);
  hoist_functions(*scope);
  return entered;
}

void Generator::leave_scope(const EnteredScope& entered) {
  end_locals(entered.open_locals);
  scope_ = entered.previous;
  top_ = entered.top;
  variable_top_ = entered.variable_top;
}

// Whether only a check at run time can tell that the variable has been initialized.
bool Generator::has_dynamic_dead_zone(const Variable& variable) {
  return variable.scope->kind == ScopeKind::Switch || variable.name->word == Word::This;
}

void Generator::start_variables(Scope& scope) {
  size_t first_pending = pending_locals_.size();
  for (Variable& variable : scope.variables) {
    if (variable.home != nullptr && variable.home->is_dynamic_scope()) {
      Temporaries temporaries(*this);
      Reg object = allocate();
      read(*variable.home, object);
      operate(Operation::DeclareEvalVariable, object, {object, Value(name_of(variable.name))});
    }
    if (variable.is_outer || scope.exports(variable)) continue;
    if (!variable.is_initialized) start_variable(variable);
    if (variable.is_captured) emit(Opcode::NewBox, variable.index);
    if (variable.is_initialized || variable.is_captured || has_dynamic_dead_zone(variable)) {
      pending_locals_.push_back(&variable);
    }
  }
  describe_locals(first_pending);
  if (scope.keeper) make_keeper(scope);
  if (scope.keeper_home) leave_keeper_at_home(scope);
}

// Gives the register its first value, if it needs one.
void Generator::start_variable(Variable& variable) {
  if (variable.has_dead_zone()) {
    if (variable.is_captured || has_dynamic_dead_zone(variable)) load_value(variable.index, Value::nil());
    return;
  }
  variable.is_initialized = true;
  Variable* parameter = variable.scope->kind == ScopeKind::Body ? variable.scope->parent->find(variable.name) : nullptr;
  if (variable.kind == VariableKind::EvalVariables) return operate(Operation::NewEvalVariables, variable.index, {});
  if (parameter != nullptr) return read(*parameter, variable.index);

  // Nothing jumps into a run of declarations.
  Instruction& last = builder_.at(here() - 1);
  bool continues_run = variable.scope->variables.first != &variable && last.opcode == Opcode::JsLoadUndefined;
  if (continues_run && last.a + last.b == variable.index) {
    last.b++;
  } else {
    emit(Opcode::JsLoadUndefined, variable.index, 1);
  }
}

void Generator::hoist_functions(Scope& scope) {
  for (FunctionDeclaration* node = scope.first_function; node != nullptr; node = node->next_in_scope) {
    Temporaries temporaries(*this);
    Variable& variable = *node->variable;
    bool is_in_register = !variable.is_captured && !variable.is_outer && !scope.exports(variable);
    Reg value = is_in_register ? variable.index : allocate();
    Atom* name = node->function->header.name;
    position_ = node->position;
    closure(*node->function, value, {name ? std::string(name->text) : "default"});
    store_var(variable, value);
  }
}

void Generator::describe_locals(size_t first_pending) {
  std::vector<LocalVariable>& locals = builder_.description.locals;
  for (Variable* variable : std::span(pending_locals_).subspan(first_pending)) {
    bool is_this = variable->name->word == Word::This;
    if (variable->name->is_hidden() && !is_this) continue;
    open_locals_.push_back(locals.size());
    uint16_t depth = 0;
    for (Scope* scope = variable->scope;
         scope != body_.name_scope && scope != body_.scope && scope != body_.body_scope && scope != nullptr;
         scope = scope->parent)
      depth++;
    locals.push_back({is_this ? "this" : std::string(variable->name->text), variable->index, here(), here(), depth,
                      is_this || variable->is_constant()});
  }
  pending_locals_.resize(first_pending);
}

void Generator::end_locals(size_t first_open) {
  for (size_t local : std::span(open_locals_).subspan(first_open)) builder_.description.locals[local].end = here();
  open_locals_.resize(first_open);
}

// The objects to search for the name before its own variable, innermost first.
std::vector<Variable*> Generator::dynamic_scopes_for(const Identifier& name) const {
  std::vector<Variable*> objects;
  if (name.name->is_hidden() || name.name->is_private()) return objects;
  Scope* home = name.variable ? name.variable->scope : nullptr;
  for (Scope* scope = scope_; scope != home; scope = scope->parent) {
    if (scope->dynamic_object) objects.push_back(scope->dynamic_object);
  }
  return objects;
}

// The node's register, if it is a variable that can be read from there without a check.
std::optional<Generator::Reg> Generator::register_of(Node& node) const {
  if (!node.is(Kind::Identifier)) return std::nullopt;
  Variable* variable = node.as<Identifier>().variable;
  if (!variable || variable->is_captured || variable->is_outer || !variable->is_initialized) return std::nullopt;
  return dynamic_scopes_for(node.as<Identifier>()).empty() ? std::optional(variable->index) : std::nullopt;
}

// `read` and `write` check neither the dead zone nor constness.
void Generator::read(Variable& variable, Reg to) {
  if (!variable.is_outer && !variable.is_captured) return move(to, variable.index);
  emit(variable.is_outer ? Opcode::GetCapture : Opcode::GetBox, to, variable.index);
}

void Generator::write(Variable& variable, Reg value) {
  if (variable.is_outer) {
    emit(Opcode::SetCapture, value, variable.index);
  } else if (variable.is_captured) {
    emit(Opcode::SetBox, variable.index, value);
  } else {
    move(variable.index, value);
  }
}

void Generator::load_variable(Variable& variable, Reg to) {
  if (variable.is_initialized || !variable.has_dead_zone()) return read(variable, to);
  if (variable.is_outer) return void(emit(Opcode::JsGetCapture, to, variable.index));
  Temporaries temporaries(*this);
  Reg value = is_temporary(to) ? to : allocate();
  if (variable.is_captured || has_dynamic_dead_zone(variable)) {
    read(variable, value);
  } else {
    load_value(value, Value::nil());
  }
  emit(Opcode::JsCheckInitialized, value, 0, 0, constant(name_of(variable.name)));
  move(to, value);
}

void Generator::load_static(Identifier& name, Reg to, bool may_be_missing) {
  if (name.variable) return load_variable(*name.variable, to);
  if (name.name->word == Word::This) return load_value(to, compilation_.realm.global);
  if (name.name->word == Word::Undefined) return load_value(to, Value::undefined());
  String* key = name_of(name.name);
  js::Object* fixed_globals = compilation_.unit->fixed_globals;
  if (StoredProperty fixed = fixed_globals ? fixed_globals->find_own(PropertyKey::from_name(key)) : StoredProperty{}) {
    if (!fixed.value.is_accessor()) return load_value(to, fixed.value);
    Temporaries temporaries(*this);
    Reg holder = allocate();
    load_value(holder, fixed_globals);
    return void(emit(Opcode::JsGetField, to, holder, 0, constant(key)));
  }
  Box* box = compilation_.realm.part<Globals>().find(key);
  if (box == nullptr) return void(emit(Opcode::JsGetGlobal, to, 0, may_be_missing, constant(key)));
  Temporaries temporaries(*this);
  Reg value = is_temporary(to) ? to : allocate();
  load_value(value, box);
  emit(Opcode::GetBox, value, value);
  if (box->get().is_nil()) emit(Opcode::JsCheckInitialized, value, 0, 0, constant(key));
  move(to, value);
}

void Generator::store_static(Identifier& name, Reg value) {
  Temporaries temporaries(*this);
  Variable* variable = name.variable;
  if (variable == nullptr) {
    String* key = name_of(name.name);
    Globals& globals = compilation_.realm.part<Globals>();
    Box* box = globals.find(key);
    if (box == nullptr || globals.is_constant(key))
      return void(emit(Opcode::JsSetGlobal, value, 0, is_strict_, constant(key)));
    if (box->get().is_nil()) load_static(name, allocate());
    return initialize(name, value);
  }
  if (variable->has_dead_zone() && !variable->is_initialized && variable->kind != VariableKind::Import) {
    load_variable(*variable, allocate());
  }
  if (variable->kind == VariableKind::FunctionName && !is_strict_) return;
  if (variable->is_constant()) return throw_error(Intrinsic::TypeError, kAssignmentToConstant);
  write(*variable, value);
}

// Stores straight into a declared variable, ignoring any `with` around it.
void Generator::store_var(Variable& variable, Reg value) {
  if (!variable.scope->exports(variable)) return write(variable, value);
  Variable* home = variable.home;
  if (home == nullptr) return void(emit(Opcode::JsSetGlobal, value, 0, false, constant(name_of(variable.name))));
  if (!home->is_dynamic_scope()) return write(*home, value);
  Temporaries temporaries(*this);
  Reg object = allocate();
  read(*home, object);
  emit(Opcode::JsSetField, value, object, false, constant(name_of(variable.name)));
}

void Generator::initialize(Variable& variable, Reg value) {
  write(variable, value);
  if (variable.is_initialized || has_dynamic_dead_zone(variable)) return;
  variable.is_initialized = true;
  if (!variable.is_captured && !variable.is_outer) pending_locals_.push_back(&variable);
}

void Generator::initialize(Identifier& name, Reg value) {
  if (name.variable) return initialize(*name.variable, value);
  Temporaries temporaries(*this);
  Reg box = allocate();
  load_value(box, compilation_.realm.part<Globals>().find(name_of(name.name)));
  emit(Opcode::SetBox, box, value);
}

}  // namespace weft::js::compiler
