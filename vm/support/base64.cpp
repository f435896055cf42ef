#include "vm/support/base64.h"

namespace weft::base64 {

void print(std::span<const uint8_t> bytes, bool is_for_url, char* digits) {
  std::string_view alphabet = is_for_url ? kUrlDigits : kDigits;
  size_t groups = print_with_vectors(bytes, alphabet, digits);
  digits += 4 * groups;
  for (bytes = bytes.subspan(3 * groups); bytes.size() >= 3; bytes = bytes.subspan(3)) {
    uint32_t bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    for (int shift : {18, 12, 6, 0}) *digits++ = alphabet[bits >> shift & 63];
  }
  if (bytes.empty()) return;
  uint32_t bits = bytes[0] << 16 | (bytes.size() > 1 ? bytes[1] << 8 : 0);
  for (size_t index = 0; index < 4; index++) {
    if (index <= bytes.size()) {
      digits[index] = alphabet[bits >> (18 - 6 * index) & 63];
    } else if (!is_for_url) {
      digits[index] = '=';
    }
  }
}

size_t parse(std::string_view digits, std::span<uint8_t> bytes) {
  size_t written = 0;
  uint32_t bits = 0, bit_count = 0;
  bool may_use_vectors = true;  // Once they have stopped, they cannot go on until what stopped them is passed.
  while (!digits.empty() && digits[0] != '=' && written < bytes.size()) {
    int8_t value = kValues[static_cast<uint8_t>(digits[0])];
    if (value < 0) {
      may_use_vectors = true;
    } else if (may_use_vectors && bit_count == 0) {
      size_t groups = parse_with_vectors(digits, bytes.subspan(written));
      digits.remove_prefix(4 * groups);
      written += 3 * groups;
      may_use_vectors = false;
      continue;
    } else {
      bits = bits << 6 | value;
      bit_count += 6;
      if (bit_count >= 8) bytes[written++] = static_cast<uint8_t>(bits >> (bit_count -= 8));
    }
    digits.remove_prefix(1);
  }
  return written;
}

}  // namespace weft::base64
