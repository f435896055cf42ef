// What each name and label means at the parser's position.
#pragma once

#include "vm/lua/compiler/syntax.h"

namespace weft::lua {

class Scopes {
 public:
  Scopes(Lexer& lexer, SyntaxArena& arena);

  // Declares what surrounds the outermost function, and makes the variables its upvalues.
  void surround(FunctionSyntax& function, const CompilationUnit& unit);

  void enter_function(FunctionSyntax& function);
  void leave_function();
  FunctionSyntax& function() const { return *functions_.back().syntax; }

  void enter_block(bool is_loop = false);
  void leave_block();

  // A variable counts against the limit at once, but is found only when it has been activated.
  Variable* declare(String* name);
  void activate(const List<Variable>& variables);

  Variable* find(const String* name) const;  // Null for a global.
  bool is_local(const Variable& variable) const { return variable.depth == functions_.size(); }
  uint16_t capture(Variable& variable) { return capture(variable, functions_.size()); }
  void use_constant(const Variable& variable);

  void add_break(int line);
  void add_goto(GotoStatement& statement, String* name);
  // A label that nothing follows in its block is outside the scope of that block's variables.
  void add_label(LabelStatement& label, bool ends_block);

  bool keeps_all = false;  // Every variable that a function can see gets a box: see Capture::kKeeperName.

 private:
  struct Binding {
    const String* name;  // Null until it is activated.
    Variable* variable;
  };
  struct PendingJump {
    String* name;  // Null for a `break` that has no loop.
    GotoStatement* statement;
    int line;
    size_t bindings;
  };
  struct OpenBlock {
    size_t bindings, labels, jumps;
    bool in_loop;
  };
  struct OpenFunction {
    FunctionSyntax* syntax;
    OpenBlock start;
  };

  Variable* bind(String* name);
  uint16_t capture(Variable& variable, size_t depth);
  LabelStatement* find_label(const String* name) const;
  void check_limit(const FunctionSyntax& function, size_t count, size_t limit, std::string_view what);

  Lexer& lexer_;
  SyntaxArena& arena_;
  std::vector<Binding> bindings_;
  std::vector<LabelStatement*> labels_;
  std::vector<PendingJump> jumps_;
  std::vector<OpenBlock> blocks_;
  std::vector<OpenFunction> functions_;
};

}  // namespace weft::lua
