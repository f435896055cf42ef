#include "vm/js/instructions/objects.h"

#include "vm/js/execution/function_info.h"
#include "vm/js/instructions/properties.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::ops {
namespace {

using js::PropertyKey;

constexpr uint16_t kSamples = 4;

// How many slots the site's next object should have, judged by the size that its last object has grown to.
uint32_t wanted_slots(const Runtime& runtime, const AllocationSite& site) {
  bool has_sample = site.previous != nullptr && site.previous_epoch == runtime.epoch;
  uint32_t grown = has_sample ? site.previous->shape->slot_count : 0;
  return std::clamp<uint32_t>(grown, site.shape->inline_capacity, Shape::kMaxInlineSlots);
}

js::Object* allocate_sample(Thread& thread, AllocationSite& site) {
  js::Object* object = js::Object::with_shape(thread, site.shape);
  if (site.samples < kSamples) site.samples++;
  if (site.samples == kSamples) {
    site.size_class = static_cast<uint16_t>(gc::Heap::size_class(Object::bytes_for(site.shape->inline_capacity)));
  }
  site.previous = object;
  site.previous_epoch = thread.runtime->epoch;
  return object;
}

// A derived class's instances also get what its ancestors' constructors store.
uint32_t expected_slots(js::Function* constructor) {
  uint32_t count = 0;
  while (constructor != nullptr && constructor->body.executable->is_script()) {
    count += js::info_of(code_of(constructor->body)).expected_slots;
    constructor = constructor->prototype() ? js::as<js::Function>(constructor->prototype()) : nullptr;
  }
  return count == 0 ? js::Object::kDefaultInlineSlots : std::min(count, Shape::kMaxInlineSlots);
}

js::TypedArray* find_typed_array(Profile& profile, Value receiver, Value key) {
  js::TypedArray* array = key.is_integer() ? js::TypedArray::from(receiver) : nullptr;
  if (array == nullptr) return nullptr;
  auto kind = static_cast<uint8_t>(static_cast<uint8_t>(array->element_kind) + 1);
  profile.element_kind = profile.element_kind == 0 || profile.element_kind == kind ? kind : Profile::kMixedKinds;
  if (key.payload() >= array->length) profile.events |= Profile::kMiss;
  return array;
}

// Whether an index that is missing from the object's elements is surely absent, from its prototypes too.
bool has_only_elements(Operands& operands, Value receiver) {
  if (!receiver.is_instance() || realm_of(operands).agent->prototypes_have_indices) return false;
  js::Object& object = *js::as_instance(receiver);
  return !object.shape->has(Shape::kSparse) && object.hash() == nullptr &&
         (object.has_kind(CellKind::Array) || object.object_class().methods == nullptr);
}

// The slot of an ordinary object's own property, if the key is a name and the property has none of these attributes.
WEFT_INLINE int32_t find_named_slot(Value receiver, Value key, Attributes excluded) {
  if (!receiver.is_instance() || !key.is_string()) return Shape::kNoSlot;
  js::Object& object = *js::as_instance(receiver);
  int32_t slot = object.object_class().methods ? Shape::kNoSlot : object.shape->find(key.as_string());
  return slot == Shape::kNoSlot || (object.shape->attributes_at(slot) & excluded) ? Shape::kNoSlot : slot;
}

// A key is not converted for a base that has no properties.
Result<PropertyKey> key_for(Thread& thread, Value base, Value key) {
  if (!base.is_nullish() || !js::is_object(key)) return js::to_property_key(thread, key);
  return PropertyKey::from_utf8(thread, js::describe(thread, key));
}

// A whole float is the same key as its integer.
Value normalized(Value key) { return key.is_float() ? js::number_value(key.as_float() + 0.0) : key; }

}  // namespace

Outcome JsNewObject::slow(Operands& operands) {
  Thread& thread = operands.thread;
  js::Object* prototype = js::intrinsic(thread, js::Intrinsic::ObjectPrototype);
  auto& site = operands.feedback<AllocationSite>();
  if (site.samples < kSamples) {
    const std::vector<uint32_t>& names = operands.code.description.templates[operands.number_x()].names;
    uint32_t slots = names.empty() ? js::Object::kDefaultInlineSlots : static_cast<uint32_t>(names.size());
    if (site.shape != nullptr) slots = wanted_slots(*thread.runtime, site);
    Shape* shape = js::Object::empty_shape(thread, js::Object::kClass, prototype, slots);
    for (uint32_t name : names)
      shape = thread.runtime->shapes.with_name(*shape, operands.code.constants()[name].as_string());
    operands.heap().will_change(*operands.code.owner);
    site.shape = shape;
  }
  return finish_with(operands.a(), allocate_sample(thread, site));
}

