// Source text is UTF-8 in which surrogates may stand alone, so that any string can be given to `eval`.
#pragma once

#include <string>
#include <string_view>

namespace weft::js::compiler {

inline constexpr char32_t kLineSeparator = 0x2028, kParagraphSeparator = 0x2029;

// Steps over one code point; a malformed byte reads as U+FFFD.
char32_t read_code_point(const char*& cursor, const char* end);

std::u16string decode_source(std::string_view text);

constexpr bool is_line_terminator(char32_t c) {
  return c == '\n' || c == '\r' || c == kLineSeparator || c == kParagraphSeparator;
}

}  // namespace weft::js::compiler
