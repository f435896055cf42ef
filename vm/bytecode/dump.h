// The text form of bytecode, for --dump=bytecode and for tests.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

struct Code;

enum class Nested : bool { Omit, Include };

std::string dump_bytecode(const Code& code, Nested nested = Nested::Include);
std::string dump_instruction(const Code& code, uint32_t index);

}  // namespace weft
