#include "vm/js/support/number_text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <vector>

namespace weft::js {
namespace {

constexpr int kMaxSignificantDigits = 770;  // No double has more.

// The number 0.digits × 10^point.
struct Decimal {
  std::string digits;
  int point = 1;
};

// Takes apart "d.ddde±xx", in place.
std::string_view split_scientific(char* begin, char* end, int& point) {
  char* mark = std::find(begin, end, 'e');
  std::from_chars(mark + 2, end, point);
  point = (mark[1] == '-' ? -point : point) + 1;
  if (begin[1] != '.') return {begin, mark};
  begin[1] = begin[0];
  return {begin + 1, mark};
}

template <class... Precision>
Decimal to_decimal(double number, Precision... precision) {
  char buffer[kMaxSignificantDigits + 16];
  char* end =
      std::to_chars(buffer, std::end(buffer), std::abs(number), std::chars_format::scientific, precision...).ptr;
  Decimal decimal;
  decimal.digits = split_scientific(buffer, end, decimal.point);
  return decimal;
}

Decimal exact_decimal(double number) {
  int exponent = 0;
  std::frexp(number, &exponent);
  return to_decimal(number, std::min(54 + std::abs(exponent), kMaxSignificantDigits));
}

// Leaves `count` digits, or one more if the rounding carries out of the first.
void round_to(Decimal& decimal, size_t count) {
  bool carry = count < decimal.digits.size() && decimal.digits[count] >= '5';
  decimal.digits.resize(count, '0');
  for (size_t index = count; carry && index-- > 0;) {
    carry = decimal.digits[index] == '9';
    decimal.digits[index] = carry ? '0' : decimal.digits[index] + 1;
  }
  if (!carry) return;
  decimal.digits.insert(0, 1, '1');
  ++decimal.point;
}

Decimal significant_digits(double number, int count) {
  Decimal decimal = exact_decimal(number);
  round_to(decimal, count);
  decimal.digits.resize(count);
  return decimal;
}

char* write_positional(char* out, std::string_view digits, int point) {
  size_t whole = std::clamp<int>(point, 0, digits.size());
  out = std::ranges::copy(digits.substr(0, whole), out).out;
  out = std::fill_n(out, std::max(point, 1) - whole, '0');
  if (whole == digits.size()) return out;
  *out++ = '.';
  return std::ranges::copy(digits.substr(whole), std::fill_n(out, std::max(-point, 0), '0')).out;
}

char* write_exponential(char* out, std::string_view digits, int point) {
  out = write_positional(out, digits, 1);
  *out++ = 'e';
  if (point > 0) *out++ = '+';
  return std::to_chars(out, out + 4, point - 1).ptr;
}

std::string write_signed(double number, const Decimal& decimal, char* (*write)(char*, std::string_view, int)) {
  char buffer[256] = "-";
  return {buffer, write(buffer + (number < 0), decimal.digits, decimal.point)};
}

// digits = digits × factor + carry, with the least significant first.
void multiply_and_add(std::vector<uint8_t>& digits, int radix, int factor, uint64_t carry) {
  for (size_t index = 0; index < digits.size() || carry != 0; ++index) {
    if (index == digits.size()) digits.push_back(0);
    carry += digits[index] * factor;
    digits[index] = carry % radix;
    carry /= radix;
  }
}

// The fewest digits that tell the number from its neighbours, most significant first. If `rounds_up` is set, the caller
// must add one to the last.
std::vector<uint8_t> fraction_digits(double number, int radix, bool& rounds_up) {
  std::vector<uint8_t> digits;
  double rest = number - std::floor(number);
  double tolerance = std::max((std::nextafter(number, INFINITY) - number) / 2, std::nextafter(0.0, 1.0));
  while (rest >= tolerance && !rounds_up) {
    rest *= radix;
    tolerance *= radix;
    digits.push_back(uint8_t(rest));
    rest -= digits.back();
    rounds_up = (rest > 0.5 || (rest == 0.5 && digits.back() % 2 == 1)) && rest + tolerance > 1;
  }
  return digits;
}

size_t count_digits(std::string_view text, size_t from, int radix) {
  size_t end = from;
  while (end < text.size() && digit_value(text[end]) < radix) ++end;
  return end - from;
}

// For a numeral that is beyond the range of doubles: whether it is too large, rather than too small.
bool overflows(std::string_view numeral) {
  size_t mark = std::min(numeral.find_first_of("eE"), numeral.size());
  double magnitude = double(std::min(numeral.find('.'), mark)) - double(numeral.find_first_not_of("0."));
  if (mark == numeral.size()) return magnitude > 0;
  std::string_view exponent = numeral.substr(mark + 1);
  return magnitude + parse_decimal_prefix(exponent) > 0;
}

double decimal_value(std::string_view numeral) {
  double value = 0;
  if (std::from_chars(numeral.begin(), numeral.end(), value).ec == std::errc()) return value;
  return overflows(numeral) ? INFINITY : 0;
}

// Keeps the leading 58 bits or more, and whether any later one is set: enough to round correctly.
double binary_value(std::string_view digits, int bits_per_digit) {
  uint64_t mantissa = 0;
  int exponent = 0;
  for (char digit : digits) {
    if (mantissa >> 58 == 0) {
      mantissa = mantissa << bits_per_digit | digit_value(digit);
    } else {
      mantissa |= digit != '0';
      exponent = std::min(exponent + bits_per_digit, 2048);
    }
  }
  return std::ldexp(double(mantissa), exponent);
}

}  // namespace

std::string_view format_number(double number, NumberBuffer& buffer) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  char* out = buffer.data();
  if (std::abs(number) <= 0x1p53 && double(int64_t(number)) == number) {
    return {out, std::to_chars(out, out + buffer.size(), int64_t(number)).ptr};
  }
  if (number < 0) *out++ = '-';
  char shortest[32];
  char* end = std::to_chars(shortest, std::end(shortest), std::abs(number), std::chars_format::scientific).ptr;
  int point = 0;
  std::string_view digits = split_scientific(shortest, end, point);
  return {buffer.data(), (point > -6 && point <= 21 ? write_positional : write_exponential)(out, digits, point)};
}

