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

// Chooses instructions for the small part of LLVM's IR that jit/lower emits. It modifies the function.
Program select(llvm::Function& function, const ObjectCode::Imports& imports);

// The processor's folder defines these two.
bool can_round();  // Whether the processor has instructions for Floor and Ceiling.
Output generate(Program& program);

}  // namespace weft::jit::quick
