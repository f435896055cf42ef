// Making objects, and access by computed key. A Profile has the receiver on the left and the key on the right.
#pragma once

#include "vm/ops/operands.h"

namespace weft::ops {

struct NewObject {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const auto& site = tier.template feedback<AllocationSite>();
    if (site.size_class == 0) return Step::Slow;
    void* memory = tier.heap().try_allocate(site.size_class);
    if (memory == nullptr) return Step::Slow;
    Object* object = Object::initialize(memory, site.shape);
    if (site.element_capacity != 0) {
      memory = tier.heap().try_allocate(gc::Heap::size_class(SlotArray::bytes_for(site.element_capacity)));
      if (memory == nullptr) return Step::Slow;
      object->elements = SlotArray::initialize(memory, site.element_capacity);
    }
    return assign(tier.a(), object);
  }
  static Outcome slow(Operands& operands);
};

struct InitField {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot& slot = tier.a().as_any_object()->inline_slots()[tier.number_c()];
    if (slot.counted) return Step::Slow;
    slot.set_unlogged(tier.b());
    return Step::Next;
  }
  static Outcome slow(Operands& operands) {
    operands.a().as_any_object()->inline_slots()[operands.number_c()].set(operands.heap(), operands.b());
    return Outcome::kNext;
  }
};

struct InitElements {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    SlotArray& elements = *tier.a().as_object()->elements;
    size_t first = tier.number_x();
    size_t count = value_count(tier);
    if (first + count > elements.capacity) return Step::Slow;
#pragma clang loop unroll(disable)
    for (size_t i = 0; i < count; i++) {
      if (elements[first + i].counted) return Step::Slow;  // Doing it all again is harmless.
      elements[first + i].set_unlogged((&tier.a())[1 + i]);
    }
    elements.border_hint = static_cast<uint32_t>(first + count - 1);
    return Step::Next;
  }
  static Outcome slow(Operands& operands);
};

// Null unless the receiver is an object and the key is within its elements.
WEFT_INLINE Slot* find_element(const Value& receiver, const Value& key) {
  if (!receiver.is_object() || !key.is_integer()) return nullptr;
  SlotArray& elements = *receiver.as_object()->elements;
  if (key.payload() >= elements.capacity) return nullptr;
  Slot* slot = &elements[key.payload()];
  __builtin_assume(slot != nullptr);
  return slot;
}

// `common`: an element that is present.
struct GetIndex : Getting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot* slot = find_element(tier.b(), tier.c());
    if (slot == nullptr || slot->is_nil()) return Step::Slow;
    tier.template feedback<Profile>().common = true;
    return assign(tier.a(), slot->get());
  }
  static Outcome slow(Operands& operands);
};

// `common`: an element. `second_common`: one that was nil. `element_kind`: the tags that were stored or overwritten.
struct SetIndex : Setting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot* slot = find_element(tier.b(), tier.c());
    if (slot == nullptr || slot->needs_log(tier.a())) return Step::Slow;
    auto& profile = tier.template feedback<Profile>();
    if (slot->is_nil()) {
      if (tier.b().as_object()->shape->may_have(Override::NewIndex)) return Step::Slow;
      profile.second_common = true;
    }
    profile.common = true;
    record_tags(profile, *slot, tier.a());
    slot->set_unlogged(tier.a());
    return Step::Next;
  }
  static Outcome slow(Operands& operands);

 private:
  WEFT_INLINE static void record_tags(Profile& profile, const Slot& slot, const Value& value) {
    profile.element_kind |= std::min<TagSet>(tag_bit(slot.get().tag()) | tag_bit(value.tag()), Profile::kMixedKinds);
  }
};

}  // namespace weft::ops
