// The steps of a switch between threads. They are inline, for the reason that builtin_entry.h gives.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include "vm/stack/debug_probe.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::switching {

using boost::context::detail::jump_fcontext;
using Status = Thread::Status;

bool start(Thread& coroutine);  // False if there is no memory for its stacks.

WEFT_INLINE void make_current(Thread& thread) {
  thread.status = Status::Running;
  running_thread = &thread;
  std::atomic_ref(thread.runtime->current_thread).store(&thread, std::memory_order_release);  // Other threads read it.
  thread.runtime->arm_poll(thread);
  if (ProfileProbe* probe = thread.runtime->profile_probe) [[unlikely]]
    probe->on_switch(thread);
  if (DebugProbe* probe = thread.runtime->debug_probe) [[unlikely]]
    probe->on_switch(thread);
}

// Runs the coroutine until it stops.
WEFT_INLINE void switch_to(Thread& thread, Thread& coroutine) {
  uint32_t depth = thread.native_depth;  // The call of its body counts one more.
  coroutine.will_change();
  coroutine.native_depth += depth;
  coroutine.resumer = &thread;
  thread.status = Status::Resuming;
  make_current(coroutine);
  coroutine.fiber.context = jump_fcontext(coroutine.fiber.context, &coroutine).fctx;
  coroutine.resumer = nullptr;
  coroutine.native_depth -= depth;
  make_current(thread);
}

WEFT_INLINE void switch_back(Thread& coroutine, Status status) {
  coroutine.will_change();
  coroutine.status = status;
  void* resumer = jump_fcontext(coroutine.resumer->fiber.context, nullptr).fctx;
  coroutine.resumer->fiber.context = resumer;
}

WEFT_INLINE bool receive(Thread& thread, std::span<const Value> values) {
  if (values.size() > Thread::kSpareSlots / 2 && !thread.has_room_for(values.size())) return false;
  copy_values(thread.stack_end(), values.data(), values.size());
  thread.top.position += static_cast<uint32_t>(values.size());
  return true;
}

inline bool is_too_deep(const Thread& thread) { return thread.native_depth + 2 >= Thread::kMaxNativeDepth; }

}  // namespace weft::switching