Outcome JsNewThis::slow(Operands& operands) {
  Thread& thread = operands.thread;
  js::Function* target = as_js_function(operands.b());
  js::Object* prototype = operands.c().is_instance()
                              ? js::as_instance(operands.c())
                              : (*TRY(js::function_realm(thread, target)))[js::Intrinsic::ObjectPrototype];
  if (!target->body.executable->is_script()) return finish_with(operands.a(), js::Object::create(thread, prototype));

  Code& code = code_of(target->body);
  AllocationSite& site = code.instances;
  if (site.samples < kSamples || site.shape->behavior->prototype() != prototype) {
    uint32_t slots = site.shape == nullptr ? expected_slots(target) : site.shape->inline_capacity;
    if (site.shape != nullptr && site.samples < kSamples) slots = wanted_slots(*thread.runtime, site);
    operands.heap().will_change(*code.owner);
    site.shape = js::Object::empty_shape(thread, js::Object::kClass, prototype, slots);
  }
  return finish_with(operands.a(), allocate_sample(thread, site));
}

Outcome JsGetIndex::slow(Operands& operands) {
  Thread& thread = operands.thread;
  Value receiver = operands.b();
  auto& profile = operands.feedback<Profile>();
  profile.record(receiver, operands.c());
  Value key = normalized(operands.c());
  if (js::TypedArray* array = find_typed_array(profile, receiver, key)) {
    return finish_with(operands.a(), array->get_element(thread, key.payload()));
  }
  Slot* slot = js_find_element(receiver, key);
  if (slot != nullptr && !slot->is_nil()) {
    profile.common = true;
    return finish_with(operands.a(), slot->get());
  }
  if (key.is_integer() && receiver.is_string() && key.payload() < receiver.as_string()->length) {
    return finish_with(operands.a(),
                       js::from_code_unit(thread, js::view_of(thread, receiver.as_string())[key.payload()]));
  }
  if (key.is_integer()) profile.events |= slot != nullptr ? Profile::kNilSlot : Profile::kMiss;
  if (key.is_integer() && key.as_integer() >= 0 && has_only_elements(operands, receiver)) {
    return finish_with(operands.a(), Value::undefined());
  }
  profile.events |= Profile::kOverride;
  if (Value found = js::peek_value(thread, receiver, key); !found.is_nil()) return finish_with(operands.a(), found);
  profile.events |= Profile::kUnusual;
  Value value = TRY(js::get(thread, receiver, TRY(key_for(thread, receiver, key))));
  if (receiver.is_object()) profile.record_foreign_element(value);
  return finish_with(operands.a(), value);
}

Outcome JsSetIndex::slow(Operands& operands) {
  Thread& thread = operands.thread;
  Value receiver = operands.b();
  Value value = operands.a();
  auto& profile = operands.feedback<Profile>();
  profile.record(receiver, operands.c());
  Value key = normalized(operands.c());
  if (js::TypedArray* array = find_typed_array(profile, receiver, key)) {
    if (!value.is_number()) profile.events |= Profile::kUnusual;
    return array->set_element(thread, key.payload(), value);
  }
  Slot* slot = js_find_element(receiver, key);
  if (slot != nullptr && (!slot->is_nil() || !realm_of(operands).agent->prototypes_have_indices)) {
    profile.common = true;
    profile.second_common |= slot->is_nil();
    cover_index(receiver, key.payload());
    slot->set(operands.heap(), *js::as_instance(receiver)->elements, value);
    return Outcome::kNext;
  }
  if (key.is_integer()) profile.events |= Profile::kMiss;
  if (key.is_integer() && key.payload() < js::kMaxArrayLength && has_only_elements(operands, receiver)) {
    TRY(js::require_memory(thread));
    js::as_instance(receiver)->add_own(thread, PropertyKey::from_index(key.payload()), value);
    return Outcome::kNext;
  }
  profile.events |= Profile::kOverride;
  int32_t named = find_named_slot(receiver, key, kAccessor | kReadOnly);
  if (named != Shape::kNoSlot && !js::as_instance(receiver)->shape->has(Shape::kWatched)) {
    js::as_instance(receiver)->set_slot(operands.heap(), named, value);
    return Outcome::kNext;
  }
  return js_store(thread, receiver, TRY(key_for(thread, receiver, key)), value, operands.number_x() != 0);
}

Outcome JsToKey::slow(Operands& operands) {
  Value key = operands.c();
  if (!js::is_object(key) || operands.b().is_nullish()) return finish_with(operands.a(), key);
  operands.feedback<Profile>().events |= Profile::kOverride;
  return finish_with(operands.a(), js::to_primitive(operands.thread, key, js::Hint::String));
}

}  // namespace weft::ops
