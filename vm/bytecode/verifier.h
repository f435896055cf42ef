// Checks that a front end has kept the rules of instruction_table.h and code.h. No tier checks them as it runs.
#pragma once

#include <optional>
#include <string>

namespace weft {

struct Code;

// Says which rule is broken, and where; nothing if all are kept.
std::optional<std::string> first_flaw(const Code& code);

}  // namespace weft
