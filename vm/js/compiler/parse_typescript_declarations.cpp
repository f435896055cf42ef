// TypeScript's statements. Those that declare only types are skipped; those that stand for code are refused.
#include "vm/js/compiler/parser.h"

namespace weft::js::compiler {

// `begin` is where the statement starts, which may be at an `export` that has been taken.
bool Parser::skip_type_declaration(uint32_t begin) {
  if (at(T::Enum) || (at(T::Const) && lexer_.peek().kind == T::Enum)) return fail_needs_transform(begin, "enum"), true;
  if (at(T::Function) || at_async_function()) {
    auto is_overload = [&] {
      parse_function_prefix();
      accept(T::Identifier);
      types_.skip_signature();
      return !at(T::LeftBrace);
    };
    if (!try_reading(is_overload)) return false;
    expect_semicolon();
  } else if (at(T::Import) || at(T::Export)) {
    return !unit_.is_module && (skip_type_import() || skip_type_export());
  } else if (skip_abstract() || !skip_declaration_without_code()) {
    return false;
  }
  note_skipped(begin);
  return true;
}

bool Parser::skip_abstract() {
  if (!types_.at("abstract")) return false;
  if (Token next = lexer_.peek(); next.kind != T::Class || next.follows_newline) return false;
  uint32_t begin = token().begin;
  lexer_.advance();
  note_skipped(begin);
  return true;
}

// Skips `type`, `interface` and the like. Each of those words is a plain name, unless another follows it on its line.
bool Parser::skip_declaration_without_code() {
  auto at_keyword = [&](std::string_view word) {
    if (!types_.at(word)) return false;
    Token next = lexer_.peek();
    if (next.follows_newline || is_word(next, Word::As) || is_one_of(next.kind, T::In, T::Instanceof)) return false;
    return is_identifier_name(next.kind) || (word == "module" && next.kind == T::String);
  };
  bool is_ambient = at_keyword("declare") && (lexer_.advance(), true);
  auto skip_named_body = [&] {
    lexer_.advance();
    types_.skip_name();
    types_.skip_type_parameters();
    types_.skip_heritage();
    types_.skip_brackets();
  };

  if (at_keyword("type")) {
    lexer_.advance();
    types_.skip_name();
    types_.skip_type_parameters();
    expect(T::Assign);
    types_.skip_type();
    expect_semicolon();
  } else if (at_keyword("interface")) {
    skip_named_body();
  } else if (at_keyword("namespace") || at_keyword("module")) {
    if (types_.at("module") && lexer_.peek().kind != T::String)
      lexer_.fail(token().begin, "`module` keyword is not supported. Use `namespace` instead.",
                  CompileError::kNeedsTransform);
    if (!is_ambient) return skip_namespace(), true;
    do lexer_.advance();
    while (lexer_.advance(), at(T::Dot));
    at(T::LeftBrace) ? types_.skip_brackets() : expect_semicolon();
  } else if (!is_ambient) {
    return false;
  } else if (types_.accept("global")) {
    types_.skip_brackets();
  } else if (at(T::Function) || at_async_function()) {
    parse_function_prefix();
    types_.skip_name();
    types_.skip_signature();
    expect_semicolon();
  } else if (types_.accept("abstract") || at(T::Class) || at(T::Enum) ||
             (at(T::Const) && lexer_.peek().kind == T::Enum && accept(T::Const))) {
    skip_named_body();
  } else {
    if (!accept(T::Var) && !accept(T::Const)) expect(Word::Let);
    do {
      at(T::Identifier) ? lexer_.advance() : types_.skip_brackets();
      skip_annotation();
      if (accept(T::Assign)) types_.skip_type();  // A constant.
    } while (accept(T::Comma));
    expect_semicolon();
  }
  return true;
}

// A namespace without `declare` may hold nothing but types.
void Parser::skip_namespace() {
  uint32_t begin = token().begin;
  do lexer_.advance();
  while (types_.skip_name(), at(T::Dot));
  expect(T::LeftBrace);
  while (!is_exhausted() && until(T::RightBrace)) {
    if (accept(T::Semicolon) || skip_type_import()) continue;
    accept(T::Export);
    if (!skip_declaration_without_code()) fail_needs_transform(begin, "namespace declaration");
  }
}

bool Parser::skip_type_import() {
  if (!at(T::Import)) return false;
  uint32_t begin = token().begin;
  auto is_only_a_type = [&] {
    lexer_.advance();
    bool says_type = types_.at("type");
    if (!accept(T::Identifier)) return false;
    if (at(T::Assign)) fail_needs_transform(begin, "import equals declaration");
    // `type` may itself be the name of a default import.
    return says_type && !at(T::Comma) && (!at(Word::From) || lexer_.peek().kind != T::String);
  };
  if (!try_reading(is_only_a_type)) return false;
  if (accept(T::Star)) expect(Word::As);
  at(T::LeftBrace) ? types_.skip_brackets() : types_.skip_name();
  if (accept(T::Assign)) {
    do types_.skip_name();
    while (accept(T::Dot));
    if (at(T::LeftParen)) types_.skip_brackets();
  } else {
    expect(Word::From);
    expect(T::String);
    if (accept(T::With)) types_.skip_brackets();
  }
  expect_semicolon();
  note_skipped(begin);
  return true;
}

bool Parser::skip_type_export() {
  if (!at(T::Export)) return false;
  uint32_t begin = token().begin;
  Lexer::Mark start = lexer_.mark();
  lexer_.advance();
  if (at(T::Assign)) fail_needs_transform(begin, "export assignment");
  if (at(T::Import)) {
    if (!skip_type_import()) fail_unexpected();
  } else if (accept(Word::As)) {  // `export as namespace name`
    types_.skip_name();
    types_.skip_name();
    expect_semicolon();
  } else if (types_.at("type") && is_one_of(lexer_.peek().kind, T::LeftBrace, T::Star)) {
    lexer_.advance();
    if (!accept(T::Star)) types_.skip_brackets();
    if (accept(Word::As)) parse_export_name();
    if (accept(Word::From)) expect(T::String);
    if (accept(T::With)) types_.skip_brackets();
    expect_semicolon();
  } else if (accept(T::Default), at(T::Import) || at(T::Export) || !skip_type_declaration(begin)) {
    if (!lexer_.error()) lexer_.return_to(start);
    return lexer_.error().has_value();
  }
  note_skipped(begin);
  return true;
}

// `type T` or `type T as U`, in braces. With one word less, `type` is the name of a value: `type`, or `type as U`.
bool Parser::skip_type_specifier() {
  if (!types_.at("type")) return false;
  uint32_t begin = token().begin;
  auto has_even_length = [&] {
    int words = 0;
    for (; is_identifier_name(token().kind) || at(T::String); words++) lexer_.advance();
    return words == 2 || words == 4;
  };
  if (!try_reading(has_even_length)) return false;
  if (!at(T::RightBrace)) expect(T::Comma);
  note_skipped(begin);
  return true;
}

}  // namespace weft::js::compiler
