// Between UTF-8 and code units.
#include "vm/js/runtime/strings.h"

namespace weft::js {
namespace {

constexpr char32_t kReplacement = 0xfffd;

}  // namespace

bool is_ascii(std::string_view text) {
  uint8_t all = 0;
  for (char byte : text) all |= static_cast<uint8_t>(byte);
  return all < 0x80;
}

char32_t take_utf8(std::string_view& text) {
  constexpr char32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
  auto first = static_cast<uint8_t>(text[0]);
  text.remove_prefix(1);
  if (first < 0x80) return first;
  auto rest = static_cast<size_t>(std::countl_one(first) - 1);
  if (rest == 0 || rest > 3 || rest > text.size()) return kBadSequence;
  char32_t code_point = first & (0x3f >> rest);
  for (char byte : text.substr(0, rest)) {
    if ((byte & 0xc0) != 0x80) return kBadSequence;
    code_point = code_point << 6 | (byte & 0x3f);
  }
  if (code_point < kLeast[rest] || code_point > 0x10ffff) return kBadSequence;
  text.remove_prefix(rest);
  return code_point;
}

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  int rest = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xff80 >> rest | code_point >> 6 * rest));
  while (rest-- > 0) text.push_back(static_cast<char>(0x80 | (code_point >> 6 * rest & 0x3f)));
}

String* from_utf8(Thread& thread, std::string_view text) {
  text = text.substr(0, kMaxStringLength);
  if (is_ascii(text)) return make_string(thread, text);
  StringBuilder builder(thread);
  while (!text.empty()) {
    char32_t code_point = take_utf8(text);
    builder.append_code_point(code_point == kBadSequence ? kReplacement : code_point);
  }
  return builder.finish().value();
}

std::string to_utf8(StringView units, LoneSurrogates lone) {
  if (!units.is_wide() && is_ascii(units.narrow())) return std::string(units.narrow());
  std::string text;
  text.reserve(units.size());
  for (size_t i = 0; i < units.size();) {
    char32_t code_point = units.code_point_at(i);
    i += code_point > 0xffff ? 2 : 1;
    bool is_lone = is_lead_surrogate(code_point) || is_trail_surrogate(code_point);
    append_utf8(text, is_lone && lone == LoneSurrogates::Replace ? kReplacement : code_point);
  }
  return text;
}

}  // namespace weft::js
