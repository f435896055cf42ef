// The targets of assignments and declarations.
#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {

// Sloppy code may assign to a call, which fails only when it runs.
void Parser::check_simple_target(Node& target, bool allows_call, const char* message) {
  if (target.is(Kind::Member)) {
    Node& object = *target.as<Member>().object;
    if (object.is(Kind::Identifier)) object.as<Identifier>().use = Use::Any;
  } else if (target.is(Kind::Identifier) && !target.as<Identifier>().name->is_hidden()) {
    auto& identifier = target.as<Identifier>();
    if (context_.is_strict && identifier.name->is_eval_or_arguments()) {
      fail(target.position, "Unexpected eval or arguments in strict mode");
    }
    identifier.is_assigned = true;
    assignment_count_++;
  } else if (!target.is(Kind::Call) || !allows_call || context_.is_strict ||
             (target.as<Call>().arguments.first && target.as<Call>().arguments.first->is(Kind::TemplateObject))) {
    fail(target.position, message);
  }
}

void Parser::convert_element(Node& node) {
  bool has_default = node.is_bare(Kind::Assign) && node.as<Binary>().operation == T::Assign;
  Node& target = has_default ? *node.as<Binary>().left : node;
  if (!target.is_pattern()) return check_simple_target(target, false, "Invalid destructuring assignment target");
  if (!has_default) convert_to_pattern(target);
}

void Parser::convert_to_pattern(Node& node) {
  auto convert_rest = [&](Node& target, bool is_last) {
    if (!is_last) fail(target.position, "Rest element must be last element");
    if (target.is(Kind::Assign) || (node.is(Kind::Object) && target.is_pattern())) {
      fail(target.position, "Invalid destructuring assignment target");
    }
    convert_element(target);
  };
  if (node.is(Kind::Array)) {
    for (Node& item : node.as<Sequence>().items) {
      if (item.is(Kind::Spread)) {
        convert_rest(*item.as<Unary>().operand, !item.next && !node.as<Sequence>().has_trailing_comma);
      } else if (!item.is(Kind::Hole)) {
        convert_element(item);
      }
    }
    return;
  }
  for (Property& property : node.as<Object>().properties) {
    if (property.role == Property::kSpread) {
      convert_rest(*property.value, !property.next && !node.as<Object>().has_trailing_comma);
    } else {
      convert_element(*property.value);
    }
  }
}

void Parser::check_binding_name(Atom* name, uint32_t position) {
  if (!context_.is_strict) return;
  if (name->is_eval_or_arguments()) fail(position, "Unexpected eval or arguments in strict mode");
  if (name->is_reserved_in_strict_code()) fail(position, "Unexpected strict mode reserved word");
}

Identifier* Parser::parse_binding_name(VariableKind kind) {
  uint32_t position = token().begin;
  Atom* name = parse_name();
  check_binding_name(name, position);
  bool is_declaration = has_dead_zone(kind) && !context_.in_parameters && scope_->kind != ScopeKind::Catch;
  if (is_declaration && name->word == Word::Let) fail(position, "let is disallowed as a lexically bound name");
  declare(name, kind, position);
  Identifier* reference = refer_to(name, position);
  reference->is_assigned = kind == VariableKind::Var;
  return reference;
}

Node* Parser::parse_binding(VariableKind kind) {
  if (is_exhausted()) return fail_unexpected();
  if (at(T::LeftBracket)) return parse_array_binding(kind);
  return at(T::LeftBrace) ? parse_object_binding(kind) : parse_binding_name(kind);
}

Node* Parser::parse_binding_element(VariableKind kind) {
  Node* target = parse_binding(kind);
  uint32_t position = token().begin;
  return accept(T::Assign) ? make_binary(Kind::Assign, position, target, parse_enclosed_assignment()) : target;
}

Node* Parser::parse_rest_binding(VariableKind kind, TokenKind close) {
  uint32_t position = token().begin;
  lexer_.advance();
  Node* rest =
      make_unary(Kind::Spread, position, close == T::RightBrace ? parse_binding_name(kind) : parse_binding(kind));
  if (!at(close)) fail(position, "Rest element must be last element");
  return rest;
}

Node* Parser::parse_array_binding(VariableKind kind) {
  auto* array = make<Sequence>(Kind::Array, token().begin);
  lexer_.advance();
  while (until(T::RightBracket)) {
    if (at(T::Ellipsis)) {
      array->items.append(parse_rest_binding(kind, T::RightBracket));
    } else {
      array->items.append(at(T::Comma) ? make(Kind::Hole, token().begin) : parse_binding_element(kind));
    }
    if (!at(T::RightBracket)) expect(T::Comma);
  }
  return array;
}

Node* Parser::parse_object_binding(VariableKind kind) {
  auto* object = make<Object>(Kind::Object, token().begin);
  lexer_.advance();
  while (until(T::RightBrace)) {
    auto* property = make<Property>(Kind::Property, token().begin);
    object->properties.append(property);
    if (at(T::Ellipsis)) {
      property->role = Property::kSpread;
      property->value = parse_rest_binding(kind, T::RightBrace)->as<Unary>().operand;
      continue;
    }
    if (at(T::Identifier) && lexer_.peek().kind != T::Colon) {
      property->key = make_text(token().atom->text);
    } else {
      parse_key(*property);
      expect(T::Colon);
    }
    property->value = parse_binding_element(kind);
    if (!at(T::RightBrace)) expect(T::Comma);
  }
  return object;
}

}  // namespace weft::js::compiler
