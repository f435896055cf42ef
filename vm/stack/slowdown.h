// Some fast paths rest on a fact about the whole program, such as that nobody has replaced a certain built-in. One line
// can switch them off for good, and then other lines are slow. So --explain is told of that line.
#pragma once

#include <string_view>

#include "vm/stack/runtime.h"

namespace weft {

// A constant, which is known by its address.
struct Slowdown {
  std::string_view cause, advice;
};

// Says that what the script is doing now may break the fact. It is reported only if `confirm_slowdown` follows.
inline void suspect_slowdown(Runtime& runtime, const Slowdown& slowdown) {
  if (runtime.options.explains && runtime.jit) runtime.jit->on_slowdown(slowdown, false);
}

// The fact is broken: by the last suspect, or if there is none, by what the script is doing now.
inline void confirm_slowdown(Runtime& runtime, const Slowdown& slowdown) {
  if (runtime.options.explains && runtime.jit) runtime.jit->on_slowdown(slowdown, true);
}

}  // namespace weft
