// What the parts of the debug library share.
#pragma once

#include "vm/lua/library/support.h"
#include "vm/stack/probe.h"
#include "vm/stack/walker.h"

namespace weft::lua {

// Most functions take a thread before their other arguments, or default to the running one.
struct Subject {
  Subject(Thread& running, Arguments arguments)
      : thread(arguments[0].is_thread() ? *arguments[0].as_thread() : running), first(arguments[0].is_thread()) {}

  Thread& thread;
  size_t first;  // The index of the other arguments.
};

// What the call or return that the thread's hook is being told of passes, if it is being told of one.
std::optional<Transfer> current_transfer(const Thread& thread);

std::span<const Builtin> debug_frame_builtins();
std::span<const Builtin> debug_hook_builtins();

}  // namespace weft::lua
