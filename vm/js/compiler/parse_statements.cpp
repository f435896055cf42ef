#include <utility>

#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {

Node* Parser::parse_statement(Place place) {
  if (is_exhausted()) return fail_unexpected();
  uint32_t position = token().begin;
  if (is_typescript_ && skip_type_declaration(position)) return make(Kind::Empty, position);
  switch (token().kind) {
    case T::LeftBrace: return parse_block();
    case T::Semicolon: lexer_.advance(); return make(Kind::Empty, position);
    case T::Debugger:
      lexer_.advance();
      expect_semicolon();
      return make(Kind::Debugger, position);
    case T::Const:
      if (place != Place::List) return fail_unexpected();
      [[fallthrough]];
    case T::Var: return parse_declaration(false);
    case T::Function: return parse_placed_function(place);
    case T::Class: return place == Place::List ? parse_class_declaration() : fail_unexpected();
    case T::If: return parse_if();
    case T::While: return parse_while();
    case T::Do: return parse_do_while();
    case T::For: return parse_for();
    case T::Break:
    case T::Continue: return parse_jump();
    case T::Return: return parse_return();
    case T::Throw: return parse_throw();
    case T::Switch: return parse_switch();
    case T::Try: return parse_try();
    case T::With: return parse_with();
    default: break;
  }
  if (at_async_function()) return place == Place::List ? parse_function_declaration() : fail_unexpected();
  if (place == Place::List && at_using_declaration(false)) return parse_declaration(false);
  if (at_let_declaration()) {
    if (place == Place::List) return parse_declaration(false);
    if (lexer_.peek().kind == T::LeftBracket)
      fail(position, "Lexical declaration cannot appear in a single-statement context");
  }
  return parse_expression_statement(place);
}

// Annex B lets sloppy code put a plain function after a label, or as a branch of `if`.
Node* Parser::parse_placed_function(Place place) {
  if (place == Place::List) return parse_function_declaration();
  if (context_.is_strict || place == Place::Body || lexer_.peek().kind == T::Star) {
    fail(token().begin, "Functions can only be declared at top level or inside a block.");
  }
  if (place == Place::Label) return parse_function_declaration();
  auto* block = make<Block>(Kind::Block, token().begin);
  OpenScope scope = open_scope(ScopeKind::Block);
  block->scope = scope_;
  block->statements.append(parse_function_declaration());
  close_scope(scope);
  return block;
}

bool Parser::at_let_declaration() {
  if (!at(Word::Let)) return false;
  TokenKind next = lexer_.peek().kind;
  return next == T::Identifier || next == T::EscapedKeyword || next == T::LeftBracket || next == T::LeftBrace;
}

bool Parser::at_using_declaration(bool in_for) {
  bool awaits = context_.allows_await && at(Word::Await);
  if (!awaits && !at(Word::Using)) return false;
  Lexer::Mark start = lexer_.mark();
  auto next_is_name = [&] { return lexer_.advance(), at(T::Identifier) && !token().follows_newline; };
  bool is_declaration = (!awaits || (next_is_name() && at(Word::Using))) && next_is_name();
  // `for (using of list)` assigns to a variable of that name.
  if (is_declaration && in_for && !awaits && at(Word::Of)) is_declaration = lexer_.peek().kind == T::Assign;
  lexer_.return_to(start);
  return is_declaration;
}

// Takes the `await`, if there is one.
void Parser::note_disposal(Declaration& declaration) {
  declaration.disposal = accept(Word::Await) ? Disposal::Async : Disposal::Sync;
  const Function& function = *context_.function;
  bool is_script = function.header.form == Form::Script || function.header.form == Form::Eval;
  if (scope_->kind == ScopeKind::Switch || (is_script && scope_ == function.body->scope))
    fail(declaration.position, "A using declaration must be in a block, a function or a module");
  // This changes only a top level: a function that awaits is async already.
  context_.function->header.is_async |= declaration.disposal == Disposal::Async;
  scope_->disposal = std::max(scope_->disposal, declaration.disposal);
}

bool Parser::at_async_function() {
  if (!at(Word::Async)) return false;
  Token next = lexer_.peek();
  return next.kind == T::Function && !next.follows_newline;
}

Node* Parser::parse_expression_statement(Place place) {
  uint32_t position = token().begin;
  Node* expression = parse_expression();
  if (at(T::Colon) && expression->is_bare(Kind::Identifier) && !expression->as<Identifier>().name->is_hidden()) {
    return parse_labelled(expression->as<Identifier>(), place);
  }
  expect_semicolon();
  return make_unary(Kind::Expression, position, expression);
}

Node* Parser::parse_labelled(Identifier& label, Place place) {
  references_.pop_back();
  lexer_.advance();
  std::vector<Label>& labels = context_.labels;
  if (std::ranges::find(labels, label.name, &Label::name) != labels.end()) {
    fail(label.position, "Label '" + std::string(label.name->text) + "' has already been declared");
  }
  labels.push_back({label.name, false, label.position});
  // Labels that stand one after another all name the same statement.
  for (auto known = labels.rbegin(); known != labels.rend() && known->statement == label.position; ++known) {
    known->statement = token().begin;
    known->is_loop = at(T::For) || at(T::While) || at(T::Do);
  }
  auto* node = make<Labelled>(Kind::Labelled, label.position);
  node->label = label.name;
  node->body = parse_statement(place == Place::List || place == Place::Label ? Place::Label : Place::Body);
  labels.pop_back();
  return node;
}

