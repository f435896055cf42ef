#include <utility>

#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {
namespace {

constexpr uint32_t kMaxParameters = 30000;

}  // namespace

FunctionHeader Parser::parse_function_prefix() {
  FunctionHeader header{.begin = token().begin};
  header.is_async = accept(Word::Async);
  expect(T::Function);
  header.is_generator = accept(T::Star);
  return header;
}

Node* Parser::parse_function_expression() {
  FunctionHeader header = parse_function_prefix();
  header.is_expression = true;
  if (at(T::Identifier)) {
    // The name obeys the function's own rules, and not those around it.
    Word word = token().atom->word;
    if ((word == Word::Yield && header.is_generator) || (word == Word::Await && (header.is_async || unit_.is_module))) {
      fail_unexpected();
    }
    header.name = token().atom;
    lexer_.advance();
  }
  return parse_function(header);
}

Node* Parser::parse_function_declaration(bool is_default_export) {
  auto* declaration = make<FunctionDeclaration>(Kind::FunctionDeclaration, token().begin);
  FunctionHeader header = parse_function_prefix();
  if (!is_default_export || at(T::Identifier)) header.name = parse_name();
  declaration->function = parse_function(header);
  declare_function(*declaration);
  return declaration;
}

bool Parser::is_known_arrow() const { return !is_first_pass_ && unit_.summaries.contains(token().begin); }

Node* Parser::parse_arrow(uint32_t begin, bool is_async) {
  return parse_function({.form = Form::Arrow, .is_async = is_async, .allows_in = allows_in_, .begin = begin});
}

Function* Parser::new_function(const FunctionHeader& header) {
  auto* function = make<Function>(Kind::Function, header.begin);
  function->header = header;
  function->body = arena_.make<FunctionBody>();
  return function;
}

// Starts at the parameters. The result has no body, only what its summary says.
Function* Parser::parse_function(FunctionHeader header) {
  if (is_typescript_) skip_type_parameters();
  header.parameters_begin = token().begin;
  auto known = unit_.summaries.find(header.parameters_begin);
  const FunctionSummary& summary = known != unit_.summaries.end() ? known->second : summarize(header);
  lexer_.seek(summary.header.end);
  auto* function = make<Function>(Kind::Function, header.begin);
  function->header = summary.header;
  for (Atom* name : summary.free_names) capture(*function, name);
  if (summary.header.has_eval) note_eval_in_scopes();
  return function;
}

const FunctionSummary& Parser::summarize(const FunctionHeader& header) {
  SyntaxArena::Mark mark = arena_.mark();
  size_t first = references_.size();
  Function* function = new_function(header);
  parse_function_text(*function);

  uint32_t stamp = atoms_.new_stamp();
  std::span free(references_.begin() + static_cast<ptrdiff_t>(first), references_.end());
  auto repeated = std::ranges::remove_if(
      free, [&](Identifier* reference) { return std::exchange(reference->name->stamp, stamp) == stamp; });
  std::span<Atom*> names = unit_.summary_arena.make_array<Atom*>(free.size() - repeated.size());
  std::ranges::transform(free.first(names.size()), names.begin(), &Identifier::name);
  // The parser may go back and read this text in another way, so what has failed must not be found again.
  FunctionSummary& summary =
      unit_.summaries[lexer_.error() ? UINT32_MAX : header.parameters_begin] = {function->header, names};
  references_.resize(first);
  arena_.release(mark);
  return summary;
}

// Returns the context to restore.
Parser::Context Parser::enter_function(Function& function) {
  FunctionHeader& header = function.header;
  Context inner{.function = &function, .is_strict = context_.is_strict, .allows_return = true};
  header.is_strict = inner.is_strict;
  inner.allows_yield = header.is_generator;
  inner.allows_await = header.is_async;
  inner.reserves_await = unit_.is_module || header.form == Form::StaticBlock;
  if (header.form == Form::Arrow) {
    // The first two hold only for the parameters.
    inner.allows_yield = context_.allows_yield;
    inner.reserves_await = context_.allows_await || context_.reserves_await;
    inner.allows_arguments = context_.allows_arguments;
    inner.allows_new_target = context_.allows_new_target;
    inner.allows_super_property = context_.allows_super_property;
    inner.allows_super_call = context_.allows_super_call;
  } else {
    inner.allows_return = inner.allows_arguments = header.form != Form::Initializer && header.form != Form::StaticBlock;
    inner.allows_new_target = true;
    inner.allows_super_property = header.has_home_object();
    inner.allows_super_call = header.form == Form::DerivedConstructor;
  }
  return std::exchange(context_, std::move(inner));
}

