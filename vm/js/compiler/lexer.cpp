#include "vm/js/compiler/lexer.h"

#include <unicode/uchar.h>

#include <utility>

#include "vm/js/compiler/source_text.h"
#include "vm/js/runtime/strings.h"
#include "vm/js/support/number_text.h"

namespace weft::js::compiler {
namespace {

using enum TokenKind;

constexpr bool is_ascii(char c) { return static_cast<uint8_t>(c) < 0x80; }

constexpr auto kAsciiNameParts = [] {
  std::array<bool, 256> parts{};
  for (char c = 1; c < 0x7f; c++) parts[c] = digit_value(c) < 36 || c == '$' || c == '_';
  return parts;
}();

bool is_name_start(char32_t c) {
  return c < 0x80 ? kAsciiNameParts[c] && !is_digit(c) : u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START);
}

bool is_name_part(char32_t c) {
  constexpr char32_t kNonJoiner = 0x200c, kJoiner = 0x200d;
  if (c < 0x80) return kAsciiNameParts[c];
  return c == kNonJoiner || c == kJoiner || u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE);
}

}  // namespace

Lexer::Lexer(std::string_view text, Atoms& atoms, SyntaxArena& arena, bool allows_html_comments)
    : begin_(text.data()),
      cursor_(begin_),
      end_(begin_ + text.size()),
      atoms_(atoms),
      arena_(arena),
      allows_html_comments_(allows_html_comments) {}

void Lexer::fail(uint32_t position, std::string message, CompileError::Kind kind) {
  if (!error_) error_ = {kind, position, std::move(message)};
  cursor_ = end_;
  token_.kind = End;
}

TokenKind Lexer::invalid(const char* message) {
  fail(token_.begin, message);
  return End;
}

bool Lexer::accept(char c) { return *cursor_ == c && (cursor_++, true); }

bool Lexer::accept(std::string_view text) {
  return std::string_view(cursor_, end_).starts_with(text) && (cursor_ += text.size(), true);
}

char32_t Lexer::peek_code_point() const {
  const char* cursor = cursor_;
  return read_code_point(cursor, end_);
}

void Lexer::finish_token(TokenKind kind) {
  token_.kind = error_ ? End : kind;
  token_.end = offset();
}

void Lexer::advance() {
  previous_end_ = token_.end;
  token_.follows_newline = token_.has_escape = token_.is_legacy = false;
  skip_blanks();
  token_.begin = offset();
  finish_token(scan());
}

Token Lexer::peek() {
  Token current = token_;
  uint32_t previous_end = previous_end_;
  advance();
  if (error_) return token_;
  previous_end_ = previous_end;
  cursor_ = begin_ + current.end;
  return std::exchange(token_, current);
}

void Lexer::seek(uint32_t position) {
  if (error_) return;
  cursor_ = begin_ + position;
  token_.end = position;
  if (position == 0 && accept("#!")) skip_line();
  advance();
}

void Lexer::return_to(const Mark& mark) {
  if (mark.had_failed) return;
  error_.reset();
  token_ = mark.token;
  previous_end_ = mark.previous_end;
  cursor_ = begin_ + token_.end;
}

void Lexer::skip_line() {
  while (!at_end() && *cursor_ != '\n' && *cursor_ != '\r') {
    if (!is_ascii(*cursor_) && is_line_terminator(peek_code_point())) return;
    cursor_++;
  }
}

