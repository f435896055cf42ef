// Pinned code has machine frames that stay where they are while script runs, so that others may point at its locals. A
// C module may count on that, and so may a debugger. But a coroutine that shares its stack may be displaced by a
// coroutine that it resumes. So on such a coroutine, pinned code runs on a side stack that nobody shares. The
// coroutine's value stack stays where it was.
//
// A coroutine that is alone on its stack needs no side stack, since none joins a stack whose occupant is active.
#pragma once

#include "vm/stack/thread.h"

namespace weft {

WEFT_INLINE bool needs_side_stack(const Thread& thread) {
  return thread.fiber.stack->members > 1 && thread.fiber.side_stack == nullptr;
}

bool run_on_side_stack(Thread& thread, void (*body)(void*), void* context);

// Runs the body pinned, on the running thread. False, with the body not run, if there is no memory for that. If the
// body moves another thread in, that may displace this thread's other frames, and the locals that the body captures.
template <class Body>
bool run_pinned(Thread& thread, Body body) {
  if (needs_side_stack(thread))
    return run_on_side_stack(thread, [](void* context) { Body (*static_cast<Body*>(context))(); }, &body);
  body();
  return true;
}

}  // namespace weft
