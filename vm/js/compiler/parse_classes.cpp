// A class's fields and static blocks make up two hidden methods, its initializers. They have no text of their own to
// parse again, so they keep their trees, and are compiled together with the function around the class.
#include <utility>

#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {
namespace {

bool is_named(const Property& member, std::string_view name) {
  return !member.is_computed && member.key->is(Kind::String) && member.key->as<Text>().value == name;
}

}  // namespace

Node* Parser::parse_class_declaration(bool is_default_export) {
  Class* node = parse_class(!is_default_export);
  Atom* name = node->name ? node->name : atoms_[Word::DefaultExport];
  declare(name, VariableKind::Let, node->position);
  auto* declaration = make<Declaration>(Kind::Declaration, node->position);
  declaration->declarators.append(make_binary(Kind::Assign, node->position, refer_to(name, node->position), node));
  return declaration;
}

Class* Parser::parse_class(bool needs_name) {
  auto* node = make<Class>(Kind::Class, token().begin);
  bool was_strict = std::exchange(context_.is_strict, true);
  lexer_.advance();
  OpenScope name_scope = open_scope(ScopeKind::Block);
  node->name_scope = scope_;
  if (needs_name || (at(T::Identifier) && !(is_typescript_ && at(Word::Implements)))) {
    node->name = parse_name();
    check_binding_name(node->name, node->position);
    scope_->add(arena_, node->name, VariableKind::Const);
  }
  if (is_typescript_) skip_type_parameters();
  if (accept(T::Extends) && !is_exhausted()) {
    uint32_t begin = token().begin;
    uint32_t outer_error = std::exchange(cover_error_, 0);
    node->heritage = parse_suffixes(parse_primary(), begin, true);
    if (cover_error_ != 0) fail_not_a_pattern(cover_error_);
    cover_error_ = outer_error;
  }
  if (is_typescript_) skip_heritage_types();

  OpenScope scope = open_scope(ScopeKind::Block);
  node->scope = scope_;
  expect(T::LeftBrace);
  while (until(T::RightBrace)) {
    if (!accept(T::Semicolon)) parse_class_member(*node);
  }
  finish_class(*node);
  close_scope(scope);
  close_scope(name_scope);
  context_.is_strict = was_strict;
  return node;
}

bool Parser::parse_static_prefix() {
  if (!at(Word::Static)) return false;
  TokenKind next = lexer_.peek().kind;
  return next != T::LeftParen && next != T::Assign && next != T::Semicolon && next != T::RightBrace &&
         accept(Word::Static);
}

void Parser::parse_class_member(Class& node) {
  auto* member = make<Property>(Kind::Property, token().begin);
  if (!is_typescript_) {
    member->is_static = parse_static_prefix();
  } else if (skip_modifiers(*member)) {
    return;
  }
  if (member->is_static && at(T::LeftBrace)) {
    member->role = Property::kStaticBlock;
    node.members.append(member);
    return parse_in_initializer(node, *member);
  }
  FunctionHeader header = parse_method_prefix(*member);
  if (at(T::PrivateName)) {
    member->key = make_identifier(token().atom, token().begin);
    lexer_.advance();
  } else {
    parse_key(*member);
  }
  if (is_typescript_ && skip_method_signature(member->position)) return;
  if (member->role == Property::kValue) member->role = at(T::LeftParen) ? Property::kMethod : Property::kField;
  if (member->is_static && is_named(*member, "prototype")) {
    fail(member->position, "Classes may not have a static property named 'prototype'");
  }
  if (member->is_private()) declare_private_name(node, *member);
  if (member->role != Property::kField) return parse_class_method(node, *member, header);

  if (is_named(*member, "constructor")) fail(member->position, "Classes may not have a field named 'constructor'");
  node.members.append(member);
  parse_in_initializer(node, *member);
  expect_semicolon();
}

void Parser::parse_class_method(Class& node, Property& member, FunctionHeader header) {
  bool is_constructor = !member.is_static && is_named(member, "constructor");
  if (is_constructor) {
    if (header.form != Form::Method || header.is_resumable())
      fail(member.position, "Class constructor must be a plain method");
    if (node.constructor) fail(member.position, "A class may only have one constructor");
    header.form = node.heritage ? Form::DerivedConstructor : Form::BaseConstructor;
  }
  Function* function = parse_function(header);
  bind_home(*function, *scope_, node.homes[member.is_static]);
  if (is_constructor) {
    node.constructor = function;
    return;
  }
  member.value = function;
  node.members.append(&member);
  if (member.is_private()) parse_in_initializer(node, member);
}

