// Numbers as text, and text as numbers, exactly as ECMAScript writes and reads them. Independent of the VM.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include "vm/support/digits.h"

namespace weft::js {

using NumberBuffer = std::array<char, 32>;

// #sec-numeric-types-number-tostring. The result is in the buffer, or static.
std::string_view format_number(double number, NumberBuffer& buffer);

// These take finite numbers, and round ties away from zero.
std::string format_radix(double number, int radix);
std::string format_fixed(double number, int fraction_digits);
std::string format_exponential(double number, std::optional<int> fraction_digits);
std::string format_precision(double number, int precision);

// The radix that a text's 0x, 0o or 0b announces, or 10.
int radix_of_prefix(std::string_view text);

// #sec-stringtonumber, for a text that has been trimmed. NaN if it is no number.
double parse_number(std::string_view text);

// These read the longest prefix that they can, and remove it from the text. NaN if it is empty.
double parse_decimal_prefix(std::string_view& text);  // With an optional sign; may be Infinity.
double parse_digits_prefix(std::string_view& text, int radix);

// WhiteSpace or LineTerminator.
constexpr bool is_white_space(char16_t unit) {
  if (unit < 0x1680) return unit == ' ' || (unit >= '\t' && unit <= '\r') || unit == 0xA0;
  return unit == 0x1680 || (unit >= 0x2000 && unit <= 0x200A) || unit == 0x2028 || unit == 0x2029 || unit == 0x202F ||
         unit == 0x205F || unit == 0x3000 || unit == 0xFEFF;
}

}  // namespace weft::js
