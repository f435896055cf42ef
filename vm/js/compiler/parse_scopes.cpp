// Declarations, and the resolution of names. A reference waits in `references_` until a scope that declares it closes.
#include "vm/js/compiler/parser.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {
namespace {

// Whether a function leaves the name to the scopes around it, when it has no variable for it.
bool passes_through(const FunctionHeader& header, const Atom& name) {
  if (header.form == Form::Arrow) return true;
  if (name.word == Word::HomeObject) return header.has_home_object();
  if (name.word == Word::Fields) return header.is_class_constructor();
  return !name.is_hidden() && name.word != Word::Arguments;
}

bool blocks_var(const Variable* variable) { return variable != nullptr && variable->is_lexical(); }

}  // namespace

Parser::OpenScope Parser::reopen_scope(Scope* scope) {
  scope_ = scope;
  return {scope, references_.size()};
}

void Parser::bind(Identifier& reference, Variable& variable) {
  reference.variable = &variable;
  variable.is_captured |= reference.is_capture;
  variable.is_assigned |= reference.is_assigned;
}

// Gives the scope a keeper (see Capture::kKeeperName) if a function inside it refers to one, as every function does
// while scopes are kept.
void Parser::keep_scope(OpenScope open) {
  Scope& scope = *open.scope;
  Atom* name = atoms_.intern(Capture::kKeeperName);
  auto first = references_.begin() + static_cast<ptrdiff_t>(open.first_reference);
  auto is_to_keeper = [&](const Identifier* reference) { return reference->name == name; };
  if (is_one_of(scope.kind, ScopeKind::Global, ScopeKind::SloppyEval) ||
      std::none_of(first, references_.end(), is_to_keeper))
    return;
  for (Variable& variable : scope.variables) variable.is_captured |= !variable.name->is_hidden();
  // A module's record keeps its variables.
  if (&scope == context_.function->body->scope && context_.function->header.form == Form::Module) return;
  scope.keeper = scope.add_unnamed(arena_, name, VariableKind::Var);
  for (Identifier* reference : std::span(first, references_.end()))
    if (is_to_keeper(reference)) bind(*reference, *scope.keeper);
  references_.erase(std::remove_if(first, references_.end(), is_to_keeper), references_.end());
  scope.keeper->is_captured = true;
  scope.outer_keeper = refer_to(name, token().begin);
  scope.outer_keeper->is_capture = true;
}

void Parser::close_scope(OpenScope open) {
  Scope& scope = *open.scope;
  scope_ = scope.parent;
  if (scope.variables.empty()) return;
  if (unit_.keeps_scopes) keep_scope(open);
  FunctionBody& body = *context_.function->body;
  if (scope.is_large() && &scope != body.scope) body.large_scopes.append(&scope);
  if (scope.has_eval) {
    for (Variable& variable : scope.variables) variable.is_captured = true;
  }
  auto is_resolved = [&](Identifier* reference) {
    Variable* variable = scope.find(reference->name);
    if (variable == nullptr || variable->kind == VariableKind::PassingVar) return false;
    if (scope.exports(*variable)) return false;
    bind(*reference, *variable);
    return true;
  };
  auto first = references_.begin() + static_cast<ptrdiff_t>(open.first_reference);
  references_.erase(std::remove_if(first, references_.end(), is_resolved), references_.end());
}

// `this` and its like get a variable only when something uses them.
Variable* Parser::declare_implicitly(Function& function, Atom* name) {
  Form form = function.header.form;
  if (Variable* declared = scope_->find(name)) {
    if (name->word == Word::Arguments && declared->kind == VariableKind::Var) function.body->arguments = declared;
    return declared;
  }
  bool is_initializer = form == Form::Initializer || form == Form::StaticBlock;
  switch (name->word) {
    case Word::This:
      return scope_->add(arena_, name, form == Form::DerivedConstructor ? VariableKind::Let : VariableKind::Hidden);
    case Word::NewTarget: break;
    case Word::Constructor:
      if (form != Form::DerivedConstructor) return nullptr;
      break;
    case Word::InInitializer:
      if (!is_initializer) return nullptr;
      break;
    case Word::Arguments:
      if (is_initializer) return nullptr;
      return function.body->arguments =
                 scope_->add(arena_, name, function.body->has_plain_parameters ? VariableKind::Var : VariableKind::Let);
    default: return nullptr;
  }
  return scope_->add(arena_, name, VariableKind::Hidden);
}

void Parser::close_function_scope(OpenScope open, Function& function) {
  const FunctionHeader& header = function.header;
  auto first = references_.begin() + static_cast<ptrdiff_t>(open.first_reference);
  auto is_dropped = [&](Identifier* reference) {
    Atom* name = reference->name;
    if (name->word == Word::None || passes_through(header, *name)) return false;
    if (name->word == Word::Arguments)
      function.body->arguments_use = std::min(function.body->arguments_use, reference->use);
    return declare_implicitly(function, name) == nullptr;
  };
  references_.erase(std::remove_if(first, references_.end(), is_dropped), references_.end());
  function.header.has_eval = scope_->has_eval;
  close_scope(open);
}

