// The baseline compiler: copy each instruction's stencil, and patch its holes. The code keeps its frame exactly as the
// interpreter does and feeds the same caches, so either can take over from the other at any instruction.
#pragma once

#include <optional>
#include <vector>

#include "jit/orc/linker.h"
#include "vm/bytecode/code.h"

namespace weft::jit {

struct BaselineCode {
  LinkedCode linked;
  std::vector<Entry> entries;  // One for each instruction. The first is the function's.
};

std::optional<BaselineCode> compile_baseline(Linker& linker, const Code& code);  // Nothing if the arena is full.

}  // namespace weft::jit
