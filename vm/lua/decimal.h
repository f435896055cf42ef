// Floats in decimal, to a given precision.
#pragma once

#include <charconv>
#include <span>

namespace weft::lua {

// Writes what std::to_chars would, and returns the end. The buffer must have room for that, and at least 32 bytes.
char* write_decimal(std::span<char> buffer, double number, std::chars_format notation, int precision);

}  // namespace weft::lua
