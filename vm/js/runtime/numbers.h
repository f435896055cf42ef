// Numbers as text. numbers.cpp defines these.
#pragma once

#include "vm/js/runtime/strings.h"

namespace weft::js {

std::string format_number(double number);                // #sec-numeric-types-number-tostring, in base 10.
String* number_to_string(Thread& thread, Value number);  // Likewise.
double string_to_number(StringView text);                // #sec-stringtonumber

double exponentiate(double base, double exponent);  // #sec-numeric-types-number-exponentiate

enum class Ends : uint8_t { Start, End, Both };
StringView trim(StringView text, Ends ends = Ends::Both);
// For the parsers of numerals, which read bytes and stop at what is not ASCII. A wide text is copied to `storage`.
std::string_view numeral_bytes(StringView text, std::string& storage);

}  // namespace weft::js
