// Recursive descent over the grammar of the Lua 5.4 manual, section 9. If the lexer has failed, the tree means nothing.
#pragma once

#include "vm/lua/compiler/scopes.h"

namespace weft::lua {

class Parser {
 public:
  Parser(Lexer& lexer, SyntaxTree& tree, const gc::Heap* heap);  // The tree must fit in the heap, unless that is null.

  const FunctionSyntax& parse(const CompilationUnit& unit, bool keeps_scopes = false);

 private:
  // Counts one level of recursion.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : parser_(parser) {
      parser.check_depth(++parser.depth_);
      if (parser.tree_.arena.size_in_bytes() > parser.checked_bytes_) parser.check_memory();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { parser_.depth_--; }

   private:
    Parser& parser_;
  };

  // parser.cpp
  bool at(TokenKind kind) const { return lexer_.token().kind == kind; }
  int line() const { return lexer_.token().end.line; }
  int last_line() const { return lexer_.consumed().line; }
  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    lexer_.advance();
    return true;
  }
  void expect(TokenKind kind);
  void expect_closing(TokenKind closer, TokenKind opener, int opener_line);
  String* expect_name();
  String* expect_own_name();  // Of a variable or a label.
  void note_own_name();
  void check_depth(size_t depth);
  void check_memory();
  void parse_function_body(FunctionSyntax& function, int opener_line);
  ClosureExpression* parse_closure(FunctionForm form, int first_line);
  static void name_closure(Expression& value, const String& name);

  // parse_expressions.cpp
  template <class Derived>
  Derived* make(Expression::Kind kind, int line) {
    auto* node = tree_.arena.make<Derived>();
    node->kind = kind;
    node->line = line;
    node->use = lexer_.consumed();
    return node;
  }
  Expression* used_here(Expression* expression) const;
  Expression* make_constant(Value value);
  Expression* make_reference(Variable& variable);
  Expression* make_name(String* name);
  Expression* make_field(Expression* object, String* name);
  Expression* make_index(Expression* object, Expression* key);
  Expression* make_unary(TokenKind symbol, Expression* operand, int line);
  Expression* make_binary(TokenKind symbol, Expression* left, Expression* right, int line);
  Expression* make_list(Expression::Kind kind, Expression* left, Expression* right, int line);
  Expression* parse_expression(int weakest = 0);
  List<Expression> parse_expressions();
  Expression* parse_simple();
  Expression* parse_primary();
  Expression* parse_suffixed();
  Expression* parse_call(Expression* callee, String* method);
  Expression* parse_table();
  TableEntry* parse_table_entry();

  // parse_statements.cpp
  template <class Derived>
  Derived* make(Statement::Kind kind) {
    auto* node = tree_.arena.make<Derived>();
    node->kind = kind;
    node->line = line();
    return node;
  }
  bool at_block_end() const;
  Block parse_statements();
  Block parse_block(bool is_loop = false);
  Statement* parse_statement();
  void parse_labels(List<Statement>& statements);
  Statement* parse_if();
  Statement* parse_while();
  Statement* parse_do();
  Statement* parse_repeat();
  Statement* parse_for();
  void declare_loop_state(ForStatement& loop, size_t count);
  Statement* parse_function_statement();
  Statement* parse_local_function();
  Statement* parse_local();
  void parse_attribute(Variable& variable);
  Statement* parse_return();
  Statement* parse_jump();
  Statement* parse_call_or_assignment();
  void check_target(const Expression& target);

  Lexer& lexer_;
  SyntaxTree& tree_;
  const gc::Heap* heap_;
  size_t checked_bytes_ = 64 << 10;
  Scopes scopes_;
  String* environment_name_;
  const Variable* last_named_ = nullptr;  // What the latest name meant, even if it was folded away.
  size_t depth_ = 0;
};

}  // namespace weft::lua
