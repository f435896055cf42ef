// A lasting reference to a frame. A StackWalker's Frame is valid only until script runs, so the debugger keeps a handle
// instead.
#pragma once

#include "vm/stack/inspection/inspector.h"

namespace weft::debugger {

struct FrameHandle {
  std::optional<Frame> find() const;

  Thread* thread = nullptr;
  const void* address = nullptr;
  std::optional<Inspector::Awaiter> awaiter = {};  // Set for a suspended async function, which has no frame.
};

std::optional<Frame> top_script_frame(Thread& thread);
bool is_running(Runtime& runtime, const Code* code);  // Whether any coroutine has a frame of this code.

inline void visit_root(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

}  // namespace weft::debugger