Block* Parser::parse_block() {
  auto* block = make<Block>(Kind::Block, token().begin);
  expect(T::LeftBrace);
  OpenScope scope = open_scope(ScopeKind::Block);
  block->scope = scope_;
  while (until(T::RightBrace)) block->statements.append(parse_statement(Place::List));
  close_scope(scope);
  return block;
}

Declaration* Parser::parse_declaration(bool in_for) {
  auto* declaration = make<Declaration>(Kind::Declaration, token().begin);
  VariableKind kind = at(T::Var) ? VariableKind::Var : at(Word::Let) ? VariableKind::Let : VariableKind::Const;
  if (kind == VariableKind::Const && !at(T::Const)) note_disposal(*declaration);
  declaration->is_var = kind == VariableKind::Var;
  lexer_.advance();
  do {
    Node* target = declaration->disposal == Disposal::None ? parse_binding(kind) : parse_binding_name(kind);
    if (is_typescript_) skip_annotation(T::Not);
    Node* value = accept(T::Assign) ? parse_assignment() : nullptr;
    declaration->declarators.append(make_binary(Kind::Assign, target->position, target, value));
  } while (accept(T::Comma));
  if (!in_for || at(T::Semicolon)) check_initializers(*declaration, kind == VariableKind::Const);
  if (!in_for) expect_semicolon();
  return declaration;
}

void Parser::check_initializers(const Declaration& declaration, bool is_const) {
  for (Binary& declarator : declaration.declarators) {
    if (declarator.right != nullptr) continue;
    if (declarator.left->is_pattern()) fail(declarator.position, "Missing initializer in destructuring declaration");
    if (declaration.disposal != Disposal::None) fail(declarator.position, "Missing initializer in using declaration");
    if (is_const) fail(declarator.position, "Missing initializer in const declaration");
  }
}

// Parses `if (...)` or the like, from the keyword to the closing parenthesis.
Node* Parser::parse_condition() {
  lexer_.advance();
  expect(T::LeftParen);
  Node* condition = parse_expression();
  expect(T::RightParen);
  return condition;
}

Node* Parser::parse_if() {
  auto* node = make<Conditional>(Kind::If, token().begin);
  node->test = parse_condition();
  node->consequent = parse_statement(Place::IfBody);
  if (accept(T::Else)) node->alternative = parse_statement(Place::IfBody);
  return node;
}

Node* Parser::parse_loop_body() {
  bool was_in_loop = std::exchange(context_.in_loop, true);
  Node* body = parse_statement(Place::Body);
  context_.in_loop = was_in_loop;
  return body;
}

Node* Parser::parse_while() {
  auto* loop = make<For>(Kind::For, token().begin);
  loop->test = parse_condition();
  loop->body = parse_loop_body();
  return loop;
}

Node* Parser::parse_do_while() {
  auto* loop = make<For>(Kind::DoWhile, token().begin);
  lexer_.advance();
  loop->body = parse_loop_body();
  loop->test = at(T::While) ? parse_condition() : fail_unexpected();
  accept(T::Semicolon);
  return loop;
}

Node* Parser::parse_for() {
  auto* each = make<ForEach>(Kind::ForOf, token().begin);
  lexer_.advance();
  each->is_async = context_.allows_await && accept(Word::Await);
  context_.function->header.is_async |= each->is_async;
  expect(T::LeftParen);
  OpenScope scope = open_scope(ScopeKind::Block);
  each->scope = scope_;

  bool forbids_of = at(Word::Let) || (at(Word::Async) && !each->is_async && is_word(lexer_.peek(), Word::Of));
  allows_in_ = false;
  Node* start = nullptr;
  if (at(T::Var) || at(T::Const) || at_let_declaration() || at_using_declaration(true)) {
    start = each->declaration = parse_declaration(true);
  } else if (!at(T::Semicolon)) {
    start = parse_expression(Cover::Yes);
    if (forbids_of && at(Word::Of)) fail_unexpected();
  }
  allows_in_ = true;
  each->target = start;

  if (each->is_async && !at(Word::Of)) fail_unexpected();
  Node* loop = at(T::In) || at(Word::Of) ? parse_for_each(*each) : parse_for_rest(each->position, start);
  close_scope(scope);
  return loop;
}

