// From a regular expression's program to LLVM's IR: a js::regexp::NativeCode.
#pragma once

#include <llvm/IR/Module.h>

#include "vm/stack/routine.h"

namespace weft::jit {

// The code points into the program, which must outlive it. It takes a surrogate pair for two characters.
llvm::Function& lower_pattern(const Routine& routine, llvm::Module& module);

}  // namespace weft::jit
