// Switching between threads, for the built-ins that offer it. Values that arrive are pushed on the built-in's frame.
#pragma once

#include <span>

#include "vm/stack/thread.h"

namespace weft {

enum class Resumed : uint8_t {
  Ok,      // It yielded or finished.
  Failed,  // The one value is its error. It keeps its frames, for a traceback, until it is closed.
  TooDeep,
  TooManyArguments,
  TooManyResults,
  NoMemory,
};

// The coroutine must be Fresh or Suspended. Raises nothing in `thread`.
Resumed resume(Thread& thread, Thread& coroutine, std::span<const Value> arguments);

// The thread must be yieldable. A coroutine that is closed or collected never returns from here.
Result<void> yield(Thread& thread, std::span<const Value> values);

// The coroutine must not be Running or Resuming. Closes its resources and leaves it Finished.
// Failed, with the error pushed, if it had failed or closing did.
Resumed close_coroutine(Thread& thread, Thread& coroutine);

}  // namespace weft
