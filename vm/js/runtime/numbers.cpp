#include "vm/js/runtime/numbers.h"

#include <cmath>

#include "vm/js/support/number_text.h"

namespace weft::js {

std::string format_number(double number) {
  NumberBuffer buffer;
  return std::string(format_number(number, buffer));
}

String* number_to_string(Thread& thread, Value number) {
  NumberBuffer buffer;
  return make_string(thread, format_number(number.to_float(), buffer));
}

double exponentiate(double base, double exponent) {
  if (exponent == 2) return base * base;  // `pow` sometimes rounds the other way.
  return std::fabs(base) == 1 && !std::isfinite(exponent) ? NAN : std::pow(base, exponent);
}

StringView trim(StringView text, Ends ends) {
  size_t begin = 0, end = text.size();
  while (ends != Ends::End && begin < end && is_white_space(text[begin])) ++begin;
  while (ends != Ends::Start && begin < end && is_white_space(text[end - 1])) --end;
  return text.slice(begin, end);
}

std::string_view numeral_bytes(StringView text, std::string& storage) {
  if (!text.is_wide()) return text.narrow();
  for (char16_t unit : text.wide()) {
    storage += unit < 0x80 ? static_cast<char>(unit) : '?';
    if (unit >= 0x80) break;
  }
  return storage;
}

double string_to_number(StringView text) {
  std::string storage;
  return parse_number(numeral_bytes(trim(text), storage));
}

}  // namespace weft::js
