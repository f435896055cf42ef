#include "vm/js/compiler/source_text.h"

#include <unicode/utf16.h>

#include <bit>
#include <cstdint>

namespace weft::js::compiler {

char32_t read_code_point(const char*& cursor, const char* end) {
  constexpr char32_t kReplacement = 0xfffd;
  constexpr char32_t kLowest[] = {0, 0, 0x80, 0x800, 0x10000};
  auto lead = static_cast<uint8_t>(*cursor++);
  if (lead < 0x80) return lead;
  int length = std::countl_one(lead);
  if (length < 2 || length > 4 || end - cursor < length - 1) return kReplacement;
  char32_t code_point = lead & (0x7f >> length);
  for (int i = 0; i < length - 1; i++) {
    if ((cursor[i] & 0xc0) != 0x80) return kReplacement;
    code_point = code_point << 6 | (cursor[i] & 0x3f);
  }
  if (code_point < kLowest[length] || code_point > 0x10ffff) return kReplacement;
  cursor += length - 1;
  return code_point;
}

void append_code_point(std::string& text, char32_t code_point) {
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  int trailing = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xff80 >> trailing | code_point >> 6 * trailing));
  while (trailing-- > 0) text.push_back(static_cast<char>(0x80 | (code_point >> 6 * trailing & 0x3f)));
}

std::u16string decode_source(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    char32_t code_point = read_code_point(cursor, end);
    if (code_point > 0xffff) units.push_back(U16_LEAD(code_point));
    units.push_back(code_point > 0xffff ? U16_TRAIL(code_point) : static_cast<char16_t>(code_point));
  }
  return units;
}

std::string encode_source(std::u16string_view units) {
  std::string text;
  text.reserve(units.size());
  for (size_t i = 0; i < units.size();) {
    char32_t code_point = 0;
    U16_NEXT(units, i, units.size(), code_point);
    append_code_point(text, code_point);
  }
  return text;
}

}  // namespace weft::js::compiler
