// The innermost return addresses on the machine stack. They lead from C++ to the optimized code that called it, at a
// moment when the walker cannot be used, as in a signal handler.
#pragma once

#include <array>
#include <cstdint>

#include "vm/stack/x86_64/machine.h"

namespace weft {

using NativeCallers = std::array<const void*, 10>;  // Innermost first. Any that were not found are null.

// Foreign code may keep anything in the frame pointer's register, so a link is followed only a short way up the stack.
[[clang::no_sanitize("address")]] inline NativeCallers find_native_callers(const void* stack_pointer,
                                                                           const void* frame_pointer) {
  constexpr uintptr_t kLargestFrame = 4096;
  NativeCallers callers{};
  const void* below = stack_pointer;
  const auto* link = static_cast<const machine::FrameLink*>(frame_pointer);
  for (const void*& caller : callers) {
    auto address = reinterpret_cast<uintptr_t>(link);
    if (address - reinterpret_cast<uintptr_t>(below) > kLargestFrame || address % sizeof *link != 0) break;
    caller = link->return_address;
    below = link + 1;
    link = link->caller;
  }
  return callers;
}

}  // namespace weft
