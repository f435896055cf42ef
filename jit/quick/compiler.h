// The quick back end. It takes the IR that was made for LLVM, and gives machine code in a twentieth of LLVM's time.
#pragma once

#include "jit/orc/linker.h"
#include "jit/orc/stack_maps.h"
#include "jit/quick/program.h"

namespace llvm {
class Function;
}

namespace weft::jit::quick {

struct Output {
  struct Origin {
    uint32_t offset, origin;
  };

  MachineCode code;
  std::vector<StackMap> stack_maps;
  std::vector<Origin> origins;  // By offset.
};

// Chooses instructions for the little of LLVM's language that jit/lower speaks. It leaves the function changed.
Program select(llvm::Function& function, const ObjectCode::Imports& imports);

// These two are the processor's.
bool can_round();  // Has it Floor and Ceiling?
Output generate(Program& program);

}  // namespace weft::jit::quick
