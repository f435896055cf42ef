// Where a signal found the processor, from the context that its handler is given.
#pragma once

#include <ucontext.h>

#include <bit>

namespace weft::machine {

struct Interrupted {
  static Interrupted from(const void* context) {
    const greg_t* registers = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
    auto read = [&](int name) { return std::bit_cast<const void*>(registers[name]); };
    return {read(REG_RIP), read(REG_R14), read(REG_RSP), read(REG_RBP)};
  }

  // When the handler returns, the stub runs in place of the instruction, and has its address for an argument.
  static void divert(void* context, void (*stub)()) {
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    registers[REG_RDI] = registers[REG_RIP];
    registers[REG_RIP] = std::bit_cast<greg_t>(stub);
  }

  // The return address, if it was in a function that has no frame.
  [[clang::no_sanitize("address")]] const void* top_of_stack() const {
    return *static_cast<const void* const*>(stack_pointer);
  }

  const void* address;
  const void* third_argument;  // If it was in an Entry. In the interpreter that is the current instruction.
  const void* stack_pointer;
  const void* frame_pointer;
};

}  // namespace weft::machine
