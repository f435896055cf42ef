// Digits in any radix up to 36, whatever the locale.
#pragma once

namespace weft {

constexpr bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
constexpr char digit_character(int value) { return static_cast<char>(value < 10 ? '0' + value : 'a' + value - 10); }

// 0 to 35, or 36 for what is no digit in any radix.
constexpr int digit_value(char32_t character) {
  if (character >= '0' && character <= '9') return character - '0';
  char32_t lower = character | 0x20;
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : 36;
}

constexpr bool is_hex_digit(char32_t character) { return digit_value(character) < 16; }

}  // namespace weft
