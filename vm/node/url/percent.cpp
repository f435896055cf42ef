#include "vm/node/url/percent.h"

namespace weft::js::node::url {

int hex_digit(char byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  int letter = (byte | 0x20) - 'a';
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

void append_encoded(std::string& output, std::string_view text, const ByteSet& set) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  for (size_t plain = 0; (plain = set.find_in(text)) < text.size(); text.remove_prefix(plain + 1)) {
    auto byte = static_cast<uint8_t>(text[plain]);
    output.append(text.substr(0, plain)) += {'%', kDigits[byte >> 4], kDigits[byte & 0xf]};
  }
  output += text;
}

std::string percent_encode(std::string_view text, const ByteSet& set) {
  std::string output;
  append_encoded(output, text, set);
  return output;
}

std::string percent_decode(std::string_view text) {
  std::string output;
  for (size_t index = 0; index < text.size(); index++) {
    bool is_escape = text[index] == '%' && index + 2 < text.size() && hex_digit(text[index + 1]) >= 0 &&
                     hex_digit(text[index + 2]) >= 0;
    output += is_escape ? static_cast<char>(hex_digit(text[index + 1]) * 16 + hex_digit(text[index + 2])) : text[index];
    if (is_escape) index += 2;
  }
  return output;
}

}  // namespace weft::js::node::url