Identifier* Parser::make_identifier(Atom* name, uint32_t position) {
  auto* identifier = make<Identifier>(name->is_private() ? Kind::PrivateName : Kind::Identifier, position);
  identifier->name = name;
  return identifier;
}

Identifier* Parser::refer_to(Atom* name, uint32_t position) {
  return references_.emplace_back(make_identifier(name, position));
}

// The hidden variables of a class or an object literal are bound by the code that parses that, and not by name.
Identifier* Parser::capture(Function& function, Atom* name) {
  bool is_part = function.header.form != Form::Arrow && name->is_hidden();
  Identifier* reference = is_part ? make_identifier(name, function.position) : refer_to(name, function.position);
  reference->is_capture = true;
  function.captures.append(reference);
  return reference;
}

void Parser::bind_home(Function& function, Scope& scope, Variable*& home) {
  for (Identifier& reference : function.captures) {
    if (reference.name->word != Word::HomeObject) continue;
    if (home == nullptr) home = scope.add_unnamed(arena_, reference.name, VariableKind::Hidden);
    bind(reference, *home);
  }
}

void Parser::fail_redeclared(Atom* name, uint32_t position) {
  fail(position, "Identifier '" + std::string(name->text) + "' has already been declared");
}

Variable* Parser::declare(Atom* name, VariableKind kind, uint32_t position) {
  if (kind == VariableKind::Var) return declare_var(name, position);
  if (Variable* known = scope_->find(name)) {
    if (context_.in_parameters) {
      context_.has_duplicate_parameter = true;
    } else if (kind != VariableKind::BlockFunction || known->kind != kind) {
      fail_redeclared(name, position);
    }
    return known;
  }
  Scope* parent = scope_->parent;
  bool follows_parameters = scope_->kind == ScopeKind::Body || (parent != nullptr && parent->kind == ScopeKind::Catch);
  if (follows_parameters && !context_.in_parameters && scope_->kind != ScopeKind::Function && parent->find(name)) {
    fail_redeclared(name, position);
  }
  return scope_->add(arena_, name, kind);
}

Variable* Parser::declare_var(Atom* name, uint32_t position) {
  for (Scope* scope = scope_;; scope = scope->parent) {
    Variable* known = scope->find(name);
    if (blocks_var(known)) fail_redeclared(name, position);
    if (scope->takes_vars()) return known ? known : scope->add(arena_, name, VariableKind::Var);
    if (known == nullptr) scope->add(arena_, name, VariableKind::PassingVar);
  }
}

void Parser::declare_function(FunctionDeclaration& declaration) {
  const FunctionHeader& header = declaration.function->header;
  VariableKind kind = VariableKind::Function;
  if (!scope_->takes_vars()) {
    if (!context_.is_strict && !header.is_resumable()) kind = VariableKind::BlockFunction;
  } else if (context_.function->header.form != Form::Module) {
    kind = VariableKind::Var;
  }
  declaration.variable = declare(header.name ? header.name : atoms_[Word::DefaultExport], kind, declaration.position);
  declaration.variable->is_assigned = true;
  if (kind == VariableKind::BlockFunction) context_.block_functions.push_back(&declaration);
  (scope_->last_function ? scope_->last_function->next_in_scope : scope_->first_function) = &declaration;
  scope_->last_function = &declaration;
}

// Annex B: a function in a block is also a `var`, wherever that would be no error.
void Parser::hoist_block_functions() {
  for (FunctionDeclaration* declaration : context_.block_functions) {
    Atom* name = declaration->variable->name;
    const FunctionHeader& header = context_.function->header;
    if (name->word == Word::Arguments && header.form != Form::Arrow && !header.is_program()) continue;
    Scope* scope = declaration->variable->scope->parent;
    while (scope != scope_ && !blocks_var(scope->find(name))) scope = scope->parent;
    Variable* known = scope->find(name);
    if (blocks_var(known) || (known != nullptr && known->kind == VariableKind::Parameter)) continue;
    if (scope->kind == ScopeKind::Body && scope->parent->find(name) != nullptr) continue;
    declaration->hoisted = known ? known : scope->add(arena_, name, VariableKind::Var);
    declaration->hoisted->is_only_for_block_function |= known == nullptr;
  }
}

void Parser::note_eval_in_scopes() {
  for (Scope* scope = scope_; scope != nullptr && !scope->has_eval; scope = scope->parent) scope->has_eval = true;
}

void Parser::note_direct_eval(Call& call) {
  call.is_direct_eval = true;
  note_eval_in_scopes();
  for (Word word : {Word::This, Word::NewTarget, Word::Constructor, Word::HomeObject, Word::Fields, Word::InInitializer,
                    Word::Arguments}) {
    Identifier* reference = refer_to(word);
    reference->is_capture = true;
    call.hidden_names.append(reference);
  }
  if (context_.is_strict) return;
  Scope* scope = scope_;
  while (!scope->takes_vars()) scope = scope->parent;
  if (!is_one_of(scope->kind, ScopeKind::SloppyEval, ScopeKind::Global) && scope->dynamic_object == nullptr) {
    scope->dynamic_object = scope->add_unnamed(arena_, atoms_[Word::Temporary], VariableKind::EvalVariables);
  }
}

}  // namespace weft::js::compiler
