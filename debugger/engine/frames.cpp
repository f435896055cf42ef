#include "debugger/engine/frames.h"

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

}  // namespace weft::debugger
