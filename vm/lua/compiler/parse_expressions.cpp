#include "vm/lua/compiler/parser.h"
#include "vm/lua/semantics.h"

namespace weft::lua {
namespace {

using Kind = Expression::Kind;

constexpr int kUnaryPrecedence = 11;

// 0 for a token that is no binary operator.
constexpr int precedence(TokenKind symbol) {
  using enum TokenKind;
  switch (symbol) {
    case Or: return 1;
    case And: return 2;
    case Equal:
    case NotEqual:
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual: return 3;
    case Bar: return 4;
    case Tilde: return 5;
    case Ampersand: return 6;
    case ShiftLeft:
    case ShiftRight: return 7;
    case Concat: return 8;
    case Plus:
    case Minus: return 9;
    case Star:
    case Slash:
    case DoubleSlash:
    case Percent: return 10;
    case Caret: return kUnaryPrecedence + 1;
    default: return 0;
  }
}

constexpr bool associates_right(TokenKind symbol) { return symbol == TokenKind::Concat || symbol == TokenKind::Caret; }

std::optional<Relation> relation_of(TokenKind symbol) {
  switch (symbol) {
    case TokenKind::Equal: return Relation::Equal;
    case TokenKind::NotEqual: return Relation::NotEqual;
    case TokenKind::Less: return Relation::Less;
    case TokenKind::LessEqual: return Relation::LessEqual;
    case TokenKind::Greater: return Relation::Greater;
    case TokenKind::GreaterEqual: return Relation::GreaterEqual;
    default: return std::nullopt;
  }
}

Metamethod operation_of(TokenKind symbol) {
  switch (symbol) {
    case TokenKind::Plus: return Metamethod::Add;
    case TokenKind::Minus: return Metamethod::Subtract;
    case TokenKind::Star: return Metamethod::Multiply;
    case TokenKind::Percent: return Metamethod::Modulo;
    case TokenKind::Caret: return Metamethod::Power;
    case TokenKind::Slash: return Metamethod::Divide;
    case TokenKind::DoubleSlash: return Metamethod::FloorDivide;
    case TokenKind::Ampersand: return Metamethod::And;
    case TokenKind::Bar: return Metamethod::Or;
    case TokenKind::Tilde: return Metamethod::Xor;
    case TokenKind::ShiftLeft: return Metamethod::ShiftLeft;
    case TokenKind::ShiftRight: return Metamethod::ShiftRight;
    default: __builtin_unreachable();
  }
}

std::optional<Value> fold(Metamethod operation, const Expression& left, const Expression& right) {
  std::optional<Value> first = left.constant();
  std::optional<Value> second = right.constant();
  if (!first || !second || !first->is_number() || !second->is_number()) return std::nullopt;
  Value result = raw_arithmetic(operation, *first, *second);
  return result.is_absent() ? std::nullopt : std::optional(result);
}

}  // namespace

Expression* Parser::used_here(Expression* expression) const {
  expression->use = lexer_.consumed();
  if (expression->kind == Kind::And || expression->kind == Kind::Or) {
    used_here(expression->as<ListExpression>().operands.last);
  }
  return expression;
}

Expression* Parser::make_constant(Value value) {
  auto* constant = make<ConstantExpression>(Kind::Constant, last_line());
  constant->value = value;
  return constant;
}

Expression* Parser::make_reference(Variable& variable) {
  if (variable.constant) {
    scopes_.use_constant(variable);
    return make_constant(*variable.constant);
  }
  bool is_local = scopes_.is_local(variable);
  auto* reference = make<VariableExpression>(is_local ? Kind::Local : Kind::Upvalue, last_line());
  reference->variable = &variable;
  if (!is_local) reference->capture = scopes_.capture(variable);
  return reference;
}

Expression* Parser::make_name(String* name) {
  if (name->view() == "setmetatable") scopes_.function().names_setmetatable = true;
  Variable* variable = scopes_.find(name);
  last_named_ = variable;
  if (variable) note_own_name();
  if (variable) return make_reference(*variable);
  if (Variable* environment = scopes_.find(environment_name_)) return make_field(make_reference(*environment), name);
  lexer_.fail("a global is used, but the function has no _ENV");  // Only a forged binary chunk can say so.
  return make_constant({});
}

Expression* Parser::make_field(Expression* object, String* name) {
  if (!name->is_interned()) return make_index(object, make_constant(name));
  auto* field = make<FieldExpression>(Kind::Field, last_line());
  field->left = object;
  field->name = name;
  return field;
}

Expression* Parser::make_index(Expression* object, Expression* key) {
  if (std::optional<Value> name = key->constant(); name && name->is_string() && name->as_string()->is_interned()) {
    return make_field(object, name->as_string());
  }
  auto* index = make<IndexExpression>(Kind::Index, last_line());
  index->left = object;
  index->key = key;
  return index;
}

Expression* Parser::make_unary(TokenKind symbol, Expression* operand, int line) {
  auto* unary = make<UnaryExpression>(Kind::Unary, line);
  unary->operand = operand;
  if (symbol == TokenKind::Not) {
    if (std::optional<Value> value = operand->constant()) return make_constant(Value::boolean(!is_true(*value)));
    unary->kind = Kind::Not;
    unary->line = last_line();
  } else if (symbol == TokenKind::Hash) {
    unary->operation = Metamethod::Length;
  } else {
    unary->operation = symbol == TokenKind::Minus ? Metamethod::Negate : Metamethod::Complement;
    if (std::optional<Value> value = fold(unary->operation, *operand, *operand)) return make_constant(*value);
  }
  return unary;
}

Expression* Parser::make_binary(TokenKind symbol, Expression* left, Expression* right, int line) {
  if (symbol == TokenKind::And) return make_list(Kind::And, left, right, line);
  if (symbol == TokenKind::Or) return make_list(Kind::Or, left, right, line);
  if (symbol == TokenKind::Concat) return make_list(Kind::Concat, left, right, line);
  if (std::optional<Relation> relation = relation_of(symbol)) {
    auto* comparison = make<ComparisonExpression>(Kind::Comparison, last_line());
    comparison->relation = *relation;
    comparison->left = left;
    comparison->right = right;
    return comparison;
  }
  Metamethod operation = operation_of(symbol);
  if (std::optional<Value> value = fold(operation, *left, *right)) return make_constant(*value);
  auto* arithmetic = make<ArithmeticExpression>(Kind::Arithmetic, line);
  arithmetic->operation = operation;
  arithmetic->left = left;
  arithmetic->right = right;
  return arithmetic;
}

// A run of concatenations grows at its front, and the others at their back.
Expression* Parser::make_list(Kind kind, Expression* left, Expression* right, int line) {
  if (kind == Kind::Concat && right->kind == kind) {
    List<Expression>& operands = right->as<ListExpression>().operands;
    left->next = operands.first;
    operands.first = left;
    operands.size++;
    return right;
  }
  if (kind != Kind::Concat && left->kind == kind) {
    left->as<ListExpression>().operands.append(right);
    left->use = lexer_.consumed();
    return left;
  }
  auto* list = make<ListExpression>(kind, line);
  list->operands.append(left);
  list->operands.append(right);
  return list;
}

// Takes only operators that bind more tightly than `weakest`.
Expression* Parser::parse_expression(int weakest) {
  Nesting nesting(*this);
  Expression* left = nullptr;
  if (at(TokenKind::Not) || at(TokenKind::Minus) || at(TokenKind::Tilde) || at(TokenKind::Hash)) {
    TokenKind symbol = lexer_.token().kind;
    lexer_.advance();
    int symbol_line = last_line();
    left = make_unary(symbol, parse_expression(kUnaryPrecedence), symbol_line);
  } else {
    left = parse_simple();
  }
  for (;;) {
    TokenKind symbol = lexer_.token().kind;
    int strength = precedence(symbol);
    if (strength <= weakest) return left;
    lexer_.advance();
    int symbol_line = last_line();
    used_here(left);
    Expression* right = parse_expression(associates_right(symbol) ? strength - 1 : strength);
    left = make_binary(symbol, left, right, symbol_line);
  }
}

List<Expression> Parser::parse_expressions() {
  List<Expression> list;
  list.append(parse_expression());
  while (accept(TokenKind::Comma)) {
    used_here(list.last);
    list.append(parse_expression());
  }
  return list;
}

Expression* Parser::parse_simple() {
  Value value;
  switch (lexer_.token().kind) {
    case TokenKind::Nil: break;
    case TokenKind::True:
    case TokenKind::False: value = Value::boolean(at(TokenKind::True)); break;
    case TokenKind::Number:
    case TokenKind::String: value = lexer_.token().value; break;
    case TokenKind::Ellipsis:
      if (!scopes_.function().is_variadic) lexer_.fail_near_token("cannot use '...' outside a vararg function");
      lexer_.advance();
      return make<Expression>(Kind::Varargs, last_line());
    case TokenKind::LeftBrace: return parse_table();
    case TokenKind::Function: lexer_.advance(); return parse_closure(FunctionForm::Function, line());
    default: return parse_suffixed();
  }
  lexer_.advance();
  return make_constant(value);
}

Expression* Parser::parse_primary() {
  if (at(TokenKind::Name)) return make_name(expect_name());
  int opener_line = line();
  if (!accept(TokenKind::LeftParen)) {
    lexer_.fail_near_token("unexpected symbol");
    return make_constant({});
  }
  Expression* inner = parse_expression();
  expect_closing(TokenKind::RightParen, TokenKind::LeftParen, opener_line);
  inner->is_parenthesized = true;
  return used_here(inner);
}

Expression* Parser::parse_suffixed() {
  for (Expression* expression = parse_primary();;) {
    if (accept(TokenKind::Dot)) {
      expression = make_field(expression, expect_name());
    } else if (accept(TokenKind::LeftBracket)) {
      Expression* key = parse_expression();
      expect(TokenKind::RightBracket);
      expression = make_index(expression, key);
    } else if (accept(TokenKind::Colon)) {
      String* method = expect_name();
      expression = parse_call(used_here(expression), method);
    } else if (at(TokenKind::LeftParen) || at(TokenKind::String) || at(TokenKind::LeftBrace)) {
      expression = parse_call(expression, nullptr);
    } else {
      return expression;
    }
  }
}

Expression* Parser::parse_call(Expression* callee, String* method) {
  auto* call = make<CallExpression>(Kind::Call, line());
  call->left = callee;
  call->method = method;
  if (accept(TokenKind::LeftParen)) {
    if (!at(TokenKind::RightParen)) call->arguments = parse_expressions();
    expect_closing(TokenKind::RightParen, TokenKind::LeftParen, call->line);
    if (call->arguments.last) used_here(call->arguments.last);
  } else if (at(TokenKind::String) || at(TokenKind::LeftBrace)) {
    call->arguments.append(parse_simple());
  } else {
    lexer_.fail_near_token("function arguments expected");
  }
  if (Expression* last = call->arguments.last; last && last == call->arguments.first && last->kind == Kind::Table)
    last->as<TableExpression>().is_only_argument = true;
  return used_here(call);
}

Expression* Parser::parse_table() {
  auto* table = make<TableExpression>(Kind::Table, last_line());
  int opener_line = line();
  lexer_.advance();
  while (!at(TokenKind::RightBrace)) {
    TableEntry* entry = parse_table_entry();
    table->entries.append(entry);
    if (!accept(TokenKind::Comma) && !accept(TokenKind::Semicolon)) break;
    if (!entry->key) used_here(entry->value);
  }
  expect_closing(TokenKind::RightBrace, TokenKind::LeftBrace, opener_line);
  if (TableEntry* last = table->entries.last; last && !last->key) used_here(last->value);
  table->end_line = last_line();
  return used_here(table);
}

TableEntry* Parser::parse_table_entry() {
  auto* entry = tree_.arena.make<TableEntry>();
  String* name = nullptr;
  if (at(TokenKind::Name) && lexer_.peek() == TokenKind::Assign) {
    name = expect_name();
    entry->key = make_constant(name);
  } else if (accept(TokenKind::LeftBracket)) {
    entry->key = parse_expression();
    expect(TokenKind::RightBracket);
    if (std::optional<Value> key = entry->key->constant(); key && key->is_string()) name = key->as_string();
  }
  if (entry->key) expect(TokenKind::Assign);
  entry->value = parse_expression();
  if (name) name_closure(*entry->value, *name);
  return entry;
}

}  // namespace weft::lua
