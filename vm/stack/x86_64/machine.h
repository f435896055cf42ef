// What the stack knows of the processor, beside stubs.S.
#pragma once

#include "gc/base.h"

namespace weft::machine {

// What a frame pointer points at.
struct FrameLink {
  FrameLink* caller;
  const void* return_address;
};

// DWARF's numbers, which stack maps use and the stubs save registers by.
inline constexpr int kFramePointer = 6, kStackPointer = 7;

// Where weft_poll_stub keeps them, below its frame.
inline const uint64_t* registers_saved_by(const FrameLink* stub) {
  return reinterpret_cast<const uint64_t*>(stub) - 34;
}

// Unlike __builtin_frame_address, this does not make a leaf function build a frame.
WEFT_INLINE uintptr_t stack_pointer() {
  uintptr_t pointer = 0;
  asm("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

// Calls `function(argument)` with the stack pointer at `bottom`. The chain of frame pointers leads back to the caller.
extern "C" void weft_call_on_stack(void* argument, void (*function)(void*), void* bottom);

}  // namespace weft::machine
