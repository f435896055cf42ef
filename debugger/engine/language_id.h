#pragma once

#include <cstdint>

namespace weft::debugger {

enum class LanguageId : uint8_t { Lua, JavaScript };

}  // namespace weft::debugger
