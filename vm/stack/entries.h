// What a call of a Code enters: its best tier, or a wrapper that tells a tool first. With no tool there is no wrapper.
#pragma once

#include "vm/stack/runtime.h"

namespace weft {

void set_entry(Runtime& runtime, Code& code, Entry entry, Tier tier);
// Updates every Code's entry after a tool has attached or detached. No code may be optimized at that time.
void wrap_entries(Runtime& runtime);

// For a frame that is about to begin in one of the two lower tiers, while a debugger is attached.
void enter_for_debugger(Thread& thread, Value* arguments, size_t count, const Code& code);

}  // namespace weft