Node* Parser::parse_for_each(ForEach& loop) {
  if (at(T::In)) loop.kind = Kind::ForIn;
  if (Declaration* declaration = loop.declaration) {
    Binary& first = *declaration->declarators.first;
    loop.target = first.left;
    bool allows_value = loop.is(Kind::ForIn) && declaration->is_var && !context_.is_strict && !first.left->is_pattern();
    if (loop.is(Kind::ForIn) && declaration->disposal != Disposal::None)
      fail(first.position, "Invalid 'using' in for-in loop");
    if (first.next) fail(first.position, "Invalid left-hand side in for-loop: Must have a single binding.");
    if (first.right && !allows_value)
      fail(first.position, "for-loop variable declaration may not have an initializer.");
  } else if (loop.target->is_pattern()) {
    cover_error_ = 0;
    convert_to_pattern(*loop.target);
  } else {
    check_simple_target(*loop.target, true, "Invalid left-hand side in for-loop");
  }
  lexer_.advance();
  loop.subject = loop.is(Kind::ForIn) ? parse_expression() : parse_assignment();
  expect(T::RightParen);
  loop.body = parse_loop_body();
  return &loop;
}

Node* Parser::parse_for_rest(uint32_t position, Node* start) {
  if (start && start->is_pattern() && cover_error_ > position) fail_not_a_pattern(cover_error_);
  auto* loop = make<For>(Kind::For, position);
  loop->scope = scope_;
  loop->start = start;
  expect(T::Semicolon);
  if (!at(T::Semicolon)) loop->test = parse_expression();
  expect(T::Semicolon);
  if (!at(T::RightParen)) loop->update = parse_expression();
  expect(T::RightParen);
  loop->body = parse_loop_body();
  return loop;
}

Node* Parser::parse_jump() {
  bool is_break = at(T::Break);
  auto* node = make<Labelled>(is_break ? Kind::Break : Kind::Continue, token().begin);
  lexer_.advance();
  bool has_target = context_.in_loop || (is_break && context_.in_switch);
  if (at(T::Identifier) && !token().follows_newline) {
    node->label = parse_name();
    auto label = std::ranges::find(context_.labels, node->label, &Label::name);
    if (label == context_.labels.end())
      fail(node->position, "Undefined label '" + std::string(node->label->text) + "'");
    has_target = label != context_.labels.end() && (is_break || label->is_loop);
  }
  if (!has_target) {
    fail(node->position,
         is_break ? "Illegal break statement" : "Illegal continue statement: no surrounding iteration statement");
  }
  expect_semicolon();
  return node;
}

Node* Parser::parse_return() {
  Unary* node = make_unary(Kind::Return, token().begin, nullptr);
  if (!context_.allows_return) fail(node->position, "Illegal return statement");
  lexer_.advance();
  if (!at(T::Semicolon) && !at(T::RightBrace) && !at(T::End) && !token().follows_newline) {
    node->operand = parse_expression();
  }
  expect_semicolon();
  return node;
}

Node* Parser::parse_throw() {
  uint32_t position = token().begin;
  lexer_.advance();
  if (token().follows_newline) fail(position, "Illegal newline after throw");
  Node* node = make_unary(Kind::Throw, position, parse_expression());
  expect_semicolon();
  return node;
}

Node* Parser::parse_switch() {
  auto* node = make<Switch>(Kind::Switch, token().begin);
  node->subject = parse_condition();
  expect(T::LeftBrace);
  OpenScope scope = open_scope(ScopeKind::Switch);
  node->scope = scope_;
  bool was_in_switch = std::exchange(context_.in_switch, true);
  bool has_default = false;
  while (until(T::RightBrace)) {
    auto* clause = make<Case>(Kind::Case, token().begin);
    node->cases.append(clause);
    if (accept(T::Default)) {
      if (std::exchange(has_default, true)) fail(clause->position, "More than one default clause in switch statement");
    } else {
      expect(T::Case);
      clause->test = parse_expression();
    }
    expect(T::Colon);
    while (!at(T::Case) && !at(T::Default) && !at(T::RightBrace) && !at(T::End)) {
      clause->statements.append(parse_statement(Place::List));
    }
  }
  context_.in_switch = was_in_switch;
  close_scope(scope);
  return node;
}

Node* Parser::parse_try() {
  auto* node = make<Try>(Kind::Try, token().begin);
  lexer_.advance();
  node->body = parse_block();
  if (accept(T::Catch)) {
    OpenScope scope = open_scope(ScopeKind::Catch);
    node->catch_scope = scope_;
    if (accept(T::LeftParen)) {
      node->parameter = parse_binding(at(T::Identifier) ? VariableKind::CatchParameter : VariableKind::Let);
      if (is_typescript_) skip_annotation();
      expect(T::RightParen);
    }
    node->handler = parse_block();
    close_scope(scope);
  }
  if (accept(T::Finally)) node->finalizer = parse_block();
  if (!node->handler && !node->finalizer) fail(token().begin, "Missing catch or finally after try");
  return node;
}

Node* Parser::parse_with() {
  auto* node = make<With>(Kind::With, token().begin);
  if (context_.is_strict) fail(node->position, "Strict mode code may not include a with statement");
  node->object = parse_condition();
  OpenScope scope = open_scope(ScopeKind::Block);
  node->scope = scope_;
  scope_->dynamic_object = scope_->add_unnamed(arena_, atoms_[Word::Temporary], VariableKind::WithObject);
  scope_->dynamic_object->is_captured = true;
  node->body = parse_statement(Place::Body);
  close_scope(scope);
  return node;
}

}  // namespace weft::js::compiler
