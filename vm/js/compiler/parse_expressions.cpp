// Operators, calls and property access.
#include <utility>

#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {
namespace {

constexpr int kRelationalPrecedence = 7;

bool is_bare_arrow(Node& node) {
  return node.is_bare(Kind::Function) && node.as<Function>().header.form == Form::Arrow;
}

bool mixes_with_coalesce(Node& operand, TokenKind operation) {
  return operand.is_bare(Kind::Logical) &&
         (operand.as<Binary>().operation == T::Coalesce) != (operation == T::Coalesce);
}

// Lending may replace the arguments object, so it must not happen while an expression holds the earlier one.
bool lends_any(std::span<Identifier* const> references) {
  return std::ranges::count(references, Use::Lent, &Identifier::use) > 0;
}

}  // namespace

Unary* Parser::make_unary(Kind kind, uint32_t position, Node* operand) {
  auto* node = make<Unary>(kind, position);
  node->operand = operand;
  return node;
}

Binary* Parser::make_binary(Kind kind, uint32_t position, Node* left, Node* right) {
  auto* node = make<Binary>(kind, position);
  node->operation = T::Assign;
  node->left = left;
  node->right = right;
  return node;
}

Node* Parser::parse_expression(Cover cover) {
  Node* first = parse_assignment(cover);
  if (!at(T::Comma)) return first;
  auto* sequence = make<Sequence>(Kind::Sequence, first->position);
  sequence->items.append(first);
  while (accept(T::Comma)) sequence->items.append(parse_assignment());
  return sequence;
}

Node* Parser::parse_enclosed_expression() {
  bool allowed_in = std::exchange(allows_in_, true);
  Node* node = parse_expression();
  allows_in_ = allowed_in;
  return node;
}

Node* Parser::parse_enclosed_assignment(Cover cover) {
  bool allowed_in = std::exchange(allows_in_, true);
  Node* node = parse_assignment(cover);
  allows_in_ = allowed_in;
  return node;
}

Node* Parser::parse_assignment(Cover cover) {
  if (context_.allows_yield && at(Word::Yield)) return is_exhausted() ? fail_unexpected() : parse_yield();
  uint32_t outer_error = std::exchange(cover_error_, 0);
  assignment_start_ = token().begin;
  Node* node = parse_conditional();
  if (at(T::Assign) && node->is_pattern()) cover_error_ = 0;
  if (cover_error_ != 0 && (cover == Cover::No || !node->is_pattern())) {
    fail_not_a_pattern(cover_error_);
  }
  if (is_assignment(token().kind)) node = finish_assignment(node);
  if (outer_error != 0) cover_error_ = outer_error;
  return node;
}

Node* Parser::finish_assignment(Node* target) {
  TokenKind operation = without_assignment(token().kind);
  if (operation == T::Assign && target->is_pattern()) {
    convert_to_pattern(*target);
  } else {
    check_simple_target(*target, !is_logical(operation), "Invalid left-hand side in assignment");
  }
  uint32_t position = token().begin;
  lexer_.advance();
  uint32_t assignments = assignment_count_;
  Binary* node = make_binary(Kind::Assign, position, target, parse_assignment());
  node->operation = operation;
  node->right_assigns = assignments != assignment_count_;
  return node;
}

Node* Parser::parse_yield() {
  Unary* node = make_unary(Kind::Yield, token().begin, nullptr);
  if (context_.in_parameters) fail(node->position, "Yield expression not allowed in formal parameter");
  lexer_.advance();
  if (token().follows_newline) return node;
  for (TokenKind end :
       {T::End, T::RightParen, T::RightBracket, T::RightBrace, T::Comma, T::Semicolon, T::Colon, T::In}) {
    if (at(end)) return node;
  }
  if (accept(T::Star)) node->kind = Kind::YieldAll;
  node->operand = parse_assignment();
  return node;
}

