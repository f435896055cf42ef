// Machine frames that stay where they are while script runs, so that others may point at their locals. A C module is
// free to count on that, and so is a debugger. But a coroutine that shares its stack may be displaced by one that it
// resumes. So on such a coroutine, this code runs on a side stack that nobody shares. Its values stay where they were.
//
// A coroutine that is alone on its stack needs none, since no other joins a stack while its occupant is active.
#pragma once

#include "vm/stack/thread.h"

namespace weft {

WEFT_INLINE bool needs_side_stack(const Thread& thread) {
  return thread.fiber.stack->members > 1 && thread.fiber.side_stack == nullptr;
}

bool run_on_side_stack(Thread& thread, void (*body)(void*), void* context);

// Runs the body pinned, on the running thread. False, with the body not run, if there is no memory for that.
// The body may displace the thread's other frames, its own captures with them, by moving another thread in.
template <class Body>
bool run_pinned(Thread& thread, Body body) {
  if (needs_side_stack(thread))
    return run_on_side_stack(thread, [](void* context) { Body (*static_cast<Body*>(context))(); }, &body);
  body();
  return true;
}

}  // namespace weft
