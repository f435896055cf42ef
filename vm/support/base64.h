// Base64 and its variant for URLs, as in RFC 4648.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace weft::base64 {

inline constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
inline constexpr std::string_view kUrlDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// What each digit of either alphabet is worth. Any other byte has -1.
inline constexpr std::array<int8_t, 256> kValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t value = 0; value < 64; value++) values[kDigits[value]] = values[kUrlDigits[value]] = value;
  return values;
}();

// The variant for URLs has no padding.
constexpr size_t digit_count(size_t byte_count, bool is_for_url) {
  return is_for_url ? (byte_count * 4 + 2) / 3 : (byte_count + 2) / 3 * 4;
}

void print(std::span<const uint8_t> bytes, bool is_for_url, char* digits);
// Takes both alphabets, skips anything else, and stops at a "=" or when `bytes` is full. Says how many it wrote.
size_t parse(std::string_view digits, std::span<uint8_t> bytes);

// These convert as much of the start as the processor's vector instructions can, which may be nothing. They say how
// many groups that was. A group is three bytes, or four digits.
size_t print_with_vectors(std::span<const uint8_t> bytes, std::string_view alphabet, char* digits);
size_t parse_with_vectors(std::string_view digits, std::span<uint8_t> bytes);

}  // namespace weft::base64
