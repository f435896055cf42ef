#include "debugger/engine/frames.h"

#include "vm/stack/runtime.h"

namespace weft::debugger {

std::optional<Frame> FrameHandle::find() const {
  if (thread == nullptr) return std::nullopt;
  for (StackWalker walker(*thread); !walker.done(); walker.advance()) {
    if (walker.frame().address() == address) return walker.frame();
  }
  return std::nullopt;
}

std::optional<Frame> top_script_frame(Thread& thread) {
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    if (walker.frame().code() != nullptr) return walker.frame();
  }
  return std::nullopt;
}

bool is_running(Runtime& runtime, const Code* code) {
  for (Thread* thread = runtime.threads_with_fiber; thread != nullptr && code != nullptr;
       thread = thread->next_with_fiber) {
    for (StackWalker walker(*thread); !walker.done(); walker.advance())
      if (walker.frame().code() == code) return true;
  }
  return false;
}

}  // namespace weft::debugger
