// Cuts source text into tokens, one at a time. It cannot tell a regular expression from a division, nor the rest of a
// template from a closing brace, so there the parser asks it to read the current token again.
//
// The first error sticks: after it every token is End, which unwinds the parser without any further checks.
#pragma once

#include <optional>
#include <string>

#include "vm/js/compiler/atoms.h"

namespace weft::js::compiler {

struct CompileError {
  enum Kind : uint8_t { kSyntax, kTooComplex, kNeedsTransform };  // The last is TypeScript that is more than types.

  Kind kind;
  uint32_t position;
  std::string message;
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool follows_newline = false;
  bool has_escape = false;
  bool is_legacy = false;         // A number or an escape that strict code and untagged templates forbid.
  bool is_template_tail = false;  // No substitution follows.
  uint32_t begin = 0, end = 0;
  Atom* atom = nullptr;
  double number = 0;
  std::string_view text;  // A string's value, a BigInt's digits with their prefix, or a pattern.
  std::string_view raw;   // A template's raw text, or a pattern's flags.
};

class Lexer {
 public:
  // A NUL must follow the text.
  Lexer(std::string_view text, Atoms& atoms, SyntaxArena& arena, bool allows_html_comments);

  const Token& token() const { return token_; }
  uint32_t previous_end() const { return previous_end_; }
  void advance();
  Token peek();
  void seek(uint32_t position);  // As if a token had just ended there.
  void rescan_as_regexp();
  void rescan_as_template();

  // A position to go back to. In TypeScript the parser sometimes tries one reading of the text and gives it up; going
  // back also forgets any error that the attempt caused.
  struct Mark {
    Token token;
    uint32_t previous_end;
    bool had_failed;
  };
  Mark mark() const { return {token_, previous_end_, error_.has_value()}; }
  void return_to(const Mark& mark);
  void take_first_character() { seek(token_.begin + 1); }  // Splits a token such as `>>`, which closes two lists.

  void fail(uint32_t position, std::string message, CompileError::Kind kind = CompileError::kSyntax);
  const std::optional<CompileError>& error() const { return error_; }
  // From the last comment so far of the form `//# sourceURL=NAME`, and its like.
  std::string_view source_url() const { return source_url_; }
  std::string_view source_map_url() const { return source_map_url_; }

 private:
  uint32_t offset() const { return static_cast<uint32_t>(cursor_ - begin_); }
  bool at_end() const { return cursor_ >= end_; }
  bool accept(char c);
  bool accept(std::string_view text);
  char32_t peek_code_point() const;
  TokenKind invalid(const char* message = "Invalid or unexpected token");
  void finish_token(TokenKind kind);

  void skip_blanks();
  bool skip_rare_blank();
  void skip_line();
  void skip_line_comment();
  void skip_block_comment();

  TokenKind scan();
  TokenKind scan_punctuator();
  TokenKind operator_or_assignment(TokenKind kind) { return accept('=') ? with_assignment(kind) : kind; }
  TokenKind scan_name(const char* start);
  TokenKind scan_unusual_name(const char* start);

  TokenKind scan_number();
  TokenKind scan_integer(int radix);
  TokenKind scan_decimal();
  bool scan_digits(int radix);

  TokenKind scan_string();
  TokenKind scan_template();
  bool scan_escape();
  std::optional<char32_t> scan_hex(int digits);
  std::optional<char32_t> scan_unicode_escape();

  const char* begin_;
  const char* cursor_;
  const char* end_;
  Atoms& atoms_;
  SyntaxArena& arena_;
  bool allows_html_comments_;
  Token token_;
  uint32_t previous_end_ = 0;
  std::string buffer_;
  std::string_view source_url_, source_map_url_;
  std::optional<CompileError> error_;
};

}  // namespace weft::js::compiler
