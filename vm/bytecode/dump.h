// The text form of bytecode, for --dump=bytecode and for tests.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

struct Code;

std::string dump_bytecode(const Code& code);  // With its nested functions.
std::string dump_instruction(const Code& code, uint32_t index);

}  // namespace weft
