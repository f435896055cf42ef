// The steps of a switch between threads. They are inline because the processor mispredicts every return after a switch.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include "vm/stack/debug_probe.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::switching {

using boost::context::detail::jump_fcontext;
using boost::context::detail::transfer_t;
using Status = Thread::Status;
using Start = void (*)(transfer_t);  // What a coroutine runs from the bottom of its machine stack.

void run_body(transfer_t from);

// For a jump to a thread that is displaced or is to start. Gives the context to jump to.
void* prepare_jump(Thread& from, Thread& to, Start start);

// Saves the context of the thread that jumped here. That thread passes its own address, or null if it is already saved.
WEFT_INLINE void arrive(transfer_t from) {
  if (from.data != nullptr) [[likely]]
    static_cast<Thread*>(from.data)->fiber.context = from.fctx;
}

WEFT_INLINE void jump(Thread& from, Thread& to, Start start) {
  void* context = start != nullptr || to.fiber.is_displaced ? prepare_jump(from, to, start) : to.fiber.context;
  arrive(jump_fcontext(context, &from));
}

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

// Runs the coroutine until it stops: from where it was, if `start` is null. It may be displaced on return.
WEFT_INLINE void switch_to(Thread& thread, Thread& coroutine, Start start) {
  uint32_t depth = thread.native_depth;  // The call of its body counts one more.
  coroutine.will_change();
  coroutine.native_depth += depth;
  coroutine.resumer = &thread;
  thread.status = Status::Resuming;
  make_current(coroutine);
  jump(thread, coroutine, start);
  coroutine.resumer = nullptr;
  coroutine.native_depth -= depth;
  make_current(thread);
}

WEFT_INLINE void switch_back(Thread& coroutine, Status status) {
  coroutine.will_change();
  coroutine.status = status;
  jump(coroutine, *coroutine.resumer, nullptr);
}

WEFT_INLINE bool receive(Thread& thread, std::span<const Value> values) {
  if (values.size() > Thread::kSpareSlots / 2 && !thread.has_room_for(values.size())) return false;
  copy_values(thread.stack_end(), values.data(), values.size());
  thread.top.position += static_cast<uint32_t>(values.size());
  return true;
}

inline bool is_too_deep(const Thread& thread) { return thread.native_depth + 2 >= Thread::kMaxNativeDepth; }

}  // namespace weft::switching
