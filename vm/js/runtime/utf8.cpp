// Between UTF-8 and code units.
#include "vm/js/runtime/strings.h"

namespace weft::js {

String* from_utf8(Thread& thread, std::string_view text) {
  text = text.substr(0, kMaxStringLength);
  if (is_ascii(text)) return make_string(thread, text);
  StringBuilder builder(thread);
  while (!text.empty()) {
    char32_t code_point = take_utf8(text);
    builder.append_code_point(code_point == kBadSequence ? kReplacementCharacter : code_point);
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
    bool is_lone = is_surrogate(code_point);
    append_utf8(text, is_lone && lone == LoneSurrogates::Replace ? kReplacementCharacter : code_point);
  }
  return text;
}

}  // namespace weft::js
