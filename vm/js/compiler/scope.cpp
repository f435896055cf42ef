#include "vm/js/compiler/scope.h"

#include <utility>

namespace weft::js::compiler {
namespace {

Variable*& bucket_for(std::span<Variable*> buckets, const Atom* name) {
  for (size_t position = name->hash;; position++) {
    Variable*& bucket = buckets[position & (buckets.size() - 1)];
    if (bucket == nullptr || bucket->name == name) return bucket;
  }
}

}  // namespace

Variable* Scope::find(const Atom* name) const { return buckets.empty() ? nullptr : bucket_for(buckets, name); }

Variable* Scope::add(SyntaxArena& arena, Atom* name, VariableKind variable_kind) {
  if (++bucket_load * 2 > buckets.size()) {
    for (Variable* known : std::exchange(buckets, arena.make_array<Variable*>(std::max(8UL, buckets.size() * 4)))) {
      if (known) bucket_for(buckets, known->name) = known;
    }
  }
  return bucket_for(buckets, name) = add_unnamed(arena, name, variable_kind);
}

Variable* Scope::add_unnamed(SyntaxArena& arena, Atom* label, VariableKind variable_kind) {
  auto* variable = arena.make<Variable>(label, variable_kind, this);
  if (variable_kind != VariableKind::PassingVar) variables.append(variable);
  return variable;
}

void Scope::keep_variables_in(Box* home) {
  if (home == nullptr) return;
  keeper_home = home;
  for (Variable& variable : variables)
    variable.is_captured |= !variable.name->is_hidden() && variable.kind != VariableKind::Parameter;
}

}  // namespace weft::js::compiler