Node* Parser::parse_conditional() {
  bool is_consequent = token().begin == consequent_start_;
  Node* test = parse_binary(1);
  if (!at(T::Question) || is_bare_arrow(*test)) return test;
  auto* node = make<Conditional>(Kind::Conditional, token().begin);
  lexer_.advance();
  node->test = test;
  consequent_start_ = token().begin;
  node->consequent = parse_enclosed_assignment();
  expect(T::Colon);
  if (is_consequent) consequent_start_ = token().begin;
  node->alternative = parse_assignment();
  return node;
}

// Of the current token as a binary operator; 0 if it is none.
int Parser::precedence() const {
  switch (token().kind) {
    case T::Coalesce:
    case T::Or: return 1;
    case T::And: return 2;
    case T::BitOr: return 3;
    case T::BitXor: return 4;
    case T::BitAnd: return 5;
    case T::Equal:
    case T::NotEqual:
    case T::StrictEqual:
    case T::StrictNotEqual: return 6;
    case T::In: return allows_in_ ? kRelationalPrecedence : 0;
    case T::Less:
    case T::Greater:
    case T::LessEqual:
    case T::GreaterEqual:
    case T::Instanceof: return kRelationalPrecedence;
    case T::ShiftLeft:
    case T::ShiftRight:
    case T::ShiftRightUnsigned: return 8;
    case T::Plus:
    case T::Minus: return 9;
    case T::Star:
    case T::Slash:
    case T::Percent: return 10;
    case T::Power: return 11;
    case T::Identifier:
      return is_typescript_ && !token().follows_newline && (types_.at("as") || types_.at("satisfies"))
                 ? kRelationalPrecedence
                 : 0;
    default: return 0;
  }
}

Node* Parser::parse_private_operand(int lowest) {
  if (lowest > kRelationalPrecedence || !allows_in_ || lexer_.peek().kind != T::In) return fail_unexpected();
  Node* name = refer_to(token().atom, token().begin);
  lexer_.advance();
  return name;
}

Node* Parser::parse_binary(int lowest) {
  Node* left = at(T::PrivateName) ? parse_private_operand(lowest) : parse_unary();
  for (int level = precedence(); level >= lowest && !is_bare_arrow(*left); level = precedence()) {
    TokenKind operation = token().kind;
    if (operation == T::Identifier) {
      skip_assertion();
      continue;
    }
    if (operation == T::Power && (left->is_bare(Kind::Unary) || left->is_bare(Kind::Await))) return fail_unexpected();
    Binary* node = make_binary(is_logical(operation) ? Kind::Logical : Kind::Binary, token().begin, left, nullptr);
    lexer_.advance();
    uint32_t assignments = assignment_count_;
    node->operation = operation;
    node->right = parse_binary(operation == T::Power ? level : level + 1);
    node->right_assigns = assignments != assignment_count_;
    if (is_logical(operation) &&
        (mixes_with_coalesce(*left, operation) || mixes_with_coalesce(*node->right, operation))) {
      fail(node->position, "'?\?' cannot be mixed with '&&' or '||' without parentheses");
    }
    left = node;
  }
  return left;
}

Node* Parser::make_update(Node* target, TokenKind operation, bool is_prefix) {
  check_simple_target(*target, true,
                      is_prefix ? "Invalid left-hand side expression in prefix operation"
                                : "Invalid left-hand side expression in postfix operation");
  Unary* node = make_unary(Kind::Update, target->position, target);
  node->operation = operation;
  node->is_prefix = is_prefix;
  return node;
}

void Parser::check_deletion(Node& operand) {
  if (operand.is(Kind::Identifier) && context_.is_strict && !operand.as<Identifier>().name->is_hidden()) {
    fail(operand.position, "Delete of an unqualified identifier in strict mode.");
  }
  Node& target = operand.is(Kind::OptionalChain) ? *operand.as<Unary>().operand : operand;
  if (!target.is(Kind::Member)) return;
  auto& member = target.as<Member>();
  if (member.key->is(Kind::PrivateName)) fail(target.position, "Private fields can not be deleted");
  if (member.object->is(Kind::Identifier)) member.object->as<Identifier>().use = Use::Any;
}

