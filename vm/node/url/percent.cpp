#include "vm/node/url/percent.h"

namespace weft::js::node::url {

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

}  // namespace weft::js::node::url
