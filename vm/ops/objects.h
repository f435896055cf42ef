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
    Object& object = *tier.a().as_any_object();
    if (object.is_counted()) return Step::Slow;
    return object.inline_slots()[tier.number_c()].try_set(object, tier.b()) ? Step::Next : Step::Slow;
  }
  static Outcome slow(Operands& operands) {
    operands.a().as_any_object()->set_slot(operands.heap(), operands.number_c(), operands.b());
    return Outcome::kNext;
  }
};

struct InitElements {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    SlotArray& elements = *tier.a().as_object()->elements;
    size_t first = tier.number_x();
    size_t count = value_count(tier);
    uint64_t packed = 0;
    if (first + count > elements.capacity || elements.is_counted()) return Step::Slow;
    for (size_t i = 0; i < count; i++) {
      if (!packing::try_pack((&tier.a())[1 + i], packed)) return Step::Slow;  // Doing it all again is harmless.
      elements[first + i].word = packed;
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
    return assign_from(tier.a(), *slot);
  }
  static Outcome slow(Operands& operands);
};

// `common`: an element. `second_common`: one that was nil. `element_kind`: the tags that were stored or overwritten.
struct SetIndex : Setting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot* slot = find_element(tier.b(), tier.c());
    if (slot == nullptr) return Step::Slow;
    auto& profile = tier.template feedback<Profile>();
    if (slot->is_nil()) {
      if (tier.b().as_object()->shape->may_have(Override::NewIndex)) return Step::Slow;
      profile.second_common = true;
    }
    profile.common = true;
    record_tags(profile, *slot, tier.a());
    return slot->try_set(*tier.b().as_object()->elements, tier.a()) ? Step::Next : Step::Slow;
  }
  static Outcome slow(Operands& operands);

 private:
  WEFT_INLINE static void record_tags(Profile& profile, const Slot& slot, const Value& value) {
    Value old_value;
    TagSet old = slot.try_get(old_value) ? tag_bit(old_value.tag()) : Profile::kMixedKinds;
    profile.element_kind |= std::min<TagSet>(old | tag_bit(value.tag()), Profile::kMixedKinds);
  }
};

}  // namespace weft::ops
