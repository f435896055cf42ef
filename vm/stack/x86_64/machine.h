// What the stack knows of the processor, beside stubs.S.
#pragma once

#include "gc/base.h"

namespace weft::machine {

// What a frame pointer points at.
struct FrameLink {
  FrameLink* caller;
  const void* return_address;
};

// DWARF's numbers, which stack maps use and weft_exit_stub saves registers by.
inline constexpr int kFramePointer = 6, kStackPointer = 7;

// Unlike __builtin_frame_address, this does not make a leaf function build a frame.
WEFT_INLINE uintptr_t stack_pointer() {
  uintptr_t pointer = 0;
  asm("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

}  // namespace weft::machine
