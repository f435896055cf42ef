// Names and literals. What turns out to be an arrow's parameters is read a second time, as those.
#include <utility>

#include "vm/js/compiler/parser.h"
#include "vm/js/compiler/source_text.h"
#include "vm/js/runtime/regexp_literal.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {
namespace {

bool starts_key(const Token& token) {
  TokenKind kind = token.kind;
  return is_identifier_name(kind) || kind == T::String || kind == T::Number || kind == T::BigInt ||
         kind == T::LeftBracket || kind == T::PrivateName;
}

}  // namespace

Node* Parser::parse_primary() {
  uint32_t position = token().begin;
  switch (token().kind) {
    case T::Identifier: return at(Word::Async) ? parse_async_expression() : parse_name_or_arrow();
    case T::This: lexer_.advance(); return refer_to(atoms_[Word::This], position);
    case T::Null: lexer_.advance(); return make(Kind::Null, position);
    case T::True: lexer_.advance(); return make(Kind::True, position);
    case T::False: lexer_.advance(); return make(Kind::False, position);
    case T::Number:
    case T::BigInt:
    case T::String: return parse_literal();
    case T::Slash:
    case T::SlashAssign: return parse_regexp();
    case T::Template: return parse_template(false);
    case T::LeftParen: return parse_parenthesized();
    case T::LeftBracket: return parse_array();
    case T::LeftBrace: return parse_object();
    case T::Function: return parse_function_expression();
    case T::Class: return parse_class(false);
    case T::New: return parse_new();
    case T::Super: return parse_super();
    case T::Import: return parse_import_expression();
    case T::Less: return is_typescript_ ? parse_angle_bracket() : fail_unexpected();
    default: return fail_unexpected();
  }
}

void Parser::check_name(Atom* name, uint32_t position) {
  if (name->word == Word::None) return;
  if (context_.is_strict && name->is_reserved_in_strict_code()) fail(position, "Unexpected strict mode reserved word");
  if (name->word == Word::Yield && context_.allows_yield) fail(position, "Unexpected identifier 'yield'");
  if (name->word != Word::Await) return;
  if (context_.allows_await || context_.reserves_await) fail(position, "Unexpected reserved word");
  context_.last_await_name = position;
}

Atom* Parser::parse_name() {
  if (!at(T::Identifier)) {
    fail_unexpected();
    return atoms_[Word::Undefined];
  }
  Atom* name = token().atom;
  check_name(name, token().begin);
  lexer_.advance();
  return name;
}

Identifier* Parser::parse_reference() {
  uint32_t position = token().begin;
  Atom* name = parse_name();
  if (name->word == Word::Arguments && !context_.allows_arguments) {
    fail(position, "'arguments' is not allowed in class field initializer or static initialization block");
  }
  return refer_to(name, position);
}

Node* Parser::parse_name_or_arrow() {
  uint32_t begin = token().begin;
  Identifier* reference = parse_reference();
  if (!at(T::Arrow) || begin != assignment_start_) return reference;
  references_.pop_back();
  lexer_.seek(begin);
  return parse_arrow(begin, false);
}

Node* Parser::parse_async_expression() {
  uint32_t begin = token().begin;
  Token next = lexer_.peek();
  if (next.follows_newline) return parse_name_or_arrow();
  if (next.kind == T::Function) return parse_function_expression();
  if (is_typescript_ && begin == assignment_start_ && (next.kind == T::LeftParen || next.kind == T::Less)) {
    Node* arrow = parse_typed_arrow(begin, true);
    return arrow ? arrow : parse_reference();
  }
  if (begin != assignment_start_ || (next.kind != T::Identifier && next.kind != T::LeftParen)) {
    return parse_name_or_arrow();
  }
  size_t reference_count = references_.size();
  Identifier* callee = parse_reference();
  if (!is_known_arrow()) {
    if (at(T::LeftParen)) {
      Call* call = make_call(Kind::Call, callee, begin);
      parse_arguments(call->arguments, Cover::Yes);
      if (!at(T::Arrow)) return call;
      if (context_.last_await_name > begin) fail(context_.last_await_name, "Unexpected reserved word");
      cover_error_ = 0;
      lexer_.seek(next.begin);
    } else if (lexer_.peek().kind != T::Arrow) {
      return callee;
    }
  }
  references_.resize(reference_count);
  return parse_arrow(begin, true);
}

