// Carries each node's origin through LLVM as a line number, which changes nothing in the code.
#pragma once

#include <llvm/IR/Function.h>

#include "jit/lower/backend.h"

namespace weft::jit {

void enable_origins(llvm::Function& function);
llvm::DebugLoc location_for(llvm::Function& function, uint32_t origin);
std::vector<OriginTable::Row> read_origins(const ObjectCode& object);

}  // namespace weft::jit
