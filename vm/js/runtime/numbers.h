// Numbers as text. numbers.cpp defines these.
#pragma once

#include "vm/js/runtime/strings.h"

namespace weft::js {

std::string format_number(double number);                // #sec-numeric-types-number-tostring, in base 10.
String* number_to_string(Thread& thread, Value number);  // Likewise.
double string_to_number(StringView text);                // #sec-stringtonumber

}  // namespace weft::js
