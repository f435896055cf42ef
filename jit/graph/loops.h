// The loops of a function's bytecode, as properly nested ranges of instructions.
#pragma once

#include <map>
#include <vector>

#include "vm/bytecode/code.h"

namespace weft::jit {

struct Loop {
  uint32_t head, last;
  std::vector<bool> assigned;  // By register.
  bool is_innermost = true;
};

std::map<uint32_t, Loop> find_loops(const Code& code);  // By head.

}  // namespace weft::jit