void Parser::declare_private_name(Class& node, Property& member) {
  auto& key = member.key->as<Identifier>();
  if (key.name->text == "#constructor") fail(key.position, "Classes may not have a field named '#constructor'");
  if (scope_->find(key.name) == nullptr) {
    key.variable = scope_->add(arena_, key.name,
                               member.role == Property::kMethod ? VariableKind::PrivateMethod : VariableKind::Hidden);
    return;
  }
  key.variable = scope_->find(key.name);
  for (Property& other : node.members) {
    if (!other.is_private() || other.key->as<Identifier>().name != key.name) continue;
    bool is_pair = std::minmax(other.role, member.role) == std::minmax(Property::kGetter, Property::kSetter);
    if (!is_pair || other.is_static != member.is_static) fail_redeclared(key.name, key.position);
  }
}

// Parses what the member has to run, if anything, and gives the initializer what it needs to define the member.
void Parser::parse_in_initializer(Class& node, Property& member) {
  Function*& function = node.initializers[member.is_static];
  if (function == nullptr) {
    function = new_function({.form = Form::Initializer, .begin = member.position, .end = member.position});
    function->body->scope = function->body->body_scope = new_scope(ScopeKind::Function);
    function->body->initialized_class = &node;
    function->body->is_static = member.is_static;
  }
  function->header.end = member.position + 1;
  auto share = [&](Variable& variable) {
    Identifier* reference = capture(*function, atoms_[Word::Temporary]);
    bind(*reference, variable);
    return reference;
  };
  if (member.is_private()) share(*member.key->as<Identifier>().variable);
  if (member.is_computed || member.value != nullptr) {
    member.saved = share(*scope_->add_unnamed(arena_, atoms_[Word::Temporary], VariableKind::Hidden));
  }

  Context outer = enter_function(*function);
  OpenScope scope = reopen_scope(function->body->scope);
  if (member.role == Property::kStaticBlock) {
    member.value = parse_function({.form = Form::StaticBlock, .begin = token().begin});
    for (Identifier& reference : member.value->as<Function>().captures) {
      if (reference.name->word == Word::HomeObject) references_.push_back(&reference);
    }
  } else if (member.role == Property::kField && accept(T::Assign)) {
    context_.reserves_await |= outer.allows_await || outer.reserves_await;
    member.value = parse_enclosed_assignment();
  }
  close_function_scope(scope, *function);
  context_ = std::move(outer);

  // Each reference that is left is resolved twice: once for the initializer's own use, and once as a capture.
  std::vector<Identifier*> free(references_.begin() + static_cast<ptrdiff_t>(scope.first_reference), references_.end());
  references_.resize(scope.first_reference);
  for (Identifier* reference : free) {
    capture(*function, reference->name);
    if (reference->name->word != Word::HomeObject) {
      references_.push_back(reference);
      continue;
    }
    bind_home(*function, *scope_, node.homes[member.is_static]);
    reference->variable = node.homes[member.is_static];
  }
}

void Parser::finish_class(Class& node) {
  if (node.constructor == nullptr) {
    Form form = node.heritage ? Form::DerivedConstructor : Form::BaseConstructor;
    node.constructor = new_function({.form = form, .is_strict = true, .parameters_begin = node.position});
    FunctionBody& body = *node.constructor->body;
    body.scope = body.body_scope = new_scope(ScopeKind::Function);
    body.is_default_constructor = true;
    body.fields = capture(*node.constructor, atoms_[Word::Fields]);
  }
  node.constructor->header.begin = node.position;
  node.constructor->header.end = lexer_.previous_end();
  if (node.initializers[0] == nullptr) return;
  node.fields = scope_->add_unnamed(arena_, atoms_[Word::Fields], VariableKind::Hidden);
  for (Identifier& reference : node.constructor->captures) {
    if (reference.name->word == Word::Fields) bind(reference, *node.fields);
  }
}

}  // namespace weft::js::compiler
