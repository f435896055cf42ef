#include "profiler/text.h"

#include "vm/support/utf8.h"

namespace weft::profiler {

std::string printable(std::string_view text, size_t limit) {
  std::string result;
  while (!text.empty() && result.size() < limit) {
    char32_t code = take_utf8(text);
    bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
    bool is_bad = code == kBadSequence || is_surrogate(code);
    append_utf8(result, is_control ? ' ' : is_bad ? kReplacementCharacter : code);
  }
  return text.empty() ? result : result + "...";
}

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (char byte : text) {
    if (byte == '"' || byte == '\\') result += '\\';
    result += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  return result + '"';
}

}  // namespace weft::profiler
