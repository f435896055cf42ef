#include "vm/ops/objects.h"

#include <algorithm>

namespace weft::ops {
namespace {

constexpr uint16_t kSamples = 6;
constexpr uint32_t kSlotsForEmptyLiteral = 4;
constexpr uint32_t kMaxPresizedElements = 17;

void set_site_shape(Operands& operands, AllocationSite& site, uint32_t inline_capacity) {
  std::vector<String*> names;
  for (uint32_t constant : operands.code.description.templates[operands.number_x()].names) {
    names.push_back(operands.code.constants()[constant].as_string());
  }
  operands.heap().will_change(*operands.code.owner);
  site.shape = operands.thread.runtime->shape_for(inline_capacity, names);
}

// Sizes the next object for what the last one has grown into.
void learn(Operands& operands, AllocationSite& site) {
  const ObjectTemplate& literal = operands.code.description.templates[operands.number_x()];
  if (site.shape == nullptr) {
    bool is_empty = literal.names.empty() && literal.element_count == 0;
    uint32_t slots = is_empty ? kSlotsForEmptyLiteral : static_cast<uint32_t>(literal.names.size());
    set_site_shape(operands, site, slots + literal.expects_metatable);
    site.element_capacity = literal.element_count == 0 ? 0 : literal.element_count + 1;
  } else if (site.previous_epoch == operands.thread.runtime->epoch) {
    const Object& previous = *site.previous;
    uint32_t slots = std::min(previous.shape->slot_count, Shape::kMaxInlineSlots);
    if (slots > site.shape->inline_capacity || (slots == 0 && site.samples == 1)) set_site_shape(operands, site, slots);
    if (site.element_capacity == 0 && site.samples == 1 && previous.elements->capacity <= kMaxPresizedElements) {
      site.element_capacity = previous.elements->capacity;
    } else if (literal.element_count == 0) {
      site.element_capacity = std::min(site.element_capacity, previous.elements->capacity);
    }
  }
  if (++site.samples == kSamples && SlotArray::bytes_for(site.element_capacity) <= gc::Heap::kMaxInlineBytes) {
    site.size_class = static_cast<uint16_t>(gc::Heap::size_class(Object::bytes_for(site.shape->inline_capacity)));
  }
}

Thrown out_of_memory(Operands& operands) {
  return operands.code.description.language->exceed(operands.thread, Limit::Memory);
}

void record_index(Profile& profile, Value receiver, Value key) {
  profile.record(receiver, key);
  if (int64_t whole = 0; key.is_float()) {
    if (float_to_integer(key.as_float(), whole)) key = Value::integer(whole);
    profile.events |= key.is_float() ? Profile::kUnusual : 0;
  }
  if (!receiver.is_object() || !key.is_integer()) return;
  Slot* slot = find_element(receiver, key);
  profile.events |= slot == nullptr ? Profile::kMiss : slot->is_nil() ? Profile::kNilSlot : 0;
}

}  // namespace

Outcome NewObject::slow(Operands& operands) {
  Runtime& runtime = *operands.thread.runtime;
  auto& site = operands.feedback<AllocationSite>();
  if (site.samples < kSamples) learn(operands, site);
  Object* object = Object::create(runtime, site.shape);
  if (site.element_capacity != 0) {
    SlotArray* elements = SlotArray::create(runtime.heap, site.element_capacity);
    if (elements == nullptr) return out_of_memory(operands);
    object->give_elements(*elements);
  }
  site.previous = object;
  site.previous_epoch = runtime.epoch;
  operands.a() = object;
  return Outcome::kNext;
}

Outcome InitElements::slow(Operands& operands) {
  Object& object = *operands.a().as_object();
  size_t first = operands.number_x();
  size_t count = value_count(operands);
  if (count == 0) return Outcome::kNext;
  size_t last = first + count - 1;
  if (last >= object.elements->capacity && !object.reserve_elements(*operands.thread.runtime, last)) {
    return out_of_memory(operands);
  }
  for (size_t i = 0; i < count; i++) object.elements->set(operands.heap(), first + i, (&operands.a())[1 + i]);
  object.elements->border_hint = static_cast<uint32_t>(last);
  return Outcome::kNext;
}

Outcome GetIndex::slow(Operands& operands) {
  Value receiver = operands.b();
  Value key = operands.c();
  auto& profile = operands.feedback<Profile>();
  record_index(profile, receiver, key);
  if (receiver.is_object()) {
    Value value = receiver.as_object()->get(key);
    if (!value.is_nil() || !receiver.as_object()->shape->may_have(Override::Index))
      return finish_with(operands.a(), value);
  }
  operands.code.record_override(operands.heap(), profile, receiver);
  Value value = TRY(operands.code.description.language->get(operands.thread, receiver, key));
  if (receiver.is_instance()) profile.record_foreign_element(value);
  return finish_with(operands.a(), value);
}

Outcome SetIndex::slow(Operands& operands) {
  Value receiver = operands.b();
  Value key = operands.c();
  auto& profile = operands.feedback<Profile>();
  record_index(profile, receiver, key);
  const Slot* slot = find_element(receiver, key);
  slot != nullptr ? record_tags(profile, *slot, operands.a()) : void(profile.element_kind = Profile::kMixedKinds);
  bool is_plain = receiver.is_object() && !receiver.as_object()->shape->may_have(Override::NewIndex);
  if (is_plain && !key.is_nil() && !key.is_float()) {
    Object& object = *receiver.as_object();
    Runtime& runtime = *operands.thread.runtime;
    bool fits = key.is_integer() ? object.set_integer(runtime, key.as_integer(), operands.a())
                                 : object.set_computed(runtime, key, operands.a());
    return fits ? Outcome(Outcome::kNext) : out_of_memory(operands);
  }
  if (!is_plain) operands.code.record_override(operands.heap(), profile, receiver);
  return operands.code.description.language->set(operands.thread, receiver, key, operands.a(), false);
}

}  // namespace weft::ops
