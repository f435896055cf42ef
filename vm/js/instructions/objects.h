// Making JavaScript's objects, and access by computed key.
//
// The Profile of an access records the receiver's type in `left` and the key's in `right`. `common` means an element
// that was present. kNilSlot means a hole, kMiss an index beyond the elements, the string or the typed array, and
// kOverride any other access: to a sparse or exotic object, or by name. kUnusual means a stored value that had to be
// converted, or a load that js::peek_value could not do.
#pragma once

#include "vm/js/instructions/typed_arrays.h"

namespace weft::ops {

WEFT_INLINE js::Object* js_try_allocate(gc::Heap& heap, const AllocationSite& site) {
  void* memory = site.size_class != 0 ? heap.try_allocate(site.size_class) : nullptr;
  return memory != nullptr ? static_cast<js::Object*>(Object::initialize(memory, site.shape)) : nullptr;
}

struct JsNewObject {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    js::Object* object = js_try_allocate(tier.heap(), tier.template feedback<AllocationSite>());
    return object ? assign(tier.a(), object) : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

// The allocation site for the instances of a new.target. Null unless the last object made there had this prototype.
WEFT_INLINE const AllocationSite* instance_site(js::Function& target, const Value& prototype) {
  if (!target.body.executable->is_script() || !prototype.is_instance()) return nullptr;
  const AllocationSite& site = code_of(target.body).instances;
  return site.shape != nullptr && site.shape->behavior->prototype() == js::as_instance(prototype) ? &site : nullptr;
}

// Its feedback is Code::instances of the new.target, so a base class's constructor serves all subclasses alike.
struct JsNewThis {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const AllocationSite* site = instance_site(*as_js_function(tier.b()), tier.c());
    js::Object* object = site ? js_try_allocate(tier.heap(), *site) : nullptr;
    return object ? assign(tier.a(), object) : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

struct JsNewArray : AlwaysSlow {
  static Outcome slow(Operands& operands) {
    std::span values(&operands.a(), operands.number_b());
    return finish_with(operands.a(), js::Array::create(operands.thread, values));
  }
};

struct JsGetPrototype {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    js::Object* prototype = js::as_instance(tier.b())->prototype();
    return assign(tier.a(), prototype ? Value(prototype) : Value::null());
  }
};

// Null unless the receiver is a JavaScript object and the key is within its elements.
WEFT_INLINE Slot* js_find_element(const Value& receiver, const Value& key) {
  if (!receiver.is_instance() || !key.is_integer()) return nullptr;
  SlotArray& elements = *js::as_instance(receiver)->elements;
  if (key.payload() >= elements.capacity) return nullptr;
  Slot* slot = &elements[key.payload()];
  __builtin_assume(slot != nullptr);
  return slot;
}

struct JsGetIndex {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot* slot = js_find_element(tier.b(), tier.c());
    auto& profile = tier.template feedback<Profile>();
    if (slot == nullptr) [[unlikely]]
      return try_load_typed(profile, tier.b(), tier.c(), tier.a());
    if (slot->is_nil()) return Step::Slow;
    profile.common = true;
    return assign_from(tier.a(), *slot);
  }
  static Outcome slow(Operands& operands);
};

// The Profile's `second_common` means that a hole was filled, which may have raised an Array's length.
struct JsSetIndex {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Slot* slot = js_find_element(tier.b(), tier.c());
    auto& profile = tier.template feedback<Profile>();
    if (slot == nullptr) [[unlikely]]
      return try_store_typed(profile, tier.b(), tier.c(), tier.a());
    bool is_hole = slot->is_nil();
    if (is_hole && realm_of(tier).agent->prototypes_have_indices) return Step::Slow;
    if (!slot->try_set(*js::as_instance(tier.b())->elements, tier.a())) return Step::Slow;
    if (is_hole) {
      profile.second_common = true;
      cover_index(tier.b(), tier.c().payload());
    }
    profile.common = true;
    return Step::Next;
  }
  static Outcome slow(Operands& operands);

 private:
  WEFT_INLINE static void cover_index(const Value& receiver, uint64_t index) {
    js::Array* array = as_js_array(receiver);
    if (array->has_kind(CellKind::Array) && index >= array->length) array->length = static_cast<uint32_t>(index + 1);
  }
};

// Converts a key that is used twice, as in `a[key] += 1`, so that it is converted only once. The Profile's kOverride
// means that the key was an object.
struct JsToKey {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.c().is_cell() && !tier.c().is_string() ? Step::Slow : assign(tier.a(), tier.c());
  }
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
