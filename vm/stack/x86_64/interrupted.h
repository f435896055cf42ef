// Where a signal found the processor, from the context that its handler is given.
#pragma once

#include <ucontext.h>

#include <bit>

namespace weft::machine {

struct Interrupted {
  static Interrupted from(const void* context) {
    const greg_t* registers = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
    return {std::bit_cast<const void*>(registers[REG_RIP]), std::bit_cast<const void*>(registers[REG_R14])};
  }

  const void* address;
  const void* third_argument;  // If it was in an Entry. In the interpreter that is the current instruction.
};

}  // namespace weft::machine
