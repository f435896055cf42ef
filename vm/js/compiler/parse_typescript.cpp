// The types in TypeScript's expressions, functions and classes. Where only what follows can tell a type from an
// expression, the parser tries the type first.
#include <utility>

#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {
namespace {

bool is_access_modifier(const TypeSkipper& types) {
  return types.at("public") || types.at("private") || types.at("protected") || types.at("readonly") ||
         types.at("override");
}

bool starts_member_name(const Token& token) {
  return is_identifier_name(token.kind) ||
         is_one_of(token.kind, T::String, T::Number, T::BigInt, T::LeftBracket, T::PrivateName);
}

// Whether `f<T>` before this token has type arguments. If the token could begin an operand, it is two comparisons.
bool may_follow_type_arguments(const Token& token) {
  if (is_one_of(token.kind, T::LeftParen, T::Template)) return true;
  if (is_one_of(token.kind, T::Plus, T::Minus, T::Less, T::Greater)) return false;
  if (token.follows_newline || is_one_of(token.kind, T::In, T::Instanceof, T::Extends)) return true;
  if (token.kind == T::Identifier) return TypeSkipper::is_name(token, "as") || TypeSkipper::is_name(token, "satisfies");
  return !starts_member_name(token) &&
         !is_one_of(token.kind, T::LeftBrace, T::Not, T::Tilde, T::Increment, T::Decrement);
}

}  // namespace

void Parser::note_skipped(uint32_t begin) {
  if (is_first_pass_ && !lexer_.error() && begin < lexer_.previous_end())
    unit_.skipped_types.emplace_back(begin, lexer_.previous_end());
}

void Parser::fail_needs_transform(uint32_t position, std::string_view what) {
  lexer_.fail(position, "TypeScript " + std::string(what) + " is not supported in strip-only mode",
              CompileError::kNeedsTransform);
}

// Unless the reading succeeds, the lexer is left where it was.
bool Parser::try_reading(const std::function<bool()>& read) {
  Lexer::Mark start = lexer_.mark();
  if (read() && !lexer_.error()) return true;
  if (!lexer_.error() || lexer_.error()->kind == CompileError::kSyntax) lexer_.return_to(start);
  return false;
}

void Parser::skip_annotation(TokenKind marker) {
  uint32_t begin = token().begin;
  if (marker != T::End && !token().follows_newline) accept(marker);
  if (accept(T::Colon)) types_.skip_type();
  note_skipped(begin);
}

void Parser::skip_type_parameters() {
  uint32_t begin = token().begin;
  types_.skip_type_parameters();
  note_skipped(begin);
}

void Parser::skip_return_type() {
  uint32_t begin = token().begin;
  if (accept(T::Colon)) types_.skip_return_type();
  note_skipped(begin);
}

// The `!` of `value!`, or the type arguments of `f<T>`.
bool Parser::skip_type_suffix() {
  uint32_t begin = token().begin;
  if (at(T::Not) && !token().follows_newline) {
    lexer_.advance();
  } else if ((!at(T::Less) && !at(T::ShiftLeft)) ||
             !try_reading([&] { return types_.skip_type_arguments(true), may_follow_type_arguments(token()); })) {
    return false;
  }
  note_skipped(begin);
  return true;
}

// `as T` or `satisfies T`.
void Parser::skip_assertion() {
  uint32_t begin = token().begin;
  lexer_.advance();
  types_.skip_type();
  note_skipped(begin);
}

void Parser::parse_typed_parameters(FunctionBody& body) {
  expect(T::LeftParen);
  if (uint32_t begin = token().begin; accept(T::This)) {
    skip_annotation();
    if (!at(T::RightParen)) expect(T::Comma);
    note_skipped(begin);
  }
  while (until(T::RightParen)) {
    uint32_t begin = token().begin;
    if (is_access_modifier(types_) && is_one_of(lexer_.peek().kind, T::Identifier, T::LeftBrace, T::LeftBracket) &&
        context_.function->header.is_class_constructor())
      fail_needs_transform(begin, "parameter property");
    bool is_rest = accept(T::Ellipsis);
    Node* parameter = parse_binding(VariableKind::Parameter);
    skip_annotation(T::Question);
    if (uint32_t position = token().begin; is_rest) {
      parameter = make_unary(Kind::Spread, begin, parameter);
      if (!at(T::RightParen)) fail(begin, "Rest element must be last element");
    } else if (accept(T::Assign)) {
      parameter = make_binary(Kind::Assign, position, parameter, parse_enclosed_assignment());
    }
    body.parameters.append(parameter);
    if (!at(T::RightParen)) expect(T::Comma);
  }
}

