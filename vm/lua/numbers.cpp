#include "vm/lua/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "vm/lua/decimal.h"
#include "vm/object/string.h"
#include "vm/support/digits.h"

namespace weft::lua {
namespace {

constexpr int kFloatDigits = 14;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
Value signed_integer(uint64_t magnitude, bool negative) {
  return Value::integer(static_cast<int64_t>(negative ? 0 - magnitude : magnitude));
}

// strtod rounds overflow and underflow as Lua does, where from_chars only reports them.
std::optional<Value> parse_with_strtod(std::string_view numeral, bool negative) {
  std::string terminated(numeral);
  char* end = nullptr;
  double number = std::strtod(terminated.c_str(), &end);
  if (end != terminated.c_str() + terminated.size()) return std::nullopt;
  return Value::floating(negative ? -number : number);
}

// Hexadecimal integers wrap around.
std::optional<Value> parse_hexadecimal(std::string_view numeral, bool negative) {
  uint64_t magnitude = 0;
  for (char c : numeral.substr(2)) {
    int digit = digit_value(c);
    if (digit >= 16) return parse_with_strtod(numeral, negative);
    magnitude = magnitude * 16 + digit;
  }
  return signed_integer(magnitude, negative);
}

// Decimal integers that do not fit become floats.
std::optional<Value> parse_decimal(std::string_view numeral, bool negative) {
  const char* end = numeral.data() + numeral.size();
  uint64_t magnitude = 0;
  auto whole = std::from_chars(numeral.data(), end, magnitude);
  if (whole.ptr == end && whole.ec == std::errc() && magnitude <= uint64_t{INT64_MAX} + negative)
    return signed_integer(magnitude, negative);

  double number = 0;
  auto real = std::from_chars(numeral.data(), end, number);
  if (real.ptr != end) return std::nullopt;
  if (real.ec != std::errc()) return parse_with_strtod(numeral, negative);
  return Value::floating(negative ? -number : number);
}

}  // namespace

std::optional<Value> parse_number(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  // This also keeps out "inf" and "nan".
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  if (text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x') return parse_hexadecimal(text, negative);
  return parse_decimal(text, negative);
}

std::string_view format_number(Value number, NumberBuffer& buffer) {
  char* first = buffer.data();
  char* limit = first + buffer.size();
  if (number.is_integer()) return {first, std::to_chars(first, limit, number.as_integer()).ptr};

  double real = number.as_float();
  int64_t whole = 0;
  char* end = nullptr;
  if (std::fabs(real) < 1e14 && float_to_integer(real, whole) && whole != 0) {
    end = std::to_chars(first, limit, whole).ptr;
  } else {
    end = write_decimal(buffer, real, std::chars_format::general, kFloatDigits);
    if (!std::all_of(first, end, [](char c) { return is_digit(c) || c == '-'; })) return {first, end};
  }
  *end++ = '.';
  *end++ = '0';
  return {first, end};
}

std::optional<Value> to_number(Value value) {
  if (value.is_number()) return value;
  if (value.is_string()) return parse_number(value.as_string()->view());
  return std::nullopt;
}

std::optional<int64_t> to_integer(Value value) {
  std::optional<Value> number = to_number(value);
  if (!number) return std::nullopt;
  if (number->is_integer()) return number->as_integer();
  int64_t whole = 0;
  if (float_to_integer(number->as_float(), whole)) return whole;
  return std::nullopt;
}

}  // namespace weft::lua
