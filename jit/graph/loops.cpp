#include "jit/graph/loops.h"

#include <algorithm>

#include "vm/bytecode/liveness.h"

namespace weft::jit {

std::map<uint32_t, Loop> find_loops(const Code& code) {
  std::map<uint32_t, Loop> loops;
  for (uint32_t index = 0; index < code.instruction_count; index++) {
    Instruction instruction = code.at(index);
    if (!jumps(instruction.opcode) || instruction.x > 0) continue;
    uint32_t head = index + instruction.x;
    loops[head] = {head, index, std::vector<bool>(code.description.frame_size)};
  }
  for (auto outer = loops.rbegin(); outer != loops.rend(); ++outer) {
    Loop& loop = outer->second;
    // `goto` can make loops overlap. The earlier one then grows to hold the later.
    for (auto inner = outer.base(); inner != loops.end() && inner->first <= loop.last; ++inner) {
      loop.last = std::max(loop.last, inner->second.last);
      loop.is_innermost = false;
    }
    for (uint32_t index = loop.head; index <= loop.last; index++) {
      for (uint16_t reg : register_effects(code, code.at(index)).defs) loop.assigned[reg] = true;
    }
  }
  return loops;
}

}  // namespace weft::jit