// Whether the parenthesis here begins an arrow. To find out, it parses the parameters and throws the result away.
bool Parser::is_arrow_ahead(uint32_t begin, bool is_async) {
  if (!is_first_pass_) return is_known_arrow();
  uint32_t parenthesis = token().begin;
  if (unit_.summaries.contains(parenthesis)) return true;
  if (non_arrows_.contains(parenthesis)) return false;
  Lexer::Mark start = lexer_.mark();
  SyntaxArena::Mark memory = arena_.mark();
  size_t reference_count = references_.size(), skipped_count = unit_.skipped_types.size();
  auto state = std::tuple(scope_, assignment_start_, assignment_count_, cover_error_, consequent_start_);

  Function* function = new_function({.form = Form::Arrow, .is_async = is_async, .begin = begin});
  Context outer = enter_function(*function);
  open_scope(ScopeKind::Function);
  function->body->scope = function->body->body_scope = scope_;
  parse_parameters(*function);
  bool has_return_type = at(T::Colon);
  size_t parameter_types_end = unit_.skipped_types.size();
  skip_return_type();
  bool is_arrow = accept(T::Arrow);
  // In `a ? (b) : c => d`, the colon is the conditional's unless another one follows the body.
  if (is_arrow && has_return_type && begin == std::get<4>(state)) {
    context_.allows_yield = false;
    parse_body(*function);
    is_arrow = at(T::Colon);
  }

  // The types that an inner function has skipped stay recorded, since that function's summary is kept.
  if (!is_arrow && has_return_type && unit_.skipped_types.size() > std::max(skipped_count, parameter_types_end))
    unit_.skipped_types.erase(unit_.skipped_types.begin() + static_cast<ptrdiff_t>(parameter_types_end));
  if (!is_arrow) non_arrows_.insert(parenthesis);
  context_ = std::move(outer);
  std::tie(scope_, assignment_start_, assignment_count_, cover_error_, consequent_start_) = state;
  references_.resize(reference_count);
  arena_.release(memory);
  if (!lexer_.error() || lexer_.error()->kind == CompileError::kSyntax) lexer_.return_to(start);
  return is_arrow;
}

// At its first token, which may be `async`.
Node* Parser::parse_typed_arrow(uint32_t begin, bool is_async) {
  uint32_t types_begin = 0;
  auto finds_arrow = [&] {
    if (is_async) lexer_.advance();
    types_begin = token().begin;
    types_.skip_type_parameters();
    return at(T::LeftParen) && is_arrow_ahead(begin, is_async);
  };
  if (!try_reading(finds_arrow)) return nullptr;
  note_skipped(types_begin);
  return parse_arrow(is_async ? begin : token().begin, is_async);
}

Node* Parser::parse_angle_bracket() {
  uint32_t begin = token().begin;
  if (Node* arrow = begin == assignment_start_ ? parse_typed_arrow(begin, false) : nullptr) return arrow;
  types_.skip_type_arguments();
  lexer_.fail(begin,
              "The angle-bracket syntax for type assertions, `<T>expr`, is not supported in type strip mode. Instead, "
              "use the 'as' syntax: `expr as T`.",
              CompileError::kNeedsTransform);
  return fail_unexpected();
}

void Parser::skip_heritage_types() {
  uint32_t begin = token().begin;
  if (at(T::Less) || at(T::ShiftLeft)) types_.skip_type_arguments();
  if (at(Word::Implements)) types_.skip_heritage();
  note_skipped(begin);
}

bool Parser::skip_modifiers(Property& member) {
  bool is_only_a_type = false;
  while (at(T::Identifier)) {
    bool is_static = at(Word::Static), has_no_code = types_.at("declare") || types_.at("abstract");
    if (!is_static && !has_no_code && !is_access_modifier(types_)) break;
    Token next = lexer_.peek();
    bool modifies = starts_member_name(next) || next.kind == T::Star || (is_static && next.kind == T::LeftBrace);
    if (!modifies || (next.follows_newline && !is_static)) break;
    uint32_t begin = token().begin;
    lexer_.advance();
    if (!is_static) note_skipped(begin);
    member.is_static |= is_static;
    is_only_a_type |= has_no_code;
  }
  if (at(T::LeftBracket)) {  // An index signature?
    Lexer::Mark start = lexer_.mark();
    lexer_.advance();
    is_only_a_type |= accept(T::Identifier) && at(T::Colon);
    lexer_.return_to(start);
  }
  if (!is_only_a_type) return false;

  if ((at(Word::Get) || at(Word::Set) || types_.at("accessor")) && starts_member_name(lexer_.peek())) lexer_.advance();
  at(T::LeftBracket)            ? types_.skip_brackets()
  : starts_member_name(token()) ? lexer_.advance()
                                : void(fail_unexpected());
  accept(T::Question);
  at(T::LeftParen) || at(T::Less) ? types_.skip_signature() : skip_annotation(T::Not);
  if (accept(T::Assign)) types_.skip_type();  // A constant, for `declare readonly`.
  if (!accept(T::Comma)) expect_semicolon();
  note_skipped(member.position);
  return true;
}

// After a member's name. Unless the member is an overload, this leaves a method's parameters or a field's value next.
bool Parser::skip_method_signature(uint32_t begin) {
  if (uint32_t marker = token().begin; accept(T::Question)) note_skipped(marker);
  if (!at(T::LeftParen) && !at(T::Less)) return skip_annotation(T::Not), false;
  if (!try_reading([&] { return types_.skip_signature(), !at(T::LeftBrace); })) return skip_type_parameters(), false;
  expect_semicolon();
  note_skipped(begin);
  return true;
}

}  // namespace weft::js::compiler
