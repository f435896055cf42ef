// Turns source text into tokens, and keeps the first error of a compilation.
//
// After an error every token is the end of the file, so the parser unwinds by its ordinary paths and checks nothing.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "vm/bytecode/code.h"

namespace weft {
class Space;
}

namespace weft::lua {

// Keywords come first, in alphabetical order.
// clang-format off
#define WEFT_LUA_TOKENS(X)                                                                                             \
  X(And, "and") X(Break, "break") X(Do, "do") X(Else, "else") X(ElseIf, "elseif") X(End, "end") X(False, "false")      \
  X(For, "for") X(Function, "function") X(Goto, "goto") X(If, "if") X(In, "in") X(Local, "local") X(Nil, "nil")        \
  X(Not, "not") X(Or, "or") X(Repeat, "repeat") X(Return, "return") X(Then, "then") X(True, "true") X(Until, "until")  \
  X(While, "while")                                                                                                    \
  X(Plus, "+") X(Minus, "-") X(Star, "*") X(Percent, "%") X(Caret, "^") X(Slash, "/") X(DoubleSlash, "//")             \
  X(Ampersand, "&") X(Bar, "|") X(Tilde, "~") X(ShiftLeft, "<<") X(ShiftRight, ">>") X(Hash, "#") X(Concat, "..")      \
  X(Equal, "==") X(NotEqual, "~=") X(Less, "<") X(LessEqual, "<=") X(Greater, ">") X(GreaterEqual, ">=")               \
  X(Assign, "=") X(LeftParen, "(") X(RightParen, ")") X(LeftBrace, "{") X(RightBrace, "}") X(LeftBracket, "[")         \
  X(RightBracket, "]") X(DoubleColon, "::") X(Semicolon, ";") X(Colon, ":") X(Comma, ",") X(Dot, ".")                  \
  X(Ellipsis, "...")                                                                                                   \
  X(EndOfFile, "<eof>") X(Number, "<number>") X(Name, "<name>") X(String, "<string>") X(Stray, "<character>")
// clang-format on

enum class TokenKind : uint8_t {
#define WEFT_TOKEN(name, text) name,
  WEFT_LUA_TOKENS(WEFT_TOKEN)
#undef WEFT_TOKEN
};

std::string describe(TokenKind kind);  // As messages name it.

// A place between two tokens.
struct Position {
  uint32_t offset = 0;
  int line = 1;
};

struct Token {
  TokenKind kind = TokenKind::EndOfFile;
  uint32_t begin = 0;
  Position end;
  Value value;  // Of a number, a name or a string.
};

class Lexer {
 public:
  Lexer(Space& space, const Source& source, Position start);

  const Token& token() const { return token_; }
  Position consumed() const { return consumed_; }  // The end of the token before this one.
  void advance();
  TokenKind peek();

  // Within one chunk equal texts are one string, however long, so names compare by address.
  String* intern(std::string_view text);

  void fail(std::string_view message);
  void fail_near_token(std::string_view message);
  bool failed() const { return !error_.empty(); }
  const std::string& error() const { return error_; }

 private:
  void scan(Token& token);
  TokenKind scan_kind(Token& token);
  TokenKind scan_symbol();
  TokenKind scan_word(Token& token);
  TokenKind scan_number(Token& token);
  TokenKind scan_quoted(Token& token);
  TokenKind scan_bracket(Token& token);
  bool scan_long_text(size_t level, std::string_view what);
  bool scan_escape();
  bool scan_unicode_escape(const char* escape);
  void skip_comment();
  void skip_newline();
  bool accept(char expected);
  bool at_end() const { return cursor_ == end_; }

  TokenKind fail_near(std::string_view message, std::string_view text);
  bool fail_in_escape(std::string_view message, const char* escape);
  void fail_at(int line, std::string_view message);

  Space& space_;
  const Source& source_;
  const char* cursor_;
  const char* end_;  // At a NUL, so looking one byte ahead needs no check.
  int line_;
  Token token_, next_;
  bool has_next_ = false;
  Position consumed_;
  std::string buffer_;
  std::unordered_map<std::string_view, String*> long_strings_;
  std::string error_;
};

}  // namespace weft::lua
