// What AsyncLocalStorage stands on. The agent has a current context, which is nil until a script enters one. Whatever
// schedules a callback notes the current context, and whatever runs the callback puts that context back first.
#pragma once

#include "vm/js/runtime/realm.h"

namespace weft::js {

inline Value async_context(Thread& thread) { return Agent::of(thread).async_context; }

// Runs a callback from a queue or from the event loop. One that throws leaves its context in place, for the listeners
// of uncaught errors.
template <class Action>
Result<void> run_in_async_context(Thread& thread, Value context, Action action) {
  Agent& agent = Agent::of(thread);
  Value outer = std::exchange(agent.async_context, context);
  TRY(action());
  agent.async_context = outer;
  return {};
}

Job wrap_in_async_context(Thread& thread, const Job& job);

// Wraps a job so that it runs in the current context. Its values must be ones that an Array can hold.
inline Job in_async_context(Thread& thread, const Job& job) {
  return async_context(thread).is_nil() ? job : wrap_in_async_context(thread, job);
}

// For the scripts of AsyncLocalStorage, which alone interpret the stores. `enter_async_context` gives the outer
// context, to pass to `leave_async_context`.
Value async_stores(Thread& thread);
Value enter_async_context(Thread& thread, Value stores);
void leave_async_context(Thread& thread, Value outer);

// Call this when a coroutine is about to wait. If it has entered a context, its resumer's context is restored.
void step_out_of_async_context(Thread& coroutine);

}  // namespace weft::js