Node* Parser::parse_unary() {
  if (is_exhausted()) return fail_unexpected();
  uint32_t begin = token().begin;
  TokenKind operation = token().kind;
  switch (operation) {
    case T::Not:
    case T::Tilde:
    case T::Plus:
    case T::Minus:
    case T::Typeof:
    case T::Void:
    case T::Delete: {
      lexer_.advance();
      Unary* node = make_unary(Kind::Unary, begin, parse_unary());
      node->operation = operation;
      if (operation == T::Delete) check_deletion(*node->operand);
      return node;
    }
    case T::Increment:
    case T::Decrement: lexer_.advance(); return make_update(parse_unary(), operation, true);
    default: break;
  }
  if (context_.allows_await && accept(Word::Await)) {
    if (context_.in_parameters) fail(begin, "Illegal await-expression in formal parameters of an async function");
    // This changes only a top level: a function that awaits is async already.
    context_.function->header.is_async = true;
    return make_unary(Kind::Await, begin, parse_unary());
  }
  Node* node = parse_primary();
  if (is_bare_arrow(*node)) return node;
  node = parse_suffixes(node, begin, true);
  operation = token().kind;
  if ((operation != T::Increment && operation != T::Decrement) || token().follows_newline) return node;
  lexer_.advance();
  return make_update(node, operation, false);
}

// After the dot, if there is one.
Node* Parser::parse_member(Node* object, bool is_optional) {
  auto* member = make<Member>(Kind::Member, token().begin);
  member->object = object;
  member->is_optional = is_optional;
  if (object->is(Kind::Identifier)) object->as<Identifier>().use = Use::Properties;
  if (accept(T::LeftBracket)) {
    uint32_t assignments = assignment_count_;
    size_t references = references_.size();
    member->key = parse_enclosed_expression();
    if (object->is(Kind::Identifier) && lends_any(std::span(references_).subspan(references)))
      object->as<Identifier>().use = Use::Any;
    member->key_assigns = assignments != assignment_count_;
    expect(T::RightBracket);
    return member;
  }
  if (at(T::PrivateName) && !object->is(Kind::Super)) {
    member->key = refer_to(token().atom, token().begin);
  } else {
    member->key = is_identifier_name(token().kind) ? make_text(token().atom->text) : fail_unexpected();
  }
  if (object->is(Kind::Identifier) && member->key->is(Kind::String) && member->key->as<Text>().value == "length")
    object->as<Identifier>().use = Use::Length;
  lexer_.advance();
  return member;
}

Call* Parser::make_call(Kind kind, Node* callee, uint32_t begin) {
  auto* call = make<Call>(kind, callee->position);
  call->callee = callee;
  call->callee_begin = begin;
  call->callee_end = lexer_.previous_end();
  if (callee->is(Kind::Member) && callee->as<Member>().object->is(Kind::Identifier)) {
    callee->as<Member>().object->as<Identifier>().use = Use::Any;
  }
  return call;
}

void Parser::parse_arguments(List<Node>& arguments, Cover cover) {
  expect(T::LeftParen);
  while (until(T::RightParen)) {
    arguments.append(parse_element(cover));
    if (!at(T::RightParen)) expect(T::Comma);
  }
}

Identifier* Call::lent_list() const {
  if (arguments.empty() || !callee->is(Kind::Member) || !callee->as<Member>().key->is(Kind::String)) return nullptr;
  std::string_view method = callee->as<Member>().key->as<Text>().value;
  bool is_applied = method == "apply" && arguments.size == 2 && !arguments.first->is(Kind::Spread);
  Node* list = is_applied ? arguments.last : method == "call" ? arguments.first : nullptr;
  return list != nullptr && list->is(Kind::Identifier) ? &list->as<Identifier>() : nullptr;
}

