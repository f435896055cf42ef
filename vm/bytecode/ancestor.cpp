#include "vm/bytecode/ancestor.h"

#include <algorithm>

#include "vm/bytecode/liveness.h"

namespace weft {

void Ancestor::adopt_children_of(Code& parent) {
  if (parent.description.children.empty()) return;
  parent.as_ancestor = std::make_shared<Ancestor>(parent);
  uint32_t first_in_loop = parent.instruction_count;
  for (uint32_t index = parent.instruction_count; index-- > 0;) {
    const Instruction& instruction = parent.instructions[index];
    if (jumps(instruction.opcode) && instruction.x <= 0) first_in_loop = std::min(first_in_loop, index + instruction.x);
    if (info(instruction.opcode).x == Operand::Child)
      parent.description.children[instruction.x]->lineage = {parent.as_ancestor, index, index >= first_in_loop};
  }
}

void Ancestor::outlive(Code& code) {
  code_ = nullptr;
  lineage_ = std::move(code.lineage);
  locals_ = std::move(code.description.locals);
  captures_ = std::move(code.description.captures);
  entries_ = code.entries;
}

}  // namespace weft
