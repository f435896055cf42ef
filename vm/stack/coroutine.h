// Switching between threads, for the built-ins that offer it. Values that arrive are pushed on the built-in's frame.
#pragma once

#include <span>

#include "vm/stack/switching.h"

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
WEFT_INLINE Resumed resume(Thread& thread, Thread& coroutine, std::span<const Value> arguments) {
  using namespace switching;
  WEFT_ASSERT(thread.may_run_script() && (coroutine.status == Status::Fresh || coroutine.status == Status::Suspended));
  if (is_too_deep(thread)) return Resumed::TooDeep;
  Start start = coroutine.status == Status::Fresh ? run_body : nullptr;
  if (start != nullptr && !coroutine.fiber && !coroutine.acquire_fiber()) return Resumed::NoMemory;
  if (arguments.size() > Thread::kSpareSlots / 2 && !coroutine.has_room_for(arguments.size())) {
    return Resumed::TooManyArguments;
  }
  coroutine.passed = arguments;
  switch_to(thread, coroutine, start);
  if (coroutine.status == Status::Failed) {
    thread.push(coroutine.error);
    return Resumed::Failed;
  }
  bool received = receive(thread, coroutine.fiber.find(coroutine.passed));
  if (coroutine.status == Status::Finished) coroutine.release_fiber();
  return received ? Resumed::Ok : Resumed::TooManyResults;
}

// The thread must be yieldable. A coroutine that is closed or collected never returns from here.
WEFT_INLINE Result<void> yield(Thread& thread, std::span<const Value> values) {
  using namespace switching;
  WEFT_ASSERT(thread.may_run_script() && thread.is_yieldable());
  thread.passed = values;
  switch_back(thread, Status::Suspended);
  if (!receive(thread, thread.passed)) return thread.language().exceed(thread, Limit::Stack);
  return {};
}

// The coroutine must not be Running or Resuming. Closes its resources and leaves it Finished.
// Failed, with the error pushed, if it had failed or closing did.
Resumed close_coroutine(Thread& thread, Thread& coroutine);

}  // namespace weft
