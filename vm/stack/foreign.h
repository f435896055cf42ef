// Frames for code that is not weft's own, such as a C module's.
#pragma once

#include <functional>

#include "vm/stack/builtin.h"
#include "vm/stack/frame_layout.h"

namespace weft {

// A built-in with this entry runs foreign code. The walker says so.
WEFT_CONVENTION Returned enter_foreign(Thread* thread, Value* arguments, uintptr_t count, Executable* executable);

struct ForeignBuiltin : Builtin {
  ForeignBuiltin(const char* name, Native native, Entry inlined)
      : Builtin(name, native, kTransparent), inlined(inlined) {
    entry = enter_foreign;
  }

  Entry inlined;  // Runs `native` in one machine frame.
};

inline bool is_foreign(const Executable& executable) { return executable.entry == enter_foreign; }

// Foreign code need not keep frame pointers. So a built-in that calls script notes its machine frame, in the part of
// its header that only scripts use, and the walker goes on from there.
inline const void*& machine_frame_of(Value* base) {
  return *reinterpret_cast<const void**>(&FrameHeader::of(base).open_count);
}

// Script runs only on its thread's own fiber. This takes foreign code there from any other machine stack. The thread
// must be its runtime's current one, and have no frame or be waiting in a foreign one.
void run_on_fiber(Thread& thread, const std::function<void()>& body);

// Gives a failed thread an empty frame of this built-in above its own, so that values can be pushed on it.
void open_frame(Thread& thread, Function& builtin);

}  // namespace weft
