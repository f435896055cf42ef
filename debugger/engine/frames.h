// A walker's Frame is good only until script runs, so the debugger keeps this instead.
#pragma once

#include "vm/stack/inspection/inspector.h"

namespace weft::debugger {

struct FrameHandle {
  std::optional<Frame> find() const;

  Thread* thread = nullptr;
  const void* address = nullptr;
  std::optional<Inspector::Awaiter> awaiter = {};  // In place of a frame, which it does not have while it waits.
};

std::optional<Frame> top_script_frame(Thread& thread);
bool is_running(Runtime& runtime, const Code* code);  // It has a frame, in any coroutine.

inline void visit_root(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

}  // namespace weft::debugger
