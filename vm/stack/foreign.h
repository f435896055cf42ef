// Frames for code that is not weft's own, such as a C module's.
#pragma once

#include <functional>

#include "vm/stack/builtin.h"
#include "vm/stack/frame_layout.h"
#include "vm/stack/runtime.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {

// A built-in with this entry runs foreign code. The walker says so.
WEFT_CONVENTION Returned enter_foreign(Thread* thread, Value* arguments, uintptr_t count, Executable* executable);

struct ForeignBuiltin : Builtin {
  ForeignBuiltin(const char* name, Native native, Entry inlined)
      : Builtin(name, native, kTransparent), inlined(inlined) {
    entry = enter_foreign;
    shows_captures = true;
  }

  Entry inlined;  // Runs `native` in one machine frame.
};

inline bool is_foreign(const Executable& executable) { return executable.entry == enter_foreign; }

// Foreign code need not keep frame pointers. So a built-in that calls script notes its machine frame, in the part of
// its header that only scripts use, and the walker goes on from there.
inline const void*& machine_frame_of(Value* base) {
  return *reinterpret_cast<const void**>(&FrameHeader::of(base).open_count);
}

// Whether the calling C++ code runs on the thread's stack. Foreign code may have left that stack unannounced, by
// `longjmp` or for a stack of its own.
WEFT_INLINE bool is_on_stack_of(const Thread& thread) {
  const Stack& stack = thread.fiber.side_stack != nullptr ? *thread.fiber.side_stack : *thread.fiber.stack;
  return reinterpret_cast<uintptr_t>(stack.values) - machine::stack_pointer() < stack.limit + Stack::kSlack;
}

WEFT_INLINE bool is_on_fiber_of(const Thread& thread) { return &thread == running_thread && is_on_stack_of(thread); }

void visit_fiber(Thread& thread, void (*body)(void*), void* context);

// Script runs only on its thread's own fiber, so this runs the body there, from any other machine stack. The thread
// must be its runtime's current one, and either have no frame or be waiting in a foreign frame.
template <class Body>
WEFT_INLINE void run_on_fiber(Thread& thread, Body body) {
  auto run = [](void* context) { (*static_cast<Body*>(context))(); };
  const Runtime& runtime = *thread.runtime;
  if (running_thread != nullptr || thread.has_frames() || runtime.profile_probe || runtime.debug_probe) [[unlikely]]
    return visit_fiber(thread, run, &body);
  running_thread = &thread;
  machine::weft_call_on_stack(&body, run, thread.fiber.values);
  if (runtime.profile_probe != nullptr) [[unlikely]]
    set_running_thread(nullptr);
  running_thread = nullptr;
}

// Runs the body on a coroutine that has no frames, as if that were resumed. It cannot yield, and must catch its errors.
void borrow_thread(Thread& current, Thread& idle, const std::function<void()>& body);

// Gives a failed thread an empty frame of this built-in above its own, so that values can be pushed on it.
void open_frame(Thread& thread, Function& builtin);

}  // namespace weft
