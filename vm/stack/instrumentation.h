// The places that fire probes. In each, Thread::top must describe the frame concerned.
#pragma once

#include "vm/stack/probe.h"
#include "vm/stack/thread.h"

namespace weft {

inline bool wants_events(const Thread& thread) { return thread.probe && !thread.in_probe; }

void set_hooked(Code& code, bool is_hooked);
void overlay_opcodes(Code& code);  // As its hooks and traps now require.

Result<void> fire_call(Thread& thread, Transfer arguments);
Result<void> fire_return(Thread& thread, Transfer results);
Result<void> fire_instruction(Thread& thread, const Code& code, uint32_t index);

}  // namespace weft