std::string format_radix(double number, int radix) {
  double magnitude = std::abs(number);
  bool rounds_up = false;
  std::vector<uint8_t> fraction = fraction_digits(magnitude, radix, rounds_up);
  while (rounds_up && !fraction.empty()) {
    rounds_up = ++fraction.back() == radix;
    if (rounds_up) fraction.pop_back();
  }

  int doublings = magnitude < 0x1p63 ? 0 : std::ilogb(magnitude) - 62;
  std::vector<uint8_t> whole{0};
  multiply_and_add(whole, radix, 1, uint64_t(std::ldexp(magnitude, -doublings)) + rounds_up);
  while (doublings-- > 0) multiply_and_add(whole, radix, 2, 0);

  std::string text = number < 0 ? "-" : "";
  for (size_t index = whole.size(); index-- > 0;) text += digit_character(whole[index]);
  if (!fraction.empty()) text += '.';
  for (uint8_t digit : fraction) text += digit_character(digit);
  return text;
}

std::string format_fixed(double number, int fraction_digits) {
  if (NumberBuffer buffer; std::abs(number) >= 1e21) return std::string(format_number(number, buffer));
  Decimal decimal = exact_decimal(number);
  if (decimal.point < 1) {
    decimal.digits.insert(0, 1 - decimal.point, '0');
    decimal.point = 1;
  }
  round_to(decimal, decimal.point + fraction_digits);
  return write_signed(number, decimal, write_positional);
}

std::string format_exponential(double number, std::optional<int> fraction_digits) {
  Decimal decimal = fraction_digits ? significant_digits(number, *fraction_digits + 1) : to_decimal(number);
  return write_signed(number, decimal, write_exponential);
}

std::string format_precision(double number, int precision) {
  Decimal decimal = significant_digits(number, precision);
  return write_signed(number, decimal,
                      decimal.point > -6 && decimal.point <= precision ? write_positional : write_exponential);
}

int radix_of_prefix(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  char letter = text[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

double parse_number(std::string_view text) {
  if (text.empty()) return 0;
  int radix = radix_of_prefix(text);
  if (radix != 10) text.remove_prefix(2);
  double value = radix == 10 ? parse_decimal_prefix(text) : parse_digits_prefix(text, radix);
  return text.empty() ? value : NAN;
}

double parse_decimal_prefix(std::string_view& text) {
  auto has = [&](size_t at, char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other);
  };
  double sign = text.starts_with('-') ? -1 : 1;
  size_t start = has(0, '+', '-');
  if (constexpr std::string_view kInfinity = "Infinity"; text.substr(start).starts_with(kInfinity)) {
    text.remove_prefix(start + kInfinity.size());
    return sign * INFINITY;
  }
  size_t end = start + count_digits(text, start, 10);
  bool has_point = has(end, '.', '.');
  if (has_point) end += 1 + count_digits(text, end + 1, 10);
  if (end == start + has_point) return NAN;
  if (has(end, 'e', 'E')) {
    size_t first = end + 1 + has(end + 1, '+', '-');
    if (size_t count = count_digits(text, first, 10)) end = first + count;
  }
  double value = decimal_value(text.substr(start, end - start));
  text.remove_prefix(end);
  return sign * value;
}

double parse_digits_prefix(std::string_view& text, int radix) {
  std::string_view digits = text.substr(0, count_digits(text, 0, radix));
  text.remove_prefix(digits.size());
  if (digits.empty()) return NAN;
  if (radix == 10 && digits.size() > 15) return decimal_value(digits);
  if (std::has_single_bit(unsigned(radix))) return binary_value(digits, std::countr_zero(unsigned(radix)));
  double value = 0;
  for (char digit : digits) value = value * radix + digit_value(digit);
  return value;
}

}  // namespace weft::js
