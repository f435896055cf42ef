#include "vm/support/utf8.h"

namespace weft {

void append_utf8(std::string& text, char32_t code) {
  encode_utf8(code, [&](uint8_t byte) { text.push_back(static_cast<char>(byte)); });
}

char32_t take_utf8(std::string_view& text) {
  Utf8Sequence sequence = read_any_utf8(text.data(), text.size());
  bool is_good = sequence.length != 0 && sequence.code <= kMaxUnicode;
  text.remove_prefix(is_good ? sequence.length : 1);
  return is_good ? sequence.code : kBadSequence;
}

bool is_ascii(std::string_view text) {
  uint8_t all = 0;
  for (char byte : text) all |= static_cast<uint8_t>(byte);
  return all < 0x80;
}

bool is_utf8(std::span<const uint8_t> bytes) {
  for (size_t next = count_ascii(bytes); next < bytes.size();)
    if (take_strict_utf8(bytes, next) == kBadSequence) return false;
  return true;
}

}  // namespace weft
