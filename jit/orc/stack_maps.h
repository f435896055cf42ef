// Reads where LLVM left the operands of each "deopt" bundle.
#pragma once

#include <vector>

#include "jit/orc/linker.h"
#include "vm/stack/safepoint.h"

namespace weft::jit {

// LLVM may have dropped a call, or copied it: there is one of these for each that is in the code.
struct StackMap {
  uint64_t id;
  uint32_t return_offset;
  std::vector<Location> operands;
};

std::vector<StackMap> read_stack_maps(const ObjectCode& object);

}  // namespace weft::jit
