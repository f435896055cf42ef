// #sec-globaldeclarationinstantiation and #sec-evaldeclarationinstantiation
#include "vm/js/compiler/hoisting.h"

#include <unordered_set>

#include "vm/js/execution/globals.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"

namespace weft::js::compiler {
namespace {

Thrown throw_redeclared(Thread& thread, const Variable& variable) {
  return throw_syntax_error(thread, "Identifier '" + std::string(variable.name->text) + "' has already been declared");
}

// A `var` that only Annex B adds, for a function in a block, is dropped where it would be an error.
bool drop_if_optional(Variable& variable) {
  if (variable.is_only_for_block_function) variable.kind = VariableKind::PassingVar;
  return variable.is_only_for_block_function;
}

// Gives the variable its home in the calling function, if there is one. False if a lexical declaration is in the way.
bool find_home(Variable& variable) {
  for (Scope* scope = variable.scope->parent; scope != nullptr; scope = scope->parent) {
    for (Variable& outer : scope->variables) {
      bool is_namesake = outer.name == variable.name && outer.kind != VariableKind::CatchParameter;
      if (is_namesake && outer.is_lexical()) return false;
      if (!is_namesake && outer.kind != VariableKind::EvalVariables) continue;
      variable.home = &outer;
      return true;
    }
  }
  return true;
}

class GlobalDeclarations {
 public:
  GlobalDeclarations(Thread& thread, Scope& scope)
      : thread_(thread), global_(*Realm::of(thread).global_variables), is_script_(scope.kind == ScopeKind::Global) {
    for (FunctionDeclaration* node = scope.first_function; node; node = node->next_in_scope)
      functions_.insert(node->variable);
  }

  Result<void> check_name(Variable& variable) {
    PropertyKey key = key_of(variable);
    bool is_restricted = variable.is_lexical() && (global_.find_own(key).attributes & kPermanent);
    if (!is_restricted && !Globals::of(thread_).find(key.name())) return {};
    return drop_if_optional(variable) ? Result<void>() : throw_redeclared(thread_, variable);
  }

  Result<void> check_property(Variable& variable) {
    if (variable.kind != VariableKind::Var) return {};
    StoredProperty known = global_.find_own(key_of(variable));
    bool is_replaceable = !(known.attributes & kPermanent) || known.attributes == kPermanent;
    if (known ? is_replaceable || !functions_.contains(&variable) : !global_.shape->has(Shape::kNotExtensible))
      return {};
    if (drop_if_optional(variable)) return {};
    return throw_type_error(thread_, "Cannot declare the global '" + std::string(variable.name->text) + "'");
  }

  void declare(Variable& variable) {
    PropertyKey key = key_of(variable);
    if (variable.is_lexical()) return Globals::of(thread_).declare(thread_, key.name(), variable.is_constant());
    if (variable.kind != VariableKind::Var) return;
    StoredProperty known = global_.find_own(key);
    if (known && (!functions_.contains(&variable) || (known.attributes & kPermanent))) return;
    global_.put_own(thread_, key, Value::undefined(), is_script_ ? kPermanent : kPlain);
  }

 private:
  PropertyKey key_of(const Variable& variable) { return PropertyKey::from_utf8(thread_, variable.name->text); }

  Thread& thread_;
  js::Object& global_;
  bool is_script_;
  std::unordered_set<const Variable*> functions_;
};

}  // namespace

Result<void> hoist_declarations(Thread& thread, Function& program) {
  Scope& scope = *program.body->scope;
  std::vector<Variable*> globals;
  for (Variable& variable : scope.variables) {
    if (!scope.exports(variable)) continue;
    if (!find_home(variable) && !drop_if_optional(variable)) return throw_redeclared(thread, variable);
    if (variable.home == nullptr && variable.kind != VariableKind::PassingVar) globals.push_back(&variable);
  }
  GlobalDeclarations declarations(thread, scope);
  for (Variable* variable : globals) TRY(declarations.check_name(*variable));
  for (Variable* variable : globals) TRY(declarations.check_property(*variable));
  for (Variable* variable : globals) declarations.declare(*variable);
  return {};
}

}  // namespace weft::js::compiler
