// Access by name, through inline caches.
#pragma once

#include "vm/ops/operands.h"

namespace weft::ops {

// Whole accesses, which teach the cache.
Result<Value> load_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name);
Result<void> store_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name,
                            const Value& value);

WEFT_INLINE Slot& slot_at(Object& object, int32_t offset) {
  char* address =
      offset > 0 ? reinterpret_cast<char*>(&object) + offset : reinterpret_cast<char*>(object.overflow) - offset;
  return *reinterpret_cast<Slot*>(address);
}

// Absent if the case does not know.
WEFT_INLINE Value load_by_case(const PropertyCase& known, Object& object) {
  if (known.offset != 0) {
    Slot& slot = slot_at(object, known.offset);
    if (!slot.is_nil()) [[likely]]
      return slot.get();
  }
  return {known.inherited_tag, known.inherited_payload};
}

WEFT_INLINE Step try_load(const PropertyCache& cache, Object& object, Value& target) {
  if (object.shape != cache.first.shape) return Step::Slow;
  Value value = load_by_case(cache.first, object);
  return value.is_absent() ? Step::Slow : assign(target, value);
}

WEFT_INLINE Step try_store(const PropertyCache& cache, Object& object, Value value) {
  const PropertyCase& known = cache.first;
  if (object.shape != known.shape) return Step::Slow;
  Slot& slot = slot_at(object, known.offset);
  if (slot.needs_log(value) || (!known.replaces_nil && slot.is_nil())) return Step::Slow;
  if (known.next_shape != nullptr) {
    if (object.state & gc::Cell::kPointersCounted) return Step::Slow;
    object.shape = known.next_shape;
  }
  slot.set_unlogged(value);
  return Step::Next;
}

struct RegisterReceiver {
  template <class Tier>
  WEFT_INLINE static Value of(const Tier& tier) {
    return tier.b();
  }
};

struct CapturedReceiver {
  template <class Tier>
  WEFT_INLINE static Value of(const Tier& tier) {
    return captured_box(tier).get();
  }
};

template <class Receiver>
struct Load {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Value receiver = Receiver::of(tier);
    if (!receiver.is_object()) return Step::Slow;
    return try_load(tier.template feedback<PropertyCache>(), *receiver.as_object(), tier.a());
  }
  static Outcome slow(Operands& operands) {
    return finish_with(operands.a(), load_property(operands.thread, operands.code, operands.feedback<PropertyCache>(),
                                                   Receiver::of(operands), operands.constant_x().as_string()));
  }
};
using GetField = Load<RegisterReceiver>;
using GetCapturedField = Load<CapturedReceiver>;

template <class Receiver>
struct Store {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Value receiver = Receiver::of(tier);
    if (!receiver.is_object()) return Step::Slow;
    return try_store(tier.template feedback<PropertyCache>(), *receiver.as_object(), tier.a());
  }
  static Outcome slow(Operands& operands) {
    return store_property(operands.thread, operands.code, operands.feedback<PropertyCache>(), Receiver::of(operands),
                          operands.constant_x().as_string(), operands.a());
  }
};
using SetField = Store<RegisterReceiver>;
using SetCapturedField = Store<CapturedReceiver>;

struct GetMethod {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Value receiver = tier.b();
    Object* holder = nullptr;
    if (receiver.is_object()) [[likely]] {
      holder = receiver.as_object();
    } else {
      if (!receiver.is_string()) return Step::Slow;
      holder = tier.thread.runtime->stand_in(Tag::String);
    }
    Step step = try_load(tier.template feedback<PropertyCache>(), *holder, tier.a());
    if (step == Step::Next) (&tier.a())[kHeaderSlots] = receiver;
    return step;
  }
  static Outcome slow(Operands& operands) {
    Value receiver = operands.b();
    Outcome outcome = GetField::slow(operands);
    if (outcome.kind() == Outcome::kNext) (&operands.a())[kHeaderSlots] = receiver;
    return outcome;
  }
};

}  // namespace weft::ops
