// An instruction in the user's terms, as far as the bytecode tells: `p.x`, `total + list[i]`, `shape:area(...)`.
#pragma once

#include <optional>
#include <string>

#include "vm/bytecode/code.h"

namespace weft::jit {

enum class Activity : uint8_t { Field, Element, Operator, Call, Loop, Other };

struct Operands {
  std::optional<uint32_t> first = {}, second = {};  // Registers. The first is what is indexed or called.
  std::optional<uint32_t> capture = {};             // In place of the first.
};

Activity activity_of(Opcode opcode);
Operands operands_of(const Instruction& instruction);
std::string spell(const Code& code, uint32_t index);  // In backquotes, or else a phrase such as "this loop".

}  // namespace weft::jit
