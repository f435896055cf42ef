// Making calls, and what an Entry can do before the callee's frame has begun, when the walker cannot yet show it.
#pragma once

#include "vm/stack/script_frame.h"
#include "vm/stack/thread.h"

namespace weft {

// The caller is the frame at `base`, and stands at `site`.
WEFT_INLINE Returned call_function(Thread& thread, Value* base, uint64_t site, Value* call_base, size_t count,
                                   Function* function) {
  FrameHeader& header = FrameHeader::of(call_base + kHeaderSlots);
  header.caller.set(base, site);
  header.function = function;
  return function->executable->entry(&thread, call_base + kHeaderSlots, count, function->executable);
}

WEFT_INLINE Returned call_from_top(Thread& thread, Value* call_base, size_t count, Function* function) {
  return call_function(thread, thread.top.base, thread.top.site(), call_base, count, function);
}

// Gives the frame whose arguments these were to another function, which will return to the same caller.
WEFT_INLINE void reuse_for_tail_call(Value* arguments, Function* callee) {
  FrameHeader::of(arguments).function = callee;
  FrameHeader::of(arguments).caller.tail_called = true;
}

WEFT_INLINE FramePlace caller_of(Value* arguments) { return FrameHeader::of(arguments).caller.place(); }

WEFT_INLINE bool was_called_by_script(Value* arguments) {
  FrameKind kind = FrameHeader::of(arguments).caller.kind;
  return kind == FrameKind::Interpreted || kind == FrameKind::Baseline || kind == FrameKind::Optimized;
}

// An error or a collection then finds the caller on top.
WEFT_INLINE void put_caller_on_top(Thread& thread, Value* arguments) {
  FramePlace caller = caller_of(arguments);
  thread.stand_at(caller.base, caller.site);
}

// Turns the frame at `arguments` into a frame of another function, with no varargs, and returns its base.
WEFT_INLINE Value* hand_frame_to(Function& function, Value* arguments) {
  const CodeDescription& description = code_of(function).description;
  FrameHeader::of(arguments).function = &function;
  if (!description.is_variadic) return arguments;
  Value* base = enter_variadic_frame(arguments, 0, description.parameter_count);
  FrameHeader::of(base).caller.base = FrameHeader::of(arguments).caller.base;  // For a tracer.
  return base;
}

}  // namespace weft
