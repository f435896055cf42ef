// Reads the table of which registers each instruction uses.
#pragma once

#include "vm/bytecode/code.h"

namespace weft {

// Calls `reads(first, count)`, `writes(first, count)` and `takes_open_at(first)` as the instruction's row of
// WEFT_RANGES says.
template <class Reads, class Writes, class TakesOpen>
WEFT_INLINE void for_each_listed_range(const Instruction& instruction, Reads reads, Writes writes,
                                       TakesOpen takes_open_at) {
  uint32_t a = instruction.a;
  uint32_t b = instruction.b;
  uint32_t c = instruction.c;
  switch (instruction.opcode) {
#define WEFT_ROW(name, ...) \
  case Opcode::name: __VA_ARGS__; break;
    WEFT_RANGES(WEFT_ROW)
#undef WEFT_ROW
    default: break;
  }
}

// Calls `reads(first, count)` and `writes(first, count)` for all that the instruction uses, but for open values.
template <class Reads, class Writes>
void for_each_range(const Code& code, const Instruction& instruction, Reads reads, Writes writes) {
  auto operand = [&](Operand kind, uint32_t reg) {
    if (kind == Operand::Use || kind == Operand::UseDef) reads(reg, 1);
    if (kind == Operand::Def || kind == Operand::UseDef) writes(reg, 1);
  };
  const OpcodeInfo& opcode = info(instruction.opcode);
  operand(opcode.a, instruction.a);
  operand(opcode.b, instruction.b);
  operand(opcode.c, instruction.c);
  if (opcode.x == Operand::Child) {
    for (const Capture& capture : code.description.children[instruction.x]->description.captures) {
      if (capture.from_register) reads(capture.index, 1);
    }
  }
  auto writes_unless_open = [&](uint32_t first, uint32_t count) { writes(first, count == kOpen ? 0 : count); };
  for_each_listed_range(instruction, reads, writes_unless_open, [](uint32_t) {});
}

constexpr bool every_base_has_its_ranges() {
  bool is_listed[kOpcodeCount] = {};
#define WEFT_ROW(name, ...) is_listed[static_cast<size_t>(Opcode::name)] = true;
  WEFT_RANGES(WEFT_ROW)
#undef WEFT_ROW
  for (size_t i = 0; i < kOpcodeCount; i++) {
    if ((kOpcodeInfo[i].a == Operand::Base || kOpcodeInfo[i].b == Operand::Base) && !is_listed[i]) return false;
  }
  return true;
}
static_assert(every_base_has_its_ranges());

}  // namespace weft
