// For a language's own Entry, which runs before a script's frame has begun, and so before the walker can show it.
#pragma once

#include "vm/stack/script_frame.h"
#include "vm/stack/thread.h"

namespace weft {

WEFT_INLINE Function& callee_of(Value* arguments) { return *FrameHeader::of(arguments).function; }

// An error or a collection then finds the caller on top.
WEFT_INLINE void put_caller_on_top(Thread& thread, Value* arguments) {
  const Link& caller = FrameHeader::of(arguments).caller;
  thread.top.set(caller.base, Link::site(caller.kind, caller.position));
}

// Makes it a frame of another function, with no varargs, and gives its base.
WEFT_INLINE Value* hand_frame_to(Function& function, Value* arguments) {
  const CodeDescription& description = code_of(function).description;
  FrameHeader::of(arguments).function = &function;
  if (!description.is_variadic) return arguments;
  Value* base = enter_variadic_frame(arguments, 0, description.parameter_count);
  FrameHeader::of(base).caller.base = FrameHeader::of(arguments).caller.base;  // For a tracer.
  return base;
}

// What the interpreter is given, to go on from there.
WEFT_INLINE uint64_t interpreted_site(const Code& code, const Instruction* instruction) {
  return Link::site(FrameKind::Interpreted, position_of(code, instruction));
}

}  // namespace weft