Node* Parser::parse_parenthesized() {
  uint32_t begin = token().begin;
  bool may_be_arrow = begin == assignment_start_;
  if (may_be_arrow && is_known_arrow()) return parse_arrow(begin, false);
  if (Node* arrow = is_typescript_ && may_be_arrow ? parse_typed_arrow(begin, false) : nullptr) return arrow;
  size_t reference_count = references_.size();
  uint32_t outer_error = std::exchange(cover_error_, 0);
  lexer_.advance();

  List<Node> items;
  bool needs_arrow = true;
  while (!at(T::RightParen) && !at(T::End)) {
    items.append(parse_element(Cover::Yes));
    if (items.last->is(Kind::Spread)) break;
    if (accept(T::Comma)) continue;
    needs_arrow = false;
    break;
  }
  if (needs_arrow && lexer_.peek().kind != T::Arrow) return fail_unexpected();
  expect(T::RightParen);
  uint32_t inner_error = std::exchange(cover_error_, outer_error);
  if (at(T::Arrow)) {
    if (!may_be_arrow) fail(begin, "Malformed arrow function parameter list");
    references_.resize(reference_count);
    lexer_.seek(begin);
    return parse_arrow(begin, false);
  }
  if (inner_error != 0) fail_not_a_pattern(inner_error);
  Node* node = items.first;
  if (items.size != 1) {
    node = make<Sequence>(Kind::Sequence, begin);
    node->as<Sequence>().items = items;
  }
  node->is_parenthesized = true;
  return node;
}

Text* Parser::make_text(std::string_view value) {
  auto* text = make<Text>(Kind::String, token().begin);
  text->value = value;
  return text;
}

Node* Parser::parse_literal() {
  Node* node = nullptr;
  if (at(T::Number)) {
    node = make<Number>(Kind::Number, token().begin);
    node->as<Number>().value = token().number;
  } else {
    node = make_text(token().text);
    if (at(T::BigInt)) node->kind = Kind::BigInt;
  }
  if (token().is_legacy && context_.is_strict) {
    fail(node->position, at(T::Number) ? "Octal literals are not allowed in strict mode."
                                       : "Octal escape sequences are not allowed in strict mode.");
  }
  lexer_.advance();
  return node;
}

Node* Parser::parse_regexp() {
  lexer_.rescan_as_regexp();
  if (at(T::End)) return fail_unexpected();
  Text* node = make_text(token().text);
  node->kind = Kind::RegExp;
  node->raw = token().raw;
  if (is_first_pass_) {
    std::u16string pattern = decode_source(node->value);
    std::optional<std::string> message = check_regexp_literal(std::u16string_view(pattern), node->raw);
    if (message) fail(node->position, *message);
  }
  lexer_.advance();
  return node;
}

Template* Parser::parse_template(bool is_tagged) {
  auto* node = make<Template>(is_tagged ? Kind::TemplateObject : Kind::Template, token().begin);
  while (at(T::Template)) {
    Text* piece = make_text(token().text);
    piece->raw = token().raw;
    piece->is_malformed = token().is_legacy;
    node->pieces.append(piece);
    if (piece->is_malformed && !is_tagged) fail(piece->position, "Invalid escape sequence in template string");
    bool is_tail = token().is_template_tail;
    lexer_.advance();
    if (is_tail) break;
    node->substitutions.append(parse_enclosed_expression());
    if (!at(T::RightBrace)) return fail_unexpected(), node;
    lexer_.rescan_as_template();
  }
  return node;
}

