// Scopes and their variables. The parser resolves each name when the scope around it closes, so by the time that code
// is generated, it is known which variables an inner function captures: only those live in boxes.
#pragma once

#include "vm/js/compiler/atoms.h"
#include "vm/object/value.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {

struct FunctionDeclaration;
struct Identifier;
struct Scope;

enum class VariableKind : uint8_t {
  Var,  // Also a function at the top of a function or a script.
  Parameter,
  CatchParameter,  // A plain name, which a `var` may repeat.
  Hidden,          // Made by the compiler, and set by the code that enters its scope.
  PrivateMethod,   // Holds a private method's name, as a Hidden variable does for other private members.
  FunctionName,    // Of a function expression, as seen from inside.
  WithObject,
  EvalVariables,  // The object that takes the variables that a sloppy `eval` declares.
  BlockFunction,  // A plain function in a block of sloppy code. It may be declared twice.
  Function,       // Any other function in a block, or one at the top of a module.
  Let,
  Const,
  Import,
  // No variable, but a note that a `var` of this name is hoisted through the scope.
  PassingVar,
};

constexpr bool has_dead_zone(VariableKind kind) {
  return is_one_of(kind, VariableKind::Let, VariableKind::Const, VariableKind::Import, VariableKind::PassingVar);
}

struct Variable {
  bool has_dead_zone() const { return compiler::has_dead_zone(kind); }
  bool is_lexical() const {
    return is_one_of(kind, VariableKind::BlockFunction, VariableKind::Function, VariableKind::Let, VariableKind::Const,
                     VariableKind::Import);
  }
  bool is_dynamic_scope() const { return kind == VariableKind::WithObject || kind == VariableKind::EvalVariables; }
  bool is_constant() const {
    return kind == VariableKind::Const || kind == VariableKind::Import || kind == VariableKind::FunctionName;
  }

  Atom* name;
  VariableKind kind;
  Scope* scope;
  Variable* next = nullptr;
  Variable* home = nullptr;  // For a sloppy eval's `var`: the outer variable or the object that it goes to.
  bool is_captured = false;
  bool is_assigned = false;  // By its own function, after its declaration.
  bool is_only_for_block_function = false;

  // The generator sets these.
  bool is_initialized = false;  // It is surely initialized at the point where code is now being emitted.
  bool is_outer = false;        // `index` is that of a capture, and not a register.
  uint16_t index = 0;
};

enum class ScopeKind : uint8_t {
  Block,
  Switch,  // Its declarations can be jumped over.
  Catch,
  Outer,  // What a function that is compiled alone sees of the scopes around it.
  // These take `var` declarations.
  Function,
  Body,  // Of a function whose parameters are not all plain names.
  // These record their declarations, but references to those stay unresolved.
  SloppyEval,  // Only `var` declarations, which go to the scope around.
  Global,
};

// What `using` and `await using` ask for. A scope needs the greatest that any of its declarations does.
enum class Disposal : uint8_t { None, Sync, Async };

struct Scope {
  // The registers of a scope with more variables are pinned for its function's whole life. To track their liveness
  // would take memory by the square of the function's size.
  static constexpr uint32_t kMaxUnpinnedVariables = 256;

  bool is_large() const { return variables.size > kMaxUnpinnedVariables; }
  bool takes_vars() const {
    return is_one_of(kind, ScopeKind::Function, ScopeKind::Body, ScopeKind::SloppyEval, ScopeKind::Global);
  }

  // Whether the variable is only a note of a declaration that takes effect elsewhere.
  bool exports(const Variable& variable) const {
    return kind == ScopeKind::Global || (kind == ScopeKind::SloppyEval && !variable.is_lexical());
  }

  Variable* find(const Atom* name) const;
  Variable* add(SyntaxArena& arena, Atom* name, VariableKind variable_kind);  // The name must be new to this scope.
  Variable* add_unnamed(SyntaxArena& arena, Atom* label, VariableKind variable_kind);
  // Boxes the variables, for a keeper that is stored in `home`: see top_levels.h. Null does nothing.
  void keep_variables_in(Box* home);  // Call it before generating code.

  ScopeKind kind;
  Scope* parent;
  Scope* next = nullptr;  // The next in FunctionBody::large_scopes.
  bool has_eval = false;  // It, or a scope inside it, has a direct `eval`.
  Disposal disposal = Disposal::None;
  Variable* dynamic_object = nullptr;  // Searched for any name that the scope does not declare.
  Variable* keeper = nullptr;          // See Capture::kKeeperName.
  Identifier* outer_keeper = nullptr;
  Box* keeper_home = nullptr;                     // See top_levels.h.
  List<Variable> variables{};                     // Without the PassingVar notes.
  FunctionDeclaration* first_function = nullptr;  // To create on entry.
  FunctionDeclaration* last_function = nullptr;
  std::span<Variable*> buckets{};  // An open hash table, by name.
  uint32_t bucket_load = 0;
};

}  // namespace weft::js::compiler
