#include "vm/lua/compiler/parser.h"

#include <fmt/core.h>

namespace weft::lua {
namespace {

constexpr size_t kMaxDepth = 200;

}  // namespace

Parser::Parser(Lexer& lexer, SyntaxTree& tree, const gc::Heap* heap)
    : lexer_(lexer), tree_(tree), heap_(heap), scopes_(lexer, tree.arena), environment_name_(lexer.intern("_ENV")) {}

const FunctionSyntax& Parser::parse(const CompilationUnit& unit, bool keeps_scopes) {
  scopes_.keeps_all = keeps_scopes;
  FunctionSyntax& function = tree_.functions.emplace_back();
  function.name = unit.name;
  function.form = unit.form;
  function.first_line = unit.first_line;
  scopes_.surround(function, unit);

  if (unit.form == FunctionForm::Chunk) {
    function.is_variadic = true;
    function.text_begin = lexer_.consumed();
    function.text_end = static_cast<uint32_t>(unit.source->text.size());
    scopes_.enter_function(function);
    function.body = parse_statements();
    expect(TokenKind::EndOfFile);
    scopes_.leave_function();
  } else {
    parse_function_body(function, unit.first_line);
    expect(TokenKind::EndOfFile);
  }
  return function;
}

void Parser::expect(TokenKind kind) {
  if (!accept(kind)) lexer_.fail_near_token(describe(kind) + " expected");
}

void Parser::expect_closing(TokenKind closer, TokenKind opener, int opener_line) {
  if (at(closer) || opener_line == line()) return expect(closer);
  lexer_.fail_near_token(
      fmt::format("{} expected (to close {} at line {})", describe(closer), describe(opener), opener_line));
}

String* Parser::expect_name() {
  String* name = at(TokenKind::Name) ? lexer_.token().value.as_string() : environment_name_;
  expect(TokenKind::Name);
  return name;
}

String* Parser::expect_own_name() {
  String* name = expect_name();
  note_own_name();
  return name;
}

void Parser::note_own_name() {
  if (tree_.own_names) tree_.own_names->push_back(lexer_.consumed().offset);
}

void Parser::check_memory() {
  checked_bytes_ = tree_.arena.size_in_bytes();
  size_t bytes = checked_bytes_ + tree_.functions.size() * (sizeof(FunctionSyntax) + sizeof(Code));
  if (heap_ != nullptr && !heap_->could_fit(bytes)) lexer_.fail("not enough memory");
}

void Parser::check_depth(size_t depth) {
  if (depth > kMaxDepth) lexer_.fail_near_token("C stack overflow (chunk has too many syntax levels)");
}

void Parser::parse_function_body(FunctionSyntax& function, int opener_line) {
  function.text_begin = {lexer_.token().begin, line()};
  scopes_.enter_function(function);
  expect(TokenKind::LeftParen);
  if (function.form == FunctionForm::Method) function.parameters.append(scopes_.declare(lexer_.intern("self")));
  if (!at(TokenKind::RightParen)) {
    do {
      if (at(TokenKind::Name)) {
        function.parameters.append(scopes_.declare(expect_own_name()));
      } else if (accept(TokenKind::Ellipsis)) {
        function.is_variadic = true;
      } else {
        lexer_.fail_near_token("<name> or '...' expected");
      }
    } while (!function.is_variadic && accept(TokenKind::Comma));
  }
  scopes_.activate(function.parameters);
  expect(TokenKind::RightParen);

  function.body = parse_block();
  function.last_line = function.body.end_line = line();
  expect_closing(TokenKind::End, TokenKind::Function, opener_line);
  function.text_end = lexer_.consumed().offset;
  scopes_.leave_function();
}

ClosureExpression* Parser::parse_closure(FunctionForm form, int first_line) {
  FunctionSyntax& function = tree_.functions.emplace_back();
  function.form = form;
  function.first_line = first_line;
  parse_function_body(function, first_line);
  auto* closure = make<ClosureExpression>(Expression::Kind::Closure, last_line());
  closure->function = &function;
  return closure;
}

// A function literal is known by what it is first assigned to.
void Parser::name_closure(Expression& value, const String& name) {
  if (value.kind == Expression::Kind::Closure) value.as<ClosureExpression>().function->name = name.view();
}

}  // namespace weft::lua
