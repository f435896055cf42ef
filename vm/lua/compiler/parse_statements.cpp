#include <fmt/core.h>

#include "vm/lua/compiler/parser.h"

namespace weft::lua {
namespace {

using Kind = Statement::Kind;

constexpr size_t kNumericLoopState = 3;
constexpr size_t kGenericLoopState = 4;

const String* name_of_target(const Expression& target) {
  switch (target.kind) {
    case Expression::Kind::Local:
    case Expression::Kind::Upvalue: return target.as<VariableExpression>().variable->name;
    case Expression::Kind::Field: return target.as<FieldExpression>().name;
    default: return nullptr;
  }
}

}  // namespace

bool Parser::at_block_end() const {
  return at(TokenKind::End) || at(TokenKind::Else) || at(TokenKind::ElseIf) || at(TokenKind::Until) ||
         at(TokenKind::EndOfFile);
}

Block Parser::parse_statements() {
  Block block{};
  while (!at_block_end()) {
    if (accept(TokenKind::Semicolon)) continue;
    if (at(TokenKind::DoubleColon)) {
      parse_labels(block.statements);
      continue;
    }
    int first_line = line();
    block.statements.append(parse_statement());
    block.statements.last->first_line = first_line;
    if (block.statements.last->kind == Kind::Return) break;
  }
  block.end_line = last_line();
  return block;
}

Block Parser::parse_block(bool is_loop) {
  scopes_.enter_block(is_loop);
  Block block = parse_statements();
  scopes_.leave_block();
  return block;
}

Statement* Parser::parse_statement() {
  Nesting nesting(*this);
  switch (lexer_.token().kind) {
    case TokenKind::If: return parse_if();
    case TokenKind::While: return parse_while();
    case TokenKind::Do: return parse_do();
    case TokenKind::For: return parse_for();
    case TokenKind::Repeat: return parse_repeat();
    case TokenKind::Function: return parse_function_statement();
    case TokenKind::Local:
      lexer_.advance();
      return accept(TokenKind::Function) ? parse_local_function() : parse_local();
    case TokenKind::Return: return parse_return();
    case TokenKind::Break:
    case TokenKind::Goto: return parse_jump();
    default: return parse_call_or_assignment();
  }
}

// Takes a whole run of them, since what follows the last decides the scope of all.
void Parser::parse_labels(List<Statement>& statements) {
  Statement* first = nullptr;
  while (at(TokenKind::DoubleColon)) {
    auto* label = make<LabelStatement>(Kind::Label);
    lexer_.advance();
    label->name = expect_own_name();
    expect(TokenKind::DoubleColon);
    while (at(TokenKind::Semicolon)) lexer_.advance();
    statements.append(label);
    if (!first) first = label;
  }
  bool ends_block = at_block_end() && !at(TokenKind::Until);  // The condition of `repeat` still sees the variables.
  for (Statement* label = first; label && !lexer_.failed(); label = label->next) {
    scopes_.add_label(label->as<LabelStatement>(), ends_block);
  }
}

Statement* Parser::parse_if() {
  auto* statement = make<IfStatement>(Kind::If);
  do {
    lexer_.advance();
    auto* clause = tree_.arena.make<IfClause>();
    clause->condition = parse_expression();
    expect(TokenKind::Then);
    used_here(clause->condition);
    clause->body = parse_block();
    statement->clauses.append(clause);
  } while (at(TokenKind::ElseIf));
  if (accept(TokenKind::Else)) {
    statement->clauses.append(tree_.arena.make<IfClause>());
    statement->clauses.last->body = parse_block();
  }
  expect_closing(TokenKind::End, TokenKind::If, statement->line);
  return statement;
}

Statement* Parser::parse_while() {
  auto* loop = make<BlockStatement>(Kind::While);
  lexer_.advance();
  loop->condition = parse_expression();
  expect(TokenKind::Do);
  loop->body = parse_block(/*is_loop=*/true);
  expect_closing(TokenKind::End, TokenKind::While, loop->line);
  return loop;
}

Statement* Parser::parse_do() {
  auto* statement = make<BlockStatement>(Kind::Do);
  lexer_.advance();
  statement->body = parse_block();
  expect_closing(TokenKind::End, TokenKind::Do, statement->line);
  return statement;
}

Statement* Parser::parse_repeat() {
  auto* loop = make<BlockStatement>(Kind::Repeat);
  lexer_.advance();
  scopes_.enter_block(/*is_loop=*/true);
  loop->body = parse_statements();
  expect_closing(TokenKind::Until, TokenKind::Repeat, loop->line);
  loop->condition = parse_expression();
  scopes_.leave_block();
  return loop;
}

void Parser::declare_loop_state(ForStatement& loop, size_t count) {
  String* name = lexer_.intern("(for state)");
  while (loop.state.size < count) loop.state.append(scopes_.declare(name));
}

Statement* Parser::parse_for() {
  auto* loop = make<ForStatement>(Kind::NumericFor);
  int opener_line = loop->line;
  lexer_.advance();
  scopes_.enter_block();
  String* first_name = expect_own_name();
  if (at(TokenKind::Assign)) {
    declare_loop_state(*loop, kNumericLoopState);
    loop->variables.append(scopes_.declare(first_name));
    lexer_.advance();
    loop->values.append(parse_expression());
    expect(TokenKind::Comma);
    loop->values.append(parse_expression());
    loop->values.append(accept(TokenKind::Comma) ? parse_expression() : make_constant(Value::integer(1)));
  } else if (at(TokenKind::Comma) || at(TokenKind::In)) {
    loop->kind = Kind::GenericFor;
    declare_loop_state(*loop, kGenericLoopState);
    loop->state.last->is_closing = true;
    loop->variables.append(scopes_.declare(first_name));
    while (accept(TokenKind::Comma)) loop->variables.append(scopes_.declare(expect_own_name()));
    expect(TokenKind::In);
    loop->line = line();
    loop->values = parse_expressions();
  } else {
    lexer_.fail_near_token("'=' or 'in' expected");
  }
  expect(TokenKind::Do);
  loop->do_line = last_line();
  scopes_.activate(loop->variables);
  loop->body = parse_block(/*is_loop=*/true);
  expect_closing(TokenKind::End, TokenKind::For, opener_line);
  loop->end_line = last_line();
  scopes_.leave_block();
  return loop;
}

Statement* Parser::parse_function_statement() {
  auto* assignment = make<Assignment>(Kind::Assignment);
  lexer_.advance();
  String* part = expect_name();
  std::string name(part->view());
  Expression* target = make_name(part);
  const Variable* named = last_named_;
  FunctionForm form = FunctionForm::Function;
  while (form != FunctionForm::Method && (at(TokenKind::Dot) || at(TokenKind::Colon))) {
    if (at(TokenKind::Colon)) form = FunctionForm::Method;
    lexer_.advance();
    part = expect_name();
    name.append(form == FunctionForm::Method ? ":" : ".").append(part->view());
    target = make_field(target, part);
  }
  ClosureExpression* closure = parse_closure(form, assignment->line);
  closure->function->name = std::move(name);
  last_named_ = named;
  check_target(*target);
  assignment->targets.append(target);
  assignment->values.append(closure);
  return assignment;
}

Statement* Parser::parse_local_function() {
  auto* statement = make<LocalStatement>(Kind::LocalFunction);
  statement->variables.append(scopes_.declare(expect_own_name()));
  scopes_.activate(statement->variables);
  statement->values.append(parse_closure(FunctionForm::Function, line()));
  statement->line = last_line();
  name_closure(*statement->values.first, *statement->variables.first->name);
  return statement;
}

Statement* Parser::parse_local() {
  auto* statement = make<LocalStatement>(Kind::Local);
  List<Variable>& variables = statement->variables;
  size_t closing = 0;
  do {
    variables.append(scopes_.declare(expect_own_name()));
    parse_attribute(*variables.last);
    if (variables.last->is_closing && ++closing > 1) lexer_.fail("multiple to-be-closed variables in local list");
  } while (accept(TokenKind::Comma));

  if (accept(TokenKind::Assign)) {
    statement->values = parse_expressions();
    name_closure(*statement->values.first, *variables.first->name);
  }
  if (variables.size == statement->values.size && variables.last->is_read_only && !variables.last->is_closing) {
    variables.last->constant = statement->values.last->constant();
  }
  scopes_.activate(variables);
  statement->line = last_line();
  return statement;
}

void Parser::parse_attribute(Variable& variable) {
  if (!accept(TokenKind::Less)) return;
  std::string_view attribute = expect_name()->view();
  expect(TokenKind::Greater);
  variable.is_read_only = true;
  variable.is_closing = attribute == "close";
  if (!variable.is_closing && attribute != "const") lexer_.fail(fmt::format("unknown attribute '{}'", attribute));
}

Statement* Parser::parse_return() {
  auto* statement = make<ReturnStatement>(Kind::Return);
  lexer_.advance();
  if (!at_block_end() && !at(TokenKind::Semicolon)) statement->values = parse_expressions();
  statement->line = last_line();
  accept(TokenKind::Semicolon);
  return statement;
}

Statement* Parser::parse_jump() {
  auto* statement = make<GotoStatement>(at(TokenKind::Break) ? Kind::Break : Kind::Goto);
  lexer_.advance();
  if (statement->kind == Kind::Break) {
    scopes_.add_break(statement->line);
  } else {
    statement->line = line();
    scopes_.add_goto(*statement, expect_own_name());
  }
  return statement;
}

Statement* Parser::parse_call_or_assignment() {
  Expression* first = parse_suffixed();
  if (!at(TokenKind::Assign) && !at(TokenKind::Comma)) {
    auto* statement = make<CallStatement>(Kind::Call);
    if (first->kind == Expression::Kind::Call && !first->is_parenthesized) {
      statement->call = &first->as<CallExpression>();
    } else {
      lexer_.fail_near_token("syntax error");
    }
    return statement;
  }

  auto* assignment = make<Assignment>(Kind::Assignment);
  for (Expression* target = first;; target = parse_suffixed()) {
    check_depth(depth_ + assignment->targets.size);
    check_target(*target);
    assignment->targets.append(target);
    if (!accept(TokenKind::Comma)) break;
  }
  expect(TokenKind::Assign);
  assignment->values = parse_expressions();
  assignment->line = last_line();
  if (const String* name = name_of_target(*first)) name_closure(*assignment->values.first, *name);
  return assignment;
}

void Parser::check_target(const Expression& target) {
  if (target.is_parenthesized) return lexer_.fail_near_token("syntax error");
  switch (target.kind) {
    case Expression::Kind::Field:
    case Expression::Kind::Index: return;
    case Expression::Kind::Constant:  // Outside parentheses, only a name can start a statement.
    case Expression::Kind::Local:
    case Expression::Kind::Upvalue:
      if (last_named_ && last_named_->is_read_only) {
        lexer_.fail(fmt::format("attempt to assign to const variable '{}'", last_named_->name->view()));
      }
      return;
    default: return lexer_.fail_near_token("syntax error");
  }
}

}  // namespace weft::lua
