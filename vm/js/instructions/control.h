// JavaScript's iteration, suspension and throwing, and the instruction that runs all its rare steps.
//
// In the Profile of an instruction over a js::Iteration, `common` is a plain array, and kNilSlot a hole in one.
// kUnusual is a built-in iterator that is stepped without a call, and kOverride any other.
#pragma once

#include "vm/js/execution/iteration.h"
#include "vm/js/instructions/support.h"

namespace weft::ops {

struct JsOpenIterator : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

template <bool kJumpsAtEnd>
struct JsElement {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& iteration = reinterpret_cast<js::Iteration&>(tier.b());
    if (!iteration.is_over_array()) return Step::Slow;
    js::Array& array = *as_js_array(iteration.iterator);
    uint64_t index = iteration.cursor.payload();
    tier.template feedback<Profile>().common = true;
    if (index >= array.length) return kJumpsAtEnd ? Step::Jump : Step::Slow;
    if (index >= array.elements->capacity || (*array.elements)[index].is_nil()) return Step::Slow;
    Value element;
    if (!(*array.elements)[index].try_get(element)) return Step::Slow;
    iteration.cursor = {Tag::Integer, index + 1};
    return assign(tier.a(), element);
  }
};

// The step of a for-of loop. If the iterator's `next` must really be called, this gives nil, and the instructions that
// follow make the call.
struct JsNextElement : JsElement<true> {
  static Outcome slow(Operands& operands);
};

// Takes the next element for destructuring. The Profile's kMiss means that the iteration had already ended.
struct JsTakeElement : JsElement<false> {
  static Outcome slow(Operands& operands);
};

struct JsCloseIterator {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return reinterpret_cast<js::Iteration&>(tier.a()).needs_closing() ? Step::Slow : Step::Next;
  }
  static Outcome slow(Operands& operands);
};

// Saves the frame in the coroutine. It does not jump: a Return follows it, and the frame is later resumed at the
// target, with a value in R[a] and a js::ResumeMode in R[a + 1]. `c` is a js::Suspension. It reads every register that
// is live at the target.
struct JsSuspend : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

struct JsThrow : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

struct JsOperation : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
