// An instruction in the user's terms, as far as the bytecode tells: `p.x`, `total + list[i]`, `shape:area(...)`.
#pragma once

#include <optional>
#include <string>

#include "jit/explain/wording.h"
#include "vm/bytecode/code.h"

namespace weft::jit {

struct Operands {
  std::optional<uint32_t> first = {}, second = {};  // Registers. The first is what is indexed or called.
  std::optional<uint32_t> capture = {};             // In place of the first.
};

Activity activity_of(const Code& code, const Instruction& instruction);
Operands operands_of(const Code& code, const Instruction& instruction);
std::string spell(const Code& code, uint32_t index);  // In backquotes, or else a phrase such as "this loop".

}  // namespace weft::jit
