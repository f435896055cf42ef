// The places that fire probes. In each, Thread::top must describe the frame concerned.
#pragma once

#include "vm/stack/probe.h"
#include "vm/stack/thread.h"

namespace weft {

inline bool has_exact_probe(const Thread& thread) { return thread.probe && !thread.probe->takes_estimates; }
inline bool wants_events(const Thread& thread) { return has_exact_probe(thread) && !thread.in_probe; }
inline bool wants_estimates(const Thread& thread) {
  return thread.probe && thread.probe->takes_estimates && !thread.in_probe;
}

// Makes the thread's probe take estimates: see probe.h.
void turn_to_estimates(Thread& thread, int64_t work_until_first);
// For the lower tiers, when a budget has run out and been renewed.
void estimate_work_of_budget(Thread& thread, Code& code);

void set_hooked(Code& code, bool is_hooked);
void overlay_opcodes(Code& code);  // Updates the opcodes to match the code's hooks and traps.

Result<void> fire_call(Thread& thread, Transfer arguments);
Result<void> fire_return(Thread& thread, Transfer results);
Result<void> fire_instruction(Thread& thread, const Code& code, uint32_t index);
Result<void> fire_if_work_is_done(Thread& thread);

}  // namespace weft
