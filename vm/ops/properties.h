// Access by name, through inline caches.
#pragma once

#include "vm/ops/operands.h"

namespace weft::ops {

// The slow paths: each does the whole access, and updates the cache.
Result<Value> load_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name);
Result<void> store_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name,
                            const Value& value);

// Where a PropertyCase says that a slot is.
struct SlotPlace {
  WEFT_INLINE SlotPlace(Object& object, int32_t offset)
      : holder(offset > 0 ? static_cast<gc::Cell&>(object) : object.annex()),
        slot(*reinterpret_cast<Slot*>(reinterpret_cast<char*>(&holder) + (offset > 0 ? offset : -offset))) {}

  void set(gc::Heap& heap, Value value) const { slot.set(heap, holder, value); }

  gc::Cell& holder;
  Slot& slot;
};

WEFT_INLINE Slot& slot_at(Object& object, int32_t offset) { return SlotPlace(object, offset).slot; }

WEFT_INLINE Step try_load(const PropertyCache& cache, Object& object, Value& target) {
  const PropertyCase& known = cache.first;
  if (object.shape != known.shape) return Step::Slow;
  if (known.offset != 0) {
    Slot slot = slot_at(object, known.offset);
    if (!slot.is_nil()) [[likely]]
      return assign_from(target, slot);
  }
  return known.inherited_tag == Tag::Absent ? Step::Slow
                                            : assign(target, {known.inherited_tag, known.inherited_payload});
}

WEFT_INLINE Step try_store(const PropertyCache& cache, Object& object, Value value) {
  const PropertyCase& known = cache.first;
  if (object.shape != known.shape) return Step::Slow;
  auto [holder, slot] = SlotPlace(object, known.offset);
  if (known.next_shape != nullptr) {
    if (object.is_counted()) return Step::Slow;
  } else if (!known.replaces_nil && slot.is_nil()) {
    return Step::Slow;
  }
  if (!slot.try_set(holder, value)) return Step::Slow;
  if (known.next_shape != nullptr) object.shape = known.next_shape;
  return Step::Next;
}

WEFT_INLINE Object* non_null(Object* table) {
  __builtin_assume(table != nullptr);
  return table;
}

struct RegisterReceiver {
  template <class Tier>
  WEFT_INLINE static Value of(const Tier& tier) {
    return tier.b();
  }
  template <class Tier>
  WEFT_INLINE static Object* table(const Tier& tier) {
    return tier.b().is_object() ? non_null(tier.b().as_object()) : nullptr;
  }
};

struct CapturedReceiver {
  template <class Tier>
  WEFT_INLINE static Value of(const Tier& tier) {
    return captured_box(tier).get();
  }
  template <class Tier>
  WEFT_INLINE static Object* table(const Tier& tier) {
    Slot slot = captured_box(tier).slot;
    return packing::code_in(slot.word) == packing::code_of(Tag::Object) ? non_null(slot.as_address<Object>()) : nullptr;
  }
};

template <class Receiver>
struct Load {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Object* table = Receiver::table(tier);
    return table != nullptr ? try_load(tier.template feedback<PropertyCache>(), *table, tier.a()) : Step::Slow;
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
    Object* table = Receiver::table(tier);
    return table != nullptr ? try_store(tier.template feedback<PropertyCache>(), *table, tier.a()) : Step::Slow;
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
