#include "vm/lua/compiler/lexer.h"

#include <fmt/core.h>

#include <array>

#include <algorithm>
#include "vm/lua/numbers.h"
#include "vm/object/space.h"
#include "vm/support/digits.h"
#include "vm/support/one_of.h"
#include "vm/support/utf8.h"

namespace weft::lua {
namespace {

constexpr std::string_view kSpellings[] = {
#define WEFT_TOKEN(name, text) text,
    WEFT_LUA_TOKENS(WEFT_TOKEN)
#undef WEFT_TOKEN
};
constexpr size_t kKeywordCount = static_cast<size_t>(TokenKind::While) + 1;
static_assert(kSpellings[0] == "and" && std::ranges::is_sorted(kSpellings, kSpellings + kKeywordCount));
constexpr size_t kSafeDecimalDigits = 18;  // So many always fit in an integer.

// These ignore the locale.
constexpr bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// For each first byte, the first keyword that is not before it.
constexpr auto kFirstKeyword = [] {
  std::array<uint8_t, 128> first{};
  uint8_t keyword = 0;
  for (size_t byte = 0; byte < first.size(); byte++) {
    while (keyword < kKeywordCount && static_cast<size_t>(kSpellings[keyword][0]) < byte) keyword++;
    first[byte] = keyword;
  }
  return first;
}();

TokenKind classify_word(std::string_view word) {
  for (size_t i = kFirstKeyword[word[0]]; i < kFirstKeyword[word[0] + 1]; i++) {
    if (kSpellings[i] == word) return static_cast<TokenKind>(i);
  }
  return TokenKind::Name;
}

// The number of '=' after the bracket.
size_t bracket_level(const char* bracket) {
  size_t level = 0;
  while (bracket[level + 1] == '=') level++;
  return level;
}

}  // namespace

std::string describe(TokenKind kind) {
  std::string_view spelling = kSpellings[static_cast<size_t>(kind)];
  bool is_category =
      is_one_of(kind, TokenKind::EndOfFile, TokenKind::Number, TokenKind::Name, TokenKind::String, TokenKind::Stray);
  return is_category ? std::string(spelling) : fmt::format("'{}'", spelling);
}

Lexer::Lexer(Space& space, const Source& source, Position start)
    : space_(space),
      source_(source),
      cursor_(source.text.data() + start.offset),
      end_(source.text.data() + source.text.size()),
      line_(start.line),
      consumed_(start) {
  scan(token_);
}

void Lexer::advance() {
  consumed_ = token_.end;
  if (!has_next_) return scan(token_);
  token_ = next_;
  has_next_ = false;
}

TokenKind Lexer::peek() {
  if (!has_next_) scan(next_);
  has_next_ = true;
  return next_.kind;
}

String* Lexer::intern(std::string_view text) {
  if (text.size() <= String::kMaxInternedLength) return space_.string(text);
  if (auto known = long_strings_.find(text); known != long_strings_.end()) return known->second;
  String* string = space_.string(text);
  if (!string) {
    fail("not enough memory");
    return space_.string("");
  }
  long_strings_.emplace(string->view(), string);
  return string;
}

void Lexer::scan(Token& token) {
  TokenKind kind = scan_kind(token);
  token.kind = failed() ? TokenKind::EndOfFile : kind;
  token.end = {static_cast<uint32_t>(cursor_ - source_.text.data()), line_};
}

TokenKind Lexer::scan_kind(Token& token) {
  for (;;) {
    if (*cursor_ == ' ') {
      cursor_++;
    } else if (is_newline(*cursor_)) {
      skip_newline();
    } else if (is_space(*cursor_)) {
      cursor_++;
    } else if (cursor_[0] == '-' && cursor_[1] == '-') {
      skip_comment();
    } else {
      break;
    }
  }
  token.begin = static_cast<uint32_t>(cursor_ - source_.text.data());
  char first = *cursor_;
  if (is_letter(first)) return scan_word(token);
  if (is_digit(first) || (first == '.' && is_digit(cursor_[1]))) return scan_number(token);
  if (first == '"' || first == '\'') return scan_quoted(token);
  if (first == '[') return scan_bracket(token);
  return at_end() ? TokenKind::EndOfFile : scan_symbol();
}

bool Lexer::accept(char expected) {
  if (*cursor_ != expected) return false;
  cursor_++;
  return true;
}

TokenKind Lexer::scan_symbol() {
  using enum TokenKind;
  switch (*cursor_++) {
    case '+': return Plus;
    case '-': return Minus;
    case '*': return Star;
    case '%': return Percent;
    case '^': return Caret;
    case '&': return Ampersand;
    case '|': return Bar;
    case '#': return Hash;
    case '(': return LeftParen;
    case ')': return RightParen;
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case ']': return RightBracket;
    case ';': return Semicolon;
    case ',': return Comma;
    case '/': return accept('/') ? DoubleSlash : Slash;
    case '~': return accept('=') ? NotEqual : Tilde;
    case '=': return accept('=') ? Equal : Assign;
    case ':': return accept(':') ? DoubleColon : Colon;
    case '<':
      if (accept('<')) return ShiftLeft;
      return accept('=') ? LessEqual : Less;
    case '>':
      if (accept('>')) return ShiftRight;
      return accept('=') ? GreaterEqual : Greater;
    case '.':
      if (!accept('.')) return Dot;
      return accept('.') ? Ellipsis : Concat;
    default: return Stray;
  }
}

// "\r\n" and "\n\r" are one line break each.
void Lexer::skip_newline() {
  cursor_ += is_newline(cursor_[1]) && cursor_[1] != cursor_[0] ? 2 : 1;
  if (++line_ == INT32_MAX) fail_at(line_, "chunk has too many lines");
}

void Lexer::skip_comment() {
  cursor_ += 2;
  if (*cursor_ == '[') {
    size_t level = bracket_level(cursor_);
    if (cursor_[level + 1] == '[') {
      scan_long_text(level, "comment");
      return;
    }
  }
  const char* cursor = cursor_;
  while (cursor != end_ && !is_newline(*cursor)) cursor++;
  cursor_ = cursor;
}

TokenKind Lexer::scan_word(Token& token) {
  const char* end = cursor_;
  while (is_letter(*end) || is_digit(*end)) end++;
  std::string_view word(cursor_, end);
  cursor_ = end;
  TokenKind kind = classify_word(word);
  if (kind == TokenKind::Name) token.value = intern(word);
  return kind;
}

TokenKind Lexer::scan_number(Token& token) {
  const char* begin = cursor_;
  uint64_t decimal = 0;
  while (is_digit(*cursor_)) decimal = decimal * 10 + (*cursor_++ - '0');
  if (!is_letter(*cursor_) && *cursor_ != '.' && static_cast<size_t>(cursor_ - begin) <= kSafeDecimalDigits) {
    token.value = Value::integer(static_cast<int64_t>(decimal));
    return TokenKind::Number;
  }

  // Take all that could belong to a numeral, and let the conversion judge it.
  bool is_hex = begin[0] == '0' && (begin[1] | 0x20) == 'x';
  if (is_hex) cursor_++;
  for (;;) {
    if ((*cursor_ | 0x20) == (is_hex ? 'p' : 'e')) {
      cursor_ += cursor_[1] == '+' || cursor_[1] == '-' ? 2 : 1;
    } else if (is_hex_digit(*cursor_) || *cursor_ == '.') {
      cursor_++;
    } else {
      break;
    }
  }
  if (is_letter(*cursor_)) cursor_++;
  std::optional<Value> number = parse_number({begin, cursor_});
  if (!number) return fail_near("malformed number", {begin, cursor_});
  token.value = *number;
  return TokenKind::Number;
}

TokenKind Lexer::scan_bracket(Token& token) {
  size_t level = bracket_level(cursor_);
  if (cursor_[level + 1] == '[') {
    if (scan_long_text(level, "string")) token.value = intern(buffer_);
    return TokenKind::String;
  }
  if (level > 0) return fail_near("invalid long string delimiter", {cursor_, level + 1});
  cursor_++;
  return TokenKind::LeftBracket;
}

// From an opening long bracket. Leaves the contents in the buffer.
bool Lexer::scan_long_text(size_t level, std::string_view what) {
  int first_line = line_;
  buffer_.clear();
  cursor_ += level + 2;
  if (is_newline(*cursor_)) skip_newline();
  while (!at_end()) {
    const char* stop = cursor_;
    while (stop != end_ && *stop != ']' && !is_newline(*stop)) stop++;
    buffer_.append(cursor_, stop);
    cursor_ = stop;
    if (is_newline(*cursor_)) {
      buffer_ += '\n';
      skip_newline();
    } else if (*cursor_ == ']') {
      if (bracket_level(cursor_) == level && cursor_[level + 1] == ']') {
        cursor_ += level + 2;
        return true;
      }
      buffer_ += *cursor_++;
    }
  }
  fail_at(line_, fmt::format("unfinished long {} (starting at line {}) near <eof>", what, first_line));
  return false;
}

// The buffer starts with the quote, as messages show it.
TokenKind Lexer::scan_quoted(Token& token) {
  char quote = *cursor_++;
  buffer_.assign(1, quote);
  for (;;) {
    const char* stop = cursor_;
    while (stop != end_ && *stop != quote && *stop != '\\' && !is_newline(*stop)) stop++;
    buffer_.append(cursor_, stop);
    cursor_ = stop;
    if (accept(quote)) break;
    if (is_newline(*cursor_)) return fail_near("unfinished string", buffer_);
    if (at_end()) fail_at(line_, "unfinished string near <eof>");
    if (failed() || !scan_escape()) return TokenKind::EndOfFile;
  }
  token.value = intern(std::string_view(buffer_).substr(1));
  return TokenKind::String;
}

bool Lexer::scan_escape() {
  static constexpr std::string_view kLetters = "abfnrtv\\\"'";
  static constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\\"'";

  const char* escape = cursor_++;
  if (at_end()) return true;  // The caller reports an unfinished string, which says more.
  if (size_t index = kLetters.find(*cursor_); index != std::string_view::npos) {
    buffer_ += kMeanings[index];
    cursor_++;
  } else if (is_newline(*cursor_)) {
    buffer_ += '\n';
    skip_newline();
  } else if (accept('z')) {
    while (is_space(*cursor_)) is_newline(*cursor_) ? skip_newline() : void(cursor_++);
  } else if (accept('x')) {
    uint32_t byte = 0;
    for (int i = 0; i < 2; i++) {
      if (!is_hex_digit(*cursor_)) return fail_in_escape("hexadecimal digit expected", escape);
      byte = byte * 16 + digit_value(*cursor_++);
    }
    buffer_ += static_cast<char>(byte);
  } else if (accept('u')) {
    return scan_unicode_escape(escape);
  } else if (is_digit(*cursor_)) {
    uint32_t byte = 0;
    for (int i = 0; i < 3 && is_digit(*cursor_); i++) byte = byte * 10 + (*cursor_++ - '0');
    if (byte > UINT8_MAX) return fail_in_escape("decimal escape too large", escape);
    buffer_ += static_cast<char>(byte);
  } else {
    return fail_in_escape("invalid escape sequence", escape);
  }
  return true;
}

bool Lexer::scan_unicode_escape(const char* escape) {
  if (!accept('{')) return fail_in_escape("missing '{'", escape);
  if (!is_hex_digit(*cursor_)) return fail_in_escape("hexadecimal digit expected", escape);
  uint32_t code_point = 0;
  while (is_hex_digit(*cursor_)) {
    if (code_point > kMaxEncodable / 16) return fail_in_escape("UTF-8 value too large", escape);
    code_point = code_point * 16 + digit_value(*cursor_++);
  }
  if (!accept('}')) return fail_in_escape("missing '}'", escape);
  append_utf8(buffer_, code_point);
  return true;
}

bool Lexer::fail_in_escape(std::string_view message, const char* escape) {
  fail_near(message, buffer_.append(escape, at_end() ? cursor_ : cursor_ + 1));
  return false;
}

TokenKind Lexer::fail_near(std::string_view message, std::string_view text) {
  fail_at(line_, fmt::format("{} near '{}'", message, text.substr(0, text.find('\0'))));
  return TokenKind::EndOfFile;
}

void Lexer::fail_near_token(std::string_view message) {
  if (failed()) return;
  if (token_.kind == TokenKind::EndOfFile) return fail(fmt::format("{} near <eof>", message));
  std::string text = source_.text.substr(token_.begin, token_.end.offset - token_.begin);
  if (token_.kind == TokenKind::Stray && (text[0] < ' ' || text[0] > '~')) {
    text = fmt::format("<\\{}>", static_cast<uint8_t>(text[0]));
  } else if (token_.kind == TokenKind::String) {  // Shown with its escapes decoded.
    size_t delimiter = text[0] == '[' ? bracket_level(text.data()) + 2 : 1;
    text.replace(delimiter, text.size() - 2 * delimiter, token_.value.as_string()->view());
  }
  fail_near(message, text);
}

void Lexer::fail(std::string_view message) { fail_at(line_, message); }

void Lexer::fail_at(int line, std::string_view message) {
  if (!failed()) error_ = fmt::format("{}:{}: {}", source_.display_name, line, message);
  cursor_ = end_;
  token_.kind = next_.kind = TokenKind::EndOfFile;
}

}  // namespace weft::lua
