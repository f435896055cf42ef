// Moves, constants, boxes and closures.
#pragma once

#include "vm/ops/operands.h"

namespace weft::ops {

struct Move {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), tier.b());
  }
};

struct LoadNil {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.a() = Value::nil();
    pad_with_nil(&tier.a(), 1, tier.number_b());
    return Step::Next;
  }
};

struct LoadBoolean {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), {static_cast<Tag>(static_cast<size_t>(Tag::False) + tier.number_b()), 0});
  }
};

struct LoadInteger {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), Value::integer(tier.number_x()));
  }
};

struct LoadConstant {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), tier.constant_x());
  }
};

struct NewBox {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    uint64_t packed = 0;
    if (!packing::try_pack(tier.a(), packed)) return Step::Slow;
    void* memory = tier.heap().try_allocate(gc::Heap::size_class(sizeof(Box)));
    return memory ? assign(tier.a(), Box::initialize(memory, packed)) : Step::Slow;
  }
  static Outcome slow(Operands& operands) {
    operands.a() = Box::create(*operands.thread.runtime, operands.a());
    return Outcome::kNext;
  }
};

struct GetBox {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_from(tier.a(), tier.b().as_box()->slot);
  }
  static Outcome slow(Operands& operands) { return finish_with(operands.a(), operands.b().as_box()->get()); }
};

struct GetCapture {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_from(tier.a(), captured_box(tier).slot);
  }
  static Outcome slow(Operands& operands) { return finish_with(operands.a(), captured_box(operands).get()); }
};

WEFT_INLINE Step try_set_box(Box& box, Value value) {
  if (box.history() == Box::kWatched || !box.slot.try_set(box, value)) return Step::Slow;
  box.note_assignment();
  return Step::Next;
}

struct SetBox {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return try_set_box(*tier.a().as_box(), tier.b());
  }
  static Outcome slow(Operands& operands) {
    operands.a().as_box()->set(*operands.thread.runtime, operands.b());
    return Outcome::kNext;
  }
};

struct SetCapture {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return try_set_box(captured_box(tier), tier.a());
  }
  static Outcome slow(Operands& operands) {
    captured_box(operands).set(*operands.thread.runtime, operands.a());
    return Outcome::kNext;
  }
};

struct NewClosure {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Code& child = *tier.code.description.children[tier.number_x()];
    if (child.closures_made < 2) return Step::Slow;
    return assign(tier.a(), make(tier, child));
  }
  static Outcome slow(Operands& operands) {
    Code& child = *operands.code.description.children[operands.number_x()];
    if (child.closures_made < 2 && ++child.closures_made == 2) child.single_closure.fire();
    operands.a() = make(operands, child);
    return Outcome::kNext;
  }

 private:
  WEFT_INLINE static Function* make(const State& state, Code& child) {
    const std::vector<Capture>& captures = child.description.captures;
    Function* closure = Function::create(*state.thread.runtime, &child, captures.size());
    Box** box = closure->captures();
    for (const Capture& capture : captures) {
      *box++ = capture.from_register ? state.base[capture.index].as_box() : state.function().captures()[capture.index];
    }
    return closure;
  }
};

}  // namespace weft::ops
