// Each instruction is a struct with two functions.
//
//   template <class Tier> static Step run(Tier&)   The fast path. The interpreter instantiates it with operands that it
//                                                  decodes, the baseline compiler with operands that are link-time
//                                                  holes. Every guard comes before any effect, so it can always give
//                                                  up.
//   static Outcome slow(Operands&)                 The whole instruction, shared by all three tiers. It reads its
//                                                  operands from the frame, and writes its results there last of all.
#pragma once

#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::ops {

enum class Step : uint8_t {
  Next,
  Jump,
  GoTo,      // To State::destination, which lies ahead.
  BackEdge,  // A jump that polls and counts.
  Entered,   // Next, but polls and counts.
  Slow,
  Return,    // With State::returned.
  Threw,     // To the frame's handler, if it has one.
  TailCall,  // To the function that now owns State::base, with State::argument_count.
};

class [[nodiscard]] Outcome {
 public:
  enum Kind : int64_t { kThrew = -1, kNext, kJump };

  Outcome(Kind kind) : kind_(kind) {}
  Outcome(Thrown) : kind_(kThrew) {}
  Outcome(Result<void> result) : kind_(result.threw() ? kThrew : kNext) {}
  static Outcome jump_if(bool condition) { return condition ? kJump : kNext; }
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// What a handler keeps in machine registers.
struct State {
  Function& function() const { return function_of(base); }
  uint32_t vararg_count() const { return vararg_count_of(base); }
  gc::Heap& heap() const { return thread.runtime->heap; }

  Thread& thread;
  Value* base;
  Code& code;
  uintptr_t argument_count = 0;
  Returned returned = {};
  const Instruction* destination = nullptr;
};

// Operands that are decoded from an instruction. The baseline's holes have the same accessors.
struct Operands : State {
  Operands(Thread& thread, Value* base, const Instruction* instruction, Code& code)
      : State{thread, base, code}, instruction(instruction) {}

  Value& a() const { return base[instruction->a]; }
  Value& b() const { return base[instruction->b]; }
  Value& c() const { return base[instruction->c]; }
  size_t number_a() const { return instruction->a; }
  size_t number_b() const { return instruction->b; }
  size_t number_c() const { return instruction->c; }
  int64_t number_x() const { return instruction->x; }
  bool takes_open() const { return instruction->takes_open; }
  const Value& constant_b() const { return code.constants()[instruction->b]; }
  const Value& constant_x() const { return code.constants()[instruction->x]; }
  template <class Feedback>
  Feedback& feedback() const {
    return code.feedback<Feedback>(*instruction);
  }

  const Instruction* instruction;
};

// The `b` fixed values, and any open ones.
template <class Tier>
WEFT_INLINE size_t value_count(const Tier& tier) {
  return tier.number_b() + (tier.takes_open() ? open_count_of(tier.base) : 0);
}

template <class Tier>
WEFT_INLINE Box& captured_box(const Tier& tier) {
  return *tier.function().captures()[tier.number_b()];
}

WEFT_INLINE Step assign(Value& target, Value value) {
  target = value;
  return Step::Next;
}

// A rare value is left to the slow path.
WEFT_INLINE Step assign_from(Value& target, Slot slot) { return slot.try_get(target) ? Step::Next : Step::Slow; }

WEFT_INLINE Outcome finish_with(Value& target, Result<Value> result) {
  target = TRY(result);
  return Outcome::kNext;
}

WEFT_INLINE Step jump_if(bool condition) { return condition ? Step::Jump : Step::Next; }

using SlowPath = Outcome(WEFT_CONVENTION*)(Thread* thread, Value* base, const Instruction* instruction, Code* code);
SlowPath slow_path_of(Opcode opcode);  // Null for an instruction whose fast path handles every case.

// Optimized code calls an accessor or an override directly, as it would any function. If its frame is deoptimized
// during that call, the interpreter must complete the instruction with the callee's result. `finish` does that.
struct Getting {
  static Step finish(Operands& operands, Returned returned) { return assign(operands.a(), returned.value()); }
};
struct Setting {
  static Step finish(Operands&, Returned) { return Step::Next; }
};

}  // namespace weft::ops