void Lexer::skip_line_comment() {
  const char* start = cursor_ + 2;
  skip_line();
  std::string_view text(start, cursor_);
  if (!text.starts_with("# ") && !text.starts_with("@ ")) return;
  auto take = [&](std::string_view key, std::string_view& value) {
    if (!text.substr(2).starts_with(key)) return;
    std::string_view rest = text.substr(2 + key.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
    value = rest.find_first_of(" \t\"'") == std::string_view::npos ? rest : "";
  };
  take("sourceURL=", source_url_);
  take("sourceMappingURL=", source_map_url_);
}

void Lexer::skip_block_comment() {
  size_t length = std::string_view(cursor_, end_).find("*/", 2);
  if (length == std::string_view::npos) return fail(offset(), "Unterminated comment");
  const char* close = cursor_ + length;
  while (cursor_ < close && !token_.follows_newline) {
    token_.follows_newline = is_line_terminator(read_code_point(cursor_, end_));
  }
  cursor_ = close + 2;
}

bool Lexer::skip_rare_blank() {
  constexpr char32_t kByteOrderMark = 0xfeff;
  if (is_ascii(*cursor_)) {
    bool starts_line = token_.follows_newline || previous_end_ == 0;
    if (!allows_html_comments_ || !(accept("<!--") || (starts_line && accept("-->")))) return false;
    skip_line();
    return true;
  }
  char32_t c = peek_code_point();
  if (is_line_terminator(c)) {
    token_.follows_newline = true;
  } else if (c != kByteOrderMark && u_charType(static_cast<UChar32>(c)) != U_SPACE_SEPARATOR) {
    return false;
  }
  read_code_point(cursor_, end_);
  return true;
}

void Lexer::skip_blanks() {
  for (;;) {
    while (*cursor_ == ' ') cursor_++;
    char c = *cursor_;
    if (c >= '\t' && c <= '\r') {
      token_.follows_newline |= c == '\n' || c == '\r';
      cursor_++;
    } else if (c == '/' && cursor_[1] == '/') {
      skip_line_comment();
    } else if (c == '/' && cursor_[1] == '*') {
      skip_block_comment();
    } else if ((is_ascii(c) && c != '<' && c != '-') || !skip_rare_blank()) {
      return;
    }
  }
}

TokenKind Lexer::scan() {
  char c = *cursor_;
  if (is_digit(c) || (c == '.' && is_digit(cursor_[1]))) return scan_number();
  if (kAsciiNameParts[static_cast<uint8_t>(c)] || c == '\\' || !is_ascii(c)) return scan_name(cursor_);
  if (c == '"' || c == '\'') return scan_string();
  return at_end() ? End : scan_punctuator();
}

TokenKind Lexer::scan_punctuator() {
  switch (*cursor_++) {
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case '(': return LeftParen;
    case ')': return RightParen;
    case '[': return LeftBracket;
    case ']': return RightBracket;
    case ';': return Semicolon;
    case ',': return Comma;
    case ':': return Colon;
    case '~': return Tilde;
    case '`': return scan_template();
    case '#': return is_digit(*cursor_) || scan_name(cursor_ - 1) == End ? invalid() : PrivateName;
    case '.': return accept("..") ? Ellipsis : Dot;
    case '=': return accept('>') ? Arrow : !accept('=') ? Assign : accept('=') ? StrictEqual : Equal;
    case '!': return !accept('=') ? Not : accept('=') ? StrictNotEqual : NotEqual;
    case '+': return accept('+') ? Increment : operator_or_assignment(Plus);
    case '-': return accept('-') ? Decrement : operator_or_assignment(Minus);
    case '*': return operator_or_assignment(accept('*') ? Power : Star);
    case '/': return operator_or_assignment(Slash);
    case '%': return operator_or_assignment(Percent);
    case '&': return operator_or_assignment(accept('&') ? And : BitAnd);
    case '|': return operator_or_assignment(accept('|') ? Or : BitOr);
    case '^': return operator_or_assignment(BitXor);
    case '<': return accept('<') ? operator_or_assignment(ShiftLeft) : accept('=') ? LessEqual : Less;
    case '>':
      if (accept('>')) return operator_or_assignment(accept('>') ? ShiftRightUnsigned : ShiftRight);
      return accept('=') ? GreaterEqual : Greater;
    case '?':
      if (accept('?')) return operator_or_assignment(Coalesce);
      return *cursor_ == '.' && !is_digit(cursor_[1]) && accept('.') ? QuestionDot : Question;
    default: return invalid();
  }
}

// A private name starts one byte before the cursor.
TokenKind Lexer::scan_name(const char* start) {
  const char* end = cursor_;
  while (kAsciiNameParts[static_cast<uint8_t>(*end)]) end++;
  if (*end == '\\' || !is_ascii(*end) || end == cursor_) return scan_unusual_name(start);
  cursor_ = end;
  token_.atom = atoms_.intern({start, end});
  return token_.atom->token;
}

TokenKind Lexer::scan_unusual_name(const char* start) {
  buffer_.assign(start, cursor_);
  size_t prefix = buffer_.size();
  for (;;) {
    auto fits = buffer_.size() == prefix ? is_name_start : is_name_part;
    if (accept('\\')) {
      std::optional<char32_t> c = accept('u') ? scan_unicode_escape() : std::nullopt;
      if (!c || !fits(*c)) return invalid("Invalid Unicode escape sequence");
      token_.has_escape = true;
      append_utf8(buffer_, *c);
    } else if (fits(peek_code_point())) {
      append_utf8(buffer_, read_code_point(cursor_, end_));
    } else {
      break;
    }
  }
  if (buffer_.size() == prefix) return invalid();
  token_.atom = atoms_.intern(buffer_);
  return token_.has_escape && token_.atom->token != Identifier ? EscapedKeyword : token_.atom->token;
}

// Appends the digits to the buffer, without their separators. False if there are none.
bool Lexer::scan_digits(int radix) {
  if (digit_value(*cursor_) >= radix) return false;
  do {
    buffer_ += *cursor_++;
    if (*cursor_ == '_' && digit_value(cursor_[1]) < radix) cursor_++;
  } while (digit_value(*cursor_) < radix);
  return true;
}

TokenKind Lexer::scan_number() {
  buffer_.clear();
  char marker = *cursor_ == '0' ? static_cast<char>(cursor_[1] | 0x20) : '\0';
  int radix = marker == 'x' ? 16 : marker == 'o' ? 8 : marker == 'b' ? 2 : 10;
  TokenKind kind = radix == 10 ? scan_decimal() : scan_integer(radix);
  char32_t following = peek_code_point();
  return is_digit(following) || following == '\\' || is_name_start(following) ? invalid() : kind;
}

TokenKind Lexer::scan_integer(int radix) {
  buffer_.assign(cursor_, 2);
  cursor_ += 2;
  if (!scan_digits(radix)) return invalid();
  if (accept('n')) {
    token_.text = arena_.copy(buffer_);
    return BigInt;
  }
  token_.number = parse_number(buffer_);
  return Number;
}

TokenKind Lexer::scan_decimal() {
  if (*cursor_ == '0') {
    while (is_digit(*cursor_)) buffer_ += *cursor_++;
    token_.is_legacy = buffer_.size() > 1;
    if (token_.is_legacy && buffer_.find_first_of("89") == std::string::npos) {
      token_.number = parse_number("0o" + buffer_);
      return Number;
    }
  } else {
    scan_digits(10);
  }
  if (!token_.is_legacy && !buffer_.empty() && accept('n')) {
    token_.text = arena_.copy(buffer_);
    return BigInt;
  }
  if (accept('.')) {
    buffer_ += '.';
    scan_digits(10);
  }
  if (accept('e') || accept('E')) {
    buffer_ += 'e';
    if (*cursor_ == '+' || *cursor_ == '-') buffer_ += *cursor_++;
    if (!scan_digits(10)) return invalid();
  }
  token_.number = parse_number(buffer_);
  return Number;
}

std::optional<char32_t> Lexer::scan_hex(int digits) {
  char32_t value = 0;
  for (; digits > 0; digits--) {
    if (digit_value(*cursor_) >= 16) return std::nullopt;
    value = value * 16 + digit_value(*cursor_++);
  }
  return value;
}

std::optional<char32_t> Lexer::scan_unicode_escape() {
  if (!accept('{')) return scan_hex(4);
  std::optional<char32_t> value = scan_hex(1);
  while (value && !accept('}')) {
    std::optional<char32_t> digit = scan_hex(1);
    if (!digit || (value = *value * 16 + *digit) > UCHAR_MAX_VALUE) return std::nullopt;
  }
  return value;
}

// After the backslash. Appends to the buffer; false if the escape is malformed.
bool Lexer::scan_escape() {
  constexpr std::string_view kLetters = "bfnrtv", kMeanings = "\b\f\n\r\t\v";
  if (at_end()) return false;
  char32_t c = read_code_point(cursor_, end_);
  if (c == '\r') accept('\n');
  if (is_line_terminator(c)) return true;
  if (c == 'x' || c == 'u') {
    std::optional<char32_t> value = c == 'x' ? scan_hex(2) : scan_unicode_escape();
    if (!value) return false;
    c = *value;
  } else if (is_digit(c)) {
    token_.is_legacy |= c != '0' || is_digit(*cursor_);
    if (c < '8') {
      int digits_left = c < '4' ? 2 : 1;
      for (c -= '0'; digits_left-- > 0 && digit_value(*cursor_) < 8;) c = c * 8 + digit_value(*cursor_++);
    }
  } else if (size_t letter = c < 0x80 ? kLetters.find(static_cast<char>(c)) : kLetters.npos; letter != kLetters.npos) {
    c = kMeanings[letter];
  }
  append_utf8(buffer_, c);
  return true;
}

TokenKind Lexer::scan_string() {
  char quote = *cursor_++;
  buffer_.clear();
  for (const char* run = cursor_;;) {
    char c = *cursor_;
    if (c == '\n' || c == '\r' || at_end()) return invalid();
    cursor_++;
    if (c == quote) {
      token_.text = {run, cursor_ - 1};
      if (token_.has_escape) token_.text = arena_.copy(buffer_.append(token_.text));
      return String;
    }
    if (c != '\\') continue;
    token_.has_escape = true;
    buffer_.append(run, cursor_ - 1);
    if (!scan_escape()) return invalid("Invalid escape sequence");
    run = cursor_;
  }
}

TokenKind Lexer::scan_template() {
  const char* start = cursor_;
  buffer_.clear();
  while (*cursor_ != '`' && !(*cursor_ == '$' && cursor_[1] == '{')) {
    if (at_end()) return invalid("Unterminated template literal");
    char c = *cursor_++;
    if (c == '\r') accept('\n');
    if (c != '\\') {
      buffer_ += c == '\r' ? '\n' : c;
    } else if (!scan_escape()) {
      token_.is_legacy = true;
    }
  }
  token_.text = arena_.copy(buffer_);
  buffer_.clear();
  for (const char* c = start; c < cursor_; c++) {
    if (*c != '\r' || c[1] != '\n') buffer_ += *c == '\r' ? '\n' : *c;
  }
  token_.raw = buffer_ == token_.text ? token_.text : arena_.copy(buffer_);
  token_.is_template_tail = *cursor_ == '`';
  cursor_ += token_.is_template_tail ? 1 : 2;
  return Template;
}

void Lexer::rescan_as_template() { finish_token(scan_template()); }

void Lexer::rescan_as_regexp() {
  const char* start = cursor_ = begin_ + token_.begin + 1;
  for (bool in_class = false, is_escaped = false; in_class || is_escaped || *cursor_ != '/';) {
    char32_t c = at_end() ? '\n' : read_code_point(cursor_, end_);
    if (is_line_terminator(c)) return fail(token_.begin, "Invalid regular expression: missing /");
    if (!is_escaped && (c == '[' || c == ']')) in_class = c == '[';
    is_escaped = !is_escaped && c == '\\';
  }
  token_.text = {start, cursor_};
  start = ++cursor_;
  while (is_name_part(peek_code_point())) read_code_point(cursor_, end_);
  token_.raw = {start, cursor_};
  finish_token(RegExp);
}

}  // namespace weft::js::compiler
