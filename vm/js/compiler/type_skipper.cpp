#include "vm/js/compiler/type_skipper.h"

namespace weft::js::compiler {
namespace {

using enum TokenKind;

bool opens_brackets(TokenKind kind) { return is_one_of(kind, LeftParen, LeftBracket, LeftBrace); }

bool starts_type(const Token& token) {
  return opens_brackets(token.kind) || is_one_of(token.kind, Identifier, String, Number, BigInt, Template, Minus, This,
                                                 Typeof, Void, Null, True, False, Import, New);
}

}  // namespace

void TypeSkipper::fail() {
  lexer_.fail(lexer_.token().begin, at(End) ? "Unexpected end of input" : "Unexpected token in a type");
}

void TypeSkipper::expect(TokenKind kind) {
  if (!accept(kind)) fail();
}

bool TypeSkipper::is_too_deep() {
  if (stack_.is_spent())
    lexer_.fail(lexer_.token().begin, "Maximum call stack size exceeded", CompileError::kTooComplex);
  return lexer_.error().has_value();
}

void TypeSkipper::skip_name() { is_identifier_name(lexer_.token().kind) ? lexer_.advance() : fail(); }

void TypeSkipper::open_angle() { at(Less) || at(ShiftLeft) ? lexer_.take_first_character() : fail(); }

void TypeSkipper::close_angle() {
  bool closes = is_one_of(lexer_.token().kind, Greater, GreaterEqual, ShiftRight, ShiftRightAssign, ShiftRightUnsigned,
                          ShiftRightUnsignedAssign);
  closes ? lexer_.take_first_character() : fail();
}

void TypeSkipper::skip_brackets() {
  if (!opens_brackets(lexer_.token().kind) || is_too_deep()) return fail();
  TokenKind close = at(LeftParen) ? RightParen : at(LeftBracket) ? RightBracket : RightBrace;
  for (lexer_.advance(); !accept(close);) {
    if (is_one_of(lexer_.token().kind, End, RightParen, RightBracket, RightBrace)) return fail();
    if (at(Template)) {
      skip_template();
    } else {
      opens_brackets(lexer_.token().kind) ? skip_brackets() : lexer_.advance();
    }
  }
}

void TypeSkipper::skip_template() {
  while (at(Template) && !lexer_.token().is_template_tail) {
    lexer_.advance();
    skip_type();
    at(RightBrace) ? lexer_.rescan_as_template() : fail();
  }
  lexer_.advance();
}

void TypeSkipper::skip_type_parameters() {
  if (!accept(Less)) return;
  do {
    if (at(Greater)) break;
    while ((at(Const) || at(In) || at("out")) && lexer_.peek().kind == Identifier) lexer_.advance();
    expect(Identifier);
    if (accept(Extends)) skip_type();
    if (accept(Assign)) skip_type();
  } while (accept(Comma));
  close_angle();
}

void TypeSkipper::skip_type_arguments(bool in_expression) {
  open_angle();
  do skip_type();
  while (accept(Comma) && !at(Greater));
  in_expression ? expect(Greater) : close_angle();
}

void TypeSkipper::skip_parameters() {
  expect(LeftParen);
  while (!accept(RightParen) && !lexer_.error()) {
    accept(Ellipsis);
    at(LeftBracket) || at(LeftBrace) ? skip_brackets() : skip_name();
    accept(Question);
    if (accept(Colon)) skip_type();
    if (!at(RightParen)) expect(Comma);
  }
}

void TypeSkipper::skip_signature() {
  skip_type_parameters();
  skip_parameters();
  if (accept(Colon)) skip_return_type();
}

void TypeSkipper::skip_heritage() {
  while (accept(Extends) || accept("implements")) {
    do skip_reference();
    while (accept(Comma));
  }
}

void TypeSkipper::skip_return_type() {
  auto is_subject = [](const Token& token) { return token.kind == Identifier || token.kind == This; };
  if (is_subject(lexer_.token())) {
    Token next = lexer_.peek();
    if (!next.follows_newline && is_name(next, "is")) {
      lexer_.advance();
      lexer_.advance();
    } else if (!next.follows_newline && at("asserts") && is_subject(next)) {
      lexer_.advance();
      lexer_.advance();
      if (!continues_line() || !accept("is")) return;
    }
  }
  skip_type();
}

// Whether a function type begins here, and not a type in parentheses. Only parameters can be empty, begin with dots, or
// have one of the tokens below after their first name or pattern.
bool TypeSkipper::at_function_type() {
  if (at(Less) || at(New) || (at("abstract") && lexer_.peek().kind == New)) return true;
  if (!at(LeftParen)) return false;
  Lexer::Mark start = lexer_.mark();
  lexer_.advance();
  bool has_parameters = at(RightParen) || at(Ellipsis);
  if (!has_parameters) {
    at(LeftBracket) || at(LeftBrace) ? skip_brackets() : at(This) ? lexer_.advance() : expect(Identifier);
    has_parameters = at(Colon) || at(Comma) || at(Question) || (accept(RightParen) && at(Arrow));
  }
  lexer_.return_to(start);
  return has_parameters;
}

void TypeSkipper::skip_type(bool allows_conditional) {
  if (is_too_deep()) return;
  accept(BitOr);
  do {
    accept(BitAnd);
    if (at_function_type()) {
      accept("abstract");
      accept(New);
      skip_type_parameters();
      skip_parameters();
      expect(Arrow);
      return skip_return_type();
    }
    skip_operand(allows_conditional);
  } while (accept(BitOr) || accept(BitAnd));
  if (!allows_conditional || !continues_line() || !accept(Extends)) return;
  skip_type(false);
  expect(Question);
  skip_type();
  expect(Colon);
  skip_type();
}

void TypeSkipper::skip_operand(bool allows_conditional) {
  while ((at("keyof") || at("readonly") || at("unique")) && starts_type(lexer_.peek())) lexer_.advance();
  if (at("infer") && lexer_.peek().kind == Identifier) return skip_inferred(allows_conditional);
  skip_primary();
  while (continues_line() && accept(LeftBracket)) {
    if (!at(RightBracket)) skip_type();
    expect(RightBracket);
  }
}

// In `infer T extends U ? ...`, the `extends` is a conditional type's, wherever there can be one.
void TypeSkipper::skip_inferred(bool allows_conditional) {
  lexer_.advance();
  lexer_.advance();
  Lexer::Mark after_name = lexer_.mark();
  if (!accept(Extends)) return;
  skip_type(false);
  if (allows_conditional && at(Question)) lexer_.return_to(after_name);
}

void TypeSkipper::skip_primary() {
  switch (lexer_.token().kind) {
    case Minus: return lexer_.advance(), expect(at(BigInt) ? BigInt : Number);
    case String:
    case Number:
    case BigInt:
    case True:
    case False:
    case Null:
    case Void:
    case Const:
    case This: return lexer_.advance();
    case Template: return skip_template();
    case LeftBrace: return skip_brackets();
    case LeftBracket: return skip_tuple();
    case LeftParen: return lexer_.advance(), skip_type(), expect(RightParen);
    case Typeof: return lexer_.advance(), skip_reference();
    case Import: return skip_reference();
    case Identifier: {
      // In `x as number < 2`, the angle is a comparison.
      bool is_comparable = at("number") || at("bigint") || at("string") || at("any");
      return is_comparable && lexer_.peek().kind != Dot ? lexer_.advance() : skip_reference();
    }
    default: return fail();
  }
}

void TypeSkipper::skip_reference() {
  accept(Import) ? skip_brackets() : skip_name();
  while (accept(Dot)) at(PrivateName) ? lexer_.advance() : skip_name();
  if (continues_line() && (at(Less) || at(ShiftLeft))) skip_type_arguments();
}

void TypeSkipper::skip_tuple() {
  for (lexer_.advance(); !accept(RightBracket) && !lexer_.error();) {
    accept(Ellipsis);
    Lexer::Mark start = lexer_.mark();
    skip_name();
    accept(Question);
    if (!accept(Colon)) lexer_.return_to(start);  // It has no label.
    skip_type();
    accept(Question);
    if (!at(RightBracket)) expect(Comma);
  }
}

}  // namespace weft::js::compiler
