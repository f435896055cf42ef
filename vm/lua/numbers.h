// Numbers to and from text.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "vm/object/value.h"

namespace weft::lua {

// A numeral with optional sign and surrounding space, as `tonumber` reads it.
std::optional<Value> parse_number(std::string_view text);

using NumberBuffer = std::array<char, 48>;
std::string_view format_number(Value number, NumberBuffer& buffer);  // As `tostring` writes it.

// With Lua's coercion of strings, and of floats that are whole.
std::optional<Value> to_number(Value value);
std::optional<int64_t> to_integer(Value value);

}  // namespace weft::lua