Node* Parser::parse_call(Node* callee, uint32_t begin, bool is_optional) {
  Call* call = make_call(Kind::Call, callee, begin);
  call->is_optional = is_optional;
  size_t references = references_.size();
  parse_arguments(call->arguments, Cover::No);
  if (Identifier* lent = call->lent_list(); lent && !lends_any(std::span(references_).subspan(references)))
    lent->use = Use::Lent;
  if (!is_optional && callee->is(Kind::Identifier) && callee->as<Identifier>().name->word == Word::Eval) {
    note_direct_eval(*call);
  }
  return call;
}

Node* Parser::parse_suffixes(Node* node, uint32_t begin, bool allows_calls) {
  for (bool in_chain = false;;) {
    if (accept(T::Dot)) {
      node = at(T::LeftBracket) ? fail_unexpected() : parse_member(node, false);
    } else if (at(T::LeftBracket)) {
      node = parse_member(node, false);
    } else if (at(T::LeftParen) && allows_calls) {
      node = parse_call(node, begin, false);
    } else if (at(T::QuestionDot)) {
      if (!allows_calls) fail(token().begin, "Invalid optional chain from new expression");
      lexer_.advance();
      in_chain = true;
      if (is_typescript_ && at(T::Less)) skip_type_suffix();
      node = at(T::LeftParen) ? parse_call(node, begin, true) : parse_member(node, true);
    } else if (at(T::Template)) {
      if (in_chain) fail(token().begin, "Invalid tagged template on optional chain");
      Call* call = make_call(Kind::Call, node, begin);
      Template* strings = parse_template(true);
      strings->next = strings->substitutions.first;
      call->arguments = {strings, strings->substitutions.last, strings->substitutions.size + 1};
      node = call;
    } else if (!is_typescript_ || !skip_type_suffix()) {
      return in_chain ? make_unary(Kind::OptionalChain, node->position, node) : node;
    }
  }
}

Node* Parser::parse_new() {
  if (is_exhausted()) return fail_unexpected();
  uint32_t position = token().begin;
  lexer_.advance();
  if (accept(T::Dot)) {
    expect(Word::Target);
    if (!context_.allows_new_target) fail(position, "new.target expression is not allowed here");
    return refer_to(atoms_[Word::NewTarget], position);
  }
  uint32_t begin = token().begin;
  Node* callee = parse_primary();
  if (callee->is_bare(Kind::ImportCall)) fail(begin, "Cannot use new with import");
  if (callee->is(Kind::Super) && at(T::LeftParen)) fail(begin, "'super' keyword unexpected here");
  Call* call = make_call(Kind::New, parse_suffixes(callee, begin, false), begin);
  call->position = position;
  if (at(T::LeftParen)) parse_arguments(call->arguments, Cover::No);
  return call;
}

Node* Parser::parse_super() {
  auto* node = make<Super>(Kind::Super, token().begin);
  lexer_.advance();
  node->receiver = refer_to(Word::This);
  if (at(T::LeftParen) && context_.allows_super_call) {
    node->home = refer_to(Word::Constructor);
    node->new_target = refer_to(Word::NewTarget);
    node->fields = refer_to(Word::Fields);
  } else if ((at(T::Dot) || at(T::LeftBracket)) && context_.allows_super_property) {
    node->home = refer_to(Word::HomeObject);
  } else {
    fail(node->position, "'super' keyword unexpected here");
  }
  return node;
}

Node* Parser::parse_import_expression() {
  uint32_t position = token().begin;
  lexer_.advance();
  if (accept(T::Dot)) {
    expect(Word::Meta);
    if (!unit_.is_module) fail(position, "Cannot use 'import.meta' outside a module");
    return make(Kind::ImportMeta, position);
  }
  if (!accept(T::LeftParen)) fail(position, "Cannot use import statement outside a module");
  Binary* call = make_binary(Kind::ImportCall, position, parse_enclosed_assignment(), nullptr);
  if (accept(T::Comma) && !at(T::RightParen)) {
    call->right = parse_enclosed_assignment();
    accept(T::Comma);
  }
  expect(T::RightParen);
  return call;
}

}  // namespace weft::js::compiler
