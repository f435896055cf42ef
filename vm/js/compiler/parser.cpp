#include "vm/js/compiler/parser.h"

#include "gc/heap.h"

namespace weft::js::compiler {

Parser::Parser(gc::Heap& heap, SourceUnit& unit, SyntaxArena& arena, Scope* outer)
    : heap_(heap),
      unit_(unit),
      atoms_(unit.atoms),
      arena_(arena),
      lexer_(unit.text, atoms_, arena, !unit.is_module),
      scope_(outer) {
  context_.reserves_await = unit.is_module;
}

bool Parser::until(TokenKind close) {
  if (at(T::End)) fail_unexpected();
  return !at(T::End) && !accept(close);
}

void Parser::expect_semicolon() {
  if (!accept(T::Semicolon) && !at(T::RightBrace) && !at(T::End) && !token().follows_newline) fail_unexpected();
}

Node* Parser::fail_unexpected() {
  std::string text = unit_.text.substr(token().begin, token().end - token().begin);
  std::string message = "Unexpected token '" + text + "'";
  if (at(T::End)) message = "Unexpected end of input";
  if (at(T::Number) || at(T::BigInt)) message = "Unexpected number";
  if (at(T::String)) message = "Unexpected string";
  if (at(T::Template)) message = "Unexpected template string";
  if (at(T::Identifier) || at(T::PrivateName)) message = "Unexpected identifier '" + text + "'";
  if (at(T::EscapedKeyword)) message = "Keyword must not contain escaped characters";
  uint32_t name = context_.last_await_name;
  if (std::string_view(unit_.text).substr(name, lexer_.previous_end() - name) == "await") {
    message = "await is only valid in async functions and the top level bodies of modules";
  }
  fail(token().begin, std::move(message));
  return make(Kind::Null, token().begin);
}

void Parser::fail_not_a_pattern(uint32_t cover_error) {
  fail(cover_error, unit_.text[cover_error] == '=' ? "Invalid shorthand property initializer"
                                                   : "Duplicate __proto__ fields are not allowed in object literals");
}

bool Parser::is_exhausted() {
  constexpr size_t kBytesBetweenChecks = 64 << 10;
  if (size_t bytes = arena_.size_in_bytes() + (is_first_pass_ ? token().begin : 0); bytes > checked_bytes_) {
    checked_bytes_ = bytes + kBytesBetweenChecks;
    size_t uncharged = is_first_pass_ ? unit_.size_in_bytes() + unit_.summaries.size() * sizeof(Code) : 0;
    if (!heap_.could_fit(arena_.size_in_bytes() + uncharged)) {
      lexer_.fail(token().begin, "Out of memory", CompileError::kTooComplex);
      return true;
    }
  }
  if (!stack_.is_spent()) return false;
  lexer_.fail(token().begin, "Maximum call stack size exceeded", CompileError::kTooComplex);
  return true;
}

Function* Parser::begin_program(Form form, bool is_strict) {
  Function* function = new_function({.form = form, .is_strict = is_strict, .end = uint32_t(unit_.text.size())});
  context_.function = function;
  context_.is_strict = is_strict;
  program_scope_ = open_scope(form == Form::Script ? ScopeKind::Global : ScopeKind::Function);
  function->body->scope = function->body->body_scope = scope_;
  lexer_.seek(0);
  return function;
}

// Resolves what is left against the scopes around the text.
void Parser::finish_program() {
  if (unit_.charge.is_empty()) unit_.charge.add(heap_, unit_.size_in_bytes(), gc::Account::Code);
  unit_.own_name = lexer_.source_url();
  unit_.map_url = lexer_.source_map_url();
  for (Identifier* reference : references_) {
    for (Scope* scope = scope_; scope != nullptr && reference->variable == nullptr; scope = scope->parent) {
      reference->variable = scope->find(reference->name);
    }
    if (reference->variable == nullptr && reference->name->is_private()) {
      fail(reference->position,
           "Private field '" + std::string(reference->name->text) + "' must be declared in an enclosing class");
    }
  }
}

Function* Parser::parse_script(Form form, bool is_strict) {
  for (Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    context_.allows_new_target |= scope->find(atoms_[Word::NewTarget]) != nullptr;
    context_.allows_super_property |= scope->find(atoms_[Word::HomeObject]) != nullptr;
    context_.allows_super_call |= scope->find(atoms_[Word::Constructor]) != nullptr;
    context_.allows_arguments &= scope->find(atoms_[Word::InInitializer]) == nullptr;
  }
  Function* function = begin_program(form, is_strict);
  parse_directives(*function);
  if (form == Form::Eval && !context_.is_strict) scope_->kind = ScopeKind::SloppyEval;
  while (!at(T::End)) function->body->statements.append(parse_statement(Place::List));
  hoist_block_functions();
  close_scope(program_scope_);
  finish_program();
  return function;
}

Function* Parser::parse_script_that_may_await() {
  context_.allows_await = true;
  return parse_script(Form::Script, false);
}

Function* Parser::parse_module(ModuleSyntax& module) {
  module_ = &module;
  context_.allows_await = true;
  Function* function = begin_program(Form::Module, true);
  declare_var(atoms_[Word::This], 0);
  while (!at(T::End)) function->body->statements.append(parse_module_item());
  resolve_exports();
  close_scope(program_scope_);
  finish_program();
  return function;
}

Function* Parser::parse_whole_text_as_body(std::span<const std::string_view> parameters) {
  context_.allows_return = context_.allows_new_target = true;
  Function* function = begin_program(Form::Plain, false);
  function->header.length = static_cast<uint16_t>(parameters.size());
  unit_.body_parameters.emplace();
  for (std::string_view text : parameters) {
    *unit_.body_parameters += (unit_.body_parameters->empty() ? "" : ", ") + std::string(text);
    Atom* name = atoms_.intern(text);
    declare(name, VariableKind::Parameter, 0);
    function->body->parameters.append(refer_to(name, 0));
  }
  parse_directives(*function);
  while (!at(T::End)) function->body->statements.append(parse_statement(Place::List));
  hoist_block_functions();
  close_function_scope(program_scope_, *function);
  finish_program();
  return function;
}

Function* Parser::parse_dynamic_function(FunctionHeader header, uint32_t parameters_end) {
  Function* function = parse_again(header);
  if (last_parameters_end_ != parameters_end + 1) fail(parameters_end, "Arg string terminates parameters early");
  if (!at(T::End)) fail_unexpected();
  return function;
}

Function* Parser::parse_again(const FunctionHeader& header) {
  // An arrow inherits these, and the first pass has checked it.
  context_.allows_new_target = context_.allows_super_property = context_.allows_super_call = true;
  context_.is_strict = header.is_strict;
  Function* function = new_function(header);
  lexer_.seek(header.parameters_begin);
  parse_function_text(*function);
  finish_program();
  return function;
}

}  // namespace weft::js::compiler
