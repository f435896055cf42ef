// Steps over TypeScript's types. It builds nothing, and checks only as much as it takes to find where a type ends, or
// to tell that what follows a `<` is none. Each function starts at the first token of what it skips.
#pragma once

#include "vm/js/compiler/lexer.h"
#include "vm/js/compiler/stack_budget.h"

namespace weft::js::compiler {

class TypeSkipper {
 public:
  TypeSkipper(Lexer& lexer, StackBudget& stack) : lexer_(lexer), stack_(stack) {}

  // For TypeScript's own words, which are names to the lexer.
  static bool is_name(const Token& token, std::string_view name) {
    return token.kind == TokenKind::Identifier && token.atom->text == name && !token.has_escape;
  }
  bool at(std::string_view name) const { return is_name(lexer_.token(), name); }
  bool accept(std::string_view name) { return at(name) && (lexer_.advance(), true); }

  void skip_type(bool allows_conditional = true);
  void skip_return_type();      // Which may be a predicate.
  void skip_type_parameters();  // If there are any.
  // In an expression, `>>` and `>=` are operators. In a type, their first character may close the list.
  void skip_type_arguments(bool in_expression = false);
  void skip_brackets();   // Of any kind, with all that is in them.
  void skip_signature();  // Type parameters, parameters without defaults, and a return type.
  void skip_heritage();   // The `extends` and `implements` of a class or an interface that is only a type.
  void skip_name();

 private:
  bool at(TokenKind kind) const { return lexer_.token().kind == kind; }
  bool accept(TokenKind kind) { return at(kind) && (lexer_.advance(), true); }
  bool continues_line() const { return !lexer_.token().follows_newline; }
  void expect(TokenKind kind);
  void fail();
  bool is_too_deep();

  void open_angle();
  void close_angle();
  bool at_function_type();
  void skip_parameters();
  void skip_operand(bool allows_conditional);
  void skip_inferred(bool allows_conditional);
  void skip_primary();
  void skip_reference();
  void skip_tuple();
  void skip_template();

  Lexer& lexer_;
  StackBudget& stack_;
};

}  // namespace weft::js::compiler
