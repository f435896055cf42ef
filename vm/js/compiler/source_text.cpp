#include "vm/js/compiler/source_text.h"

#include "vm/support/utf8.h"

namespace weft::js::compiler {

char32_t read_code_point(const char*& cursor, const char* end) {
  if (static_cast<uint8_t>(*cursor) < 0x80) return *cursor++;
  std::string_view rest(cursor, end);
  char32_t code_point = take_utf8(rest);
  cursor = rest.data();
  return code_point == kBadSequence ? kReplacementCharacter : code_point;
}

std::u16string decode_source(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    char32_t code_point = read_code_point(cursor, end);
    if (code_point > 0xffff) units.push_back(lead_surrogate_of(code_point));
    units.push_back(code_point > 0xffff ? trail_surrogate_of(code_point) : static_cast<char16_t>(code_point));
  }
  return units;
}

}  // namespace weft::js::compiler
