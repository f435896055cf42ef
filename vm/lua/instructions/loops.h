// Lua's two `for` loops, and its to-be-closed variables.
#pragma once

#include "vm/ops/control.h"

namespace weft::ops {

// The registers of a numeric loop. Over integers, `limit` becomes the exact last value, so the loop cannot overflow.
struct NumericLoop {
  Value index, limit, step, variable;
};

// `common`: three integers. Otherwise the Profile has start and step on the left, and the limit on the right.
struct LuaForPrepare {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& loop = reinterpret_cast<NumericLoop&>(tier.a());
    if (!loop.index.is_integer() || !loop.limit.is_integer() || !loop.step.is_integer()) return Step::Slow;
    bool ascends = loop.step.as_integer() == 1;
    if (!ascends && loop.step.as_integer() != -1) return Step::Slow;
    tier.template feedback<Profile>().common = true;
    loop.variable = loop.index;
    return jump_if(ascends ? loop.index.as_integer() > loop.limit.as_integer()
                           : loop.index.as_integer() < loop.limit.as_integer());
  }
  static Outcome slow(Operands& operands);
};

// `common`: over integers. `second_common`: over floats.
struct LuaForLoop {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& loop = reinterpret_cast<NumericLoop&>(tier.a());
    if (loop.index.is_integer()) [[likely]] {
      tier.template feedback<Profile>().common = true;
      if (loop.index.payload() == loop.limit.payload()) [[unlikely]]
        return Step::Next;
      loop.variable = loop.index = {Tag::Integer, loop.index.payload() + loop.step.payload()};
      return Step::BackEdge;
    }
    tier.template feedback<Profile>().second_common = true;
    double step = loop.step.as_float();
    double next = loop.index.as_float() + step;
    if (!(step > 0 ? next <= loop.limit.as_float() : next >= loop.limit.as_float())) return Step::Next;
    loop.variable = loop.index = Value::floating(next);
    return Step::BackEdge;
  }
};

struct GenericLoop {
  Value iterator, state, control, closing;
  Value cursor;  // An Object::Cursor that stands after `control`, or nil.
  Value key, value;
};
static_assert(offsetof(GenericLoop, key) == lua::kIterateCallOffset * sizeof(Value));

struct LuaIterate {
  static constexpr bool kMakesCalls = true;

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& loop = reinterpret_cast<GenericLoop&>(tier.a());
    if (!loop.iterator.is_function()) return Step::Slow;
    Step step = step_without_call(tier, loop);
    if (step != Step::Slow) return step;
    return finish_call<LuaIterate>(tier, call_from(tier, prepare_call(loop), 2));
  }
  static Outcome slow(Operands& operands) {
    auto& loop = reinterpret_cast<GenericLoop&>(operands.a());
    Step step = loop.iterator.is_function() ? step_without_call(operands, loop) : Step::Slow;
    if (step != Step::Slow) return Outcome::jump_if(step == Step::Jump);
    return finish_call_slowly<LuaIterate>(operands, call_slowly(operands, prepare_call(loop), 2));
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    auto& loop = reinterpret_cast<GenericLoop&>(tier.a());
    if (returned.value().is_nil()) return Step::Jump;
    store_results(&loop.key, returned, tier.number_c());
    loop.control = returned.value();
    loop.cursor = Value::nil();
    return Step::Next;
  }

 private:
  WEFT_INLINE static Value* prepare_call(GenericLoop& loop) {
    Value* call_base = &loop.key;
    call_base[0] = loop.iterator;
    call_base[kHeaderSlots] = loop.state;
    call_base[kHeaderSlots + 1] = loop.control;
    return call_base;
  }

  // Slow means that the iterator must be called.
  template <class Tier>
  WEFT_INLINE static Step step_without_call(Tier& tier, GenericLoop& loop) {
    Executable::Role role = loop.iterator.as_function()->executable->role;
    // One comparison finds the two roles that are iterators.
    using enum Executable::Role;
    static_assert(std::max(Script, Builtin) < EntryIterator && EntryIterator < IndexIterator);
    if (role < EntryIterator || !loop.state.is_object() || tier.code.is_hooked) return Step::Slow;
    Object& object = *loop.state.as_object();
    auto& cache = tier.template feedback<CallCache>();
    if (role == IndexIterator) {
      if (!loop.control.is_integer()) return Step::Slow;
      Value key{Tag::Integer, loop.control.payload() + 1};
      Value value = object.get_integer(key.as_integer());
      if (value.is_nil() && object.shape->may_have(Override::Index)) return Step::Slow;
      cache.seen |= CallCache::kIndexIterator;
      if (value.is_nil()) return Step::Jump;
      loop.key = key;
      loop.value = value;
    } else {
      if (!loop.cursor.is_integer() && !loop.control.is_nil()) return Step::Slow;
      cache.seen |= CallCache::kEntryIterator;
      if (!object.next(reinterpret_cast<Object::Cursor&>(loop.cursor), loop.key, loop.value)) return Step::Jump;
      loop.cursor = {Tag::Integer, loop.cursor.payload()};
    }
    loop.control = loop.key;
    pad_with_nil(&loop.key, 2, tier.number_c());
    return Step::Next;
  }
};

// These two record kUnusual when there is anything to close.
struct LuaMarkToClose {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.a().is_nil_or_false() ? Step::Next : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

struct LuaClose {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.a().is_nil_or_false() ? Step::Next : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