void Parser::parse_function_text(Function& function) {
  FunctionHeader& header = function.header;
  FunctionBody& body = *function.body;
  Context outer = enter_function(function);
  uint32_t assignments = assignment_count_;
  bool allowed_in = std::exchange(allows_in_, true);
  OpenScope name_scope = open_scope(ScopeKind::Block);
  if (header.is_expression && header.name) scope_->add(arena_, header.name, VariableKind::FunctionName);
  body.name_scope = scope_;
  OpenScope scope = open_scope(ScopeKind::Function);
  body.scope = body.body_scope = scope_;

  if (header.form != Form::StaticBlock) parse_parameters(function);
  uint32_t parameters_end = lexer_.previous_end();
  if (is_typescript_) skip_return_type();
  if (header.form == Form::Arrow) {
    outer.last_await_name = std::max(outer.last_await_name, context_.last_await_name);
    context_.allows_yield = false;
    context_.reserves_await = unit_.is_module;
    if (token().follows_newline) fail_unexpected();
    expect(T::Arrow);
    if (consequent_start_ == header.begin) consequent_start_ = token().begin;
  }
  if (header.form == Form::BaseConstructor) body.fields = refer_to(Word::Fields);
  parse_body(function);
  check_parameters(function);
  header.end = body.end = lexer_.previous_end();

  close_function_scope(scope, function);
  Variable* own_name = scope_->variables.first;
  auto is_own_name = [&](Identifier* reference) { return reference->name == own_name->name; };
  if (own_name && !header.has_eval &&
      std::none_of(references_.begin() + ptrdiff_t(scope.first_reference), references_.end(), is_own_name)) {
    scope_->variables = {};
  }
  close_scope(name_scope);
  if (unit_.keeps_scopes) {
    refer_to(atoms_.intern(Capture::kKeeperName), header.begin);
    if (header.form == Form::Arrow) refer_to(Word::This);
  }
  last_parameters_end_ = parameters_end;
  allows_in_ = allowed_in;
  assignment_count_ = assignments;
  context_ = std::move(outer);
}

void Parser::parse_parameters(Function& function) {
  FunctionBody& body = *function.body;
  context_.in_parameters = true;
  if (function.header.form == Form::Arrow && !at(T::LeftParen)) {
    body.parameters.append(parse_binding_name(VariableKind::Parameter));
  } else if (is_typescript_) {
    parse_typed_parameters(body);
  } else {
    expect(T::LeftParen);
    while (until(T::RightParen)) {
      body.parameters.append(at(T::Ellipsis) ? parse_rest_binding(VariableKind::Parameter, T::RightParen)
                                             : parse_binding_element(VariableKind::Parameter));
      if (!at(T::RightParen)) expect(T::Comma);
    }
  }
  context_.in_parameters = false;
  if (body.parameters.size > kMaxParameters) fail(function.position, "Too many parameters in function definition");

  bool counts = true;
  function.header.length = 0;
  for (Node& parameter : body.parameters) {
    body.has_plain_parameters &= parameter.is(Kind::Identifier);
    counts &= !parameter.is(Kind::Assign) && !parameter.is(Kind::Spread);
    function.header.length += counts;
  }
  if (body.has_plain_parameters) return;
  for (Variable& variable : scope_->variables) {
    if (variable.kind == VariableKind::Parameter) variable.kind = VariableKind::Let;
  }
}

// After the body, which may have made the function strict.
void Parser::check_parameters(Function& function) {
  const FunctionHeader& header = function.header;
  const FunctionBody& body = *function.body;
  uint32_t position = header.parameters_begin;
  if (header.name) check_binding_name(header.name, header.begin);
  for (Node& parameter : body.parameters) {
    if (parameter.is(Kind::Identifier)) check_binding_name(parameter.as<Identifier>().name, parameter.position);
  }
  if (context_.has_duplicate_parameter &&
      (header.is_strict || !body.has_plain_parameters || header.form != Form::Plain)) {
    fail(position, "Duplicate parameter name not allowed in this context");
  }
  if (header.form == Form::Getter && !body.parameters.empty())
    fail(position, "Getter must not have any formal parameters.");
  if (header.form == Form::Setter && (body.parameters.size != 1 || body.parameters.first->is(Kind::Spread))) {
    fail(position, "Setter must have exactly one formal parameter.");
  }
}

void Parser::parse_body(Function& function) {
  FunctionBody& body = *function.body;
  OpenScope scope{};
  if (!body.has_plain_parameters) {
    scope = open_scope(ScopeKind::Body);
    body.body_scope = scope_;
  }
  if (function.header.form == Form::Arrow && !at(T::LeftBrace)) {
    allows_in_ = function.header.allows_in;
    uint32_t position = token().begin;
    body.statements.append(make_unary(Kind::Return, position, parse_assignment()));
  } else {
    expect(T::LeftBrace);
    parse_directives(function);
    while (until(T::RightBrace)) body.statements.append(parse_statement(Place::List));
    hoist_block_functions();
  }
  if (body.has_plain_parameters) return;
  // A `var arguments` starts as the arguments object.
  Variable* arguments = scope_->find(atoms_[Word::Arguments]);
  close_scope(scope);
  if (arguments && function.header.form != Form::Arrow) refer_to(Word::Arguments);
}

void Parser::parse_directives(Function& function) {
  std::optional<uint32_t> legacy_escape;
  while (at(T::String)) {
    bool says_strict = token().text == "use strict" && !token().has_escape;
    if (token().is_legacy) legacy_escape = token().begin;
    Node* statement = parse_statement(Place::List);
    function.body->statements.append(statement);
    if (!statement->is(Kind::Expression) || !statement->as<Unary>().operand->is(Kind::String)) return;
    if (!says_strict) continue;
    context_.is_strict = function.header.is_strict = true;
    if (legacy_escape) fail(*legacy_escape, "Octal escape sequences are not allowed in strict mode.");
    if (!function.body->has_plain_parameters) {
      fail(statement->position, "Illegal 'use strict' directive in function with non-simple parameter list");
    }
  }
}

}  // namespace weft::js::compiler
