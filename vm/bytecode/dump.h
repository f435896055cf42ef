// The text form of bytecode, for --dump=bytecode and for tests.
#pragma once

#include <string>

namespace weft {

struct Code;

std::string dump_bytecode(const Code& code);  // With its nested functions.

}  // namespace weft
