// Frames for code that is not weft's own, such as a C module's.
#pragma once

#include <functional>

#include "vm/stack/builtin.h"

namespace weft {

// A built-in with this entry runs foreign code. The walker says so, and the optimizer does not know it by its name.
WEFT_CONVENTION Returned enter_foreign(Thread* thread, Value* arguments, uintptr_t count, Executable* executable);

inline bool is_foreign(const Executable& executable) { return executable.entry == enter_foreign; }

// Script runs only on its thread's own fiber. This takes foreign code there from any other machine stack. The thread
// must be its runtime's current one, and have no frame or be waiting in a foreign one.
void run_on_fiber(Thread& thread, const std::function<void()>& body);

// Gives a failed thread an empty frame of this built-in above its own, so that values can be pushed on it.
void open_frame(Thread& thread, Function& builtin);

}  // namespace weft