Node* Parser::parse_element(Cover cover) {
  uint32_t position = token().begin;
  bool is_spread = accept(T::Ellipsis);
  Node* node = parse_enclosed_assignment(cover);
  return is_spread ? make_unary(Kind::Spread, position, node) : node;
}

Node* Parser::parse_array() {
  auto* array = make<Sequence>(Kind::Array, token().begin);
  lexer_.advance();
  while (until(T::RightBracket)) {
    array->items.append(at(T::Comma) ? make(Kind::Hole, token().begin) : parse_element(Cover::Yes));
    array->has_trailing_comma = !at(T::RightBracket);
    if (array->has_trailing_comma) expect(T::Comma);
  }
  return array;
}

Node* Parser::parse_object() {
  auto* object = make<Object>(Kind::Object, token().begin);
  lexer_.advance();
  bool has_prototype = false;
  Variable* home = nullptr;
  while (until(T::RightBrace)) {
    Property* property = parse_property(has_prototype);
    object->properties.append(property);
    if (is_one_of(property->role, Property::kMethod, Property::kGetter, Property::kSetter)) {
      if (object->scope == nullptr) object->scope = new_scope(ScopeKind::Block);
      bind_home(property->value->as<Function>(), *object->scope, home);
    }
    object->has_trailing_comma = !at(T::RightBrace);
    if (object->has_trailing_comma) expect(T::Comma);
  }
  if (home == nullptr) object->scope = nullptr;
  return object;
}

// Takes `async`, `*`, `get` or `set`, unless that is the key itself.
FunctionHeader Parser::parse_method_prefix(Property& property) {
  FunctionHeader header{.form = Form::Method, .begin = token().begin};
  if (at(Word::Async)) {
    Token next = lexer_.peek();
    header.is_async = !next.follows_newline && (starts_key(next) || next.kind == T::Star) && accept(Word::Async);
  } else if ((at(Word::Get) || at(Word::Set)) && starts_key(lexer_.peek())) {
    property.role = at(Word::Get) ? Property::kGetter : Property::kSetter;
    header.form = at(Word::Get) ? Form::Getter : Form::Setter;
    lexer_.advance();
    return header;
  }
  header.is_generator = accept(T::Star);
  if (header.is_resumable()) property.role = Property::kMethod;
  return header;
}

void Parser::parse_key(Property& property) {
  if (accept(T::LeftBracket)) {
    property.is_computed = true;
    property.key = parse_enclosed_assignment();
    expect(T::RightBracket);
  } else if (is_identifier_name(token().kind)) {
    property.key = make_text(token().atom->text);
    lexer_.advance();
  } else {
    property.key = at(T::String) || at(T::Number) || at(T::BigInt) ? parse_literal() : fail_unexpected();
  }
}

Property* Parser::parse_property(bool& has_prototype) {
  auto* property = make<Property>(Kind::Property, token().begin);
  if (accept(T::Ellipsis)) {
    property->role = Property::kSpread;
    property->value = parse_enclosed_assignment(Cover::Yes);
    return property;
  }
  FunctionHeader header = parse_method_prefix(*property);
  bool is_name = at(T::Identifier);
  parse_key(*property);
  bool has_parameters = at(T::LeftParen) || (is_typescript_ && at(T::Less));
  if (has_parameters && property->role == Property::kValue) property->role = Property::kMethod;

  if (property->role != Property::kValue) {
    property->value = parse_function(header);
  } else if (!is_name || at(T::Colon)) {
    expect(T::Colon);
    property->value = parse_enclosed_assignment(Cover::Yes);
    if (!property->is_computed && property->key->is(Kind::String) && property->key->as<Text>().value == "__proto__") {
      property->role = Property::kPrototype;
      if (std::exchange(has_prototype, true)) cover_error_ = property->position;
    }
  } else {
    lexer_.seek(property->position);
    property->value = parse_reference();
    if (uint32_t position = token().begin; accept(T::Assign)) {
      property->value = make_binary(Kind::Assign, position, property->value, parse_enclosed_assignment());
      cover_error_ = position;
    }
  }
  return property;
}

}  // namespace weft::js::compiler
