#include "vm/ops/properties.h"

#include "vm/object/access_plan.h"
#include "vm/ops/cache_miss.h"

namespace weft::ops {
namespace {

// Absent if the case does not know.
WEFT_INLINE Value load_by_case(const PropertyCase& known, Object& object) {
  if (known.offset != 0 && !slot_at(object, known.offset).is_nil()) return slot_at(object, known.offset).get();
  return {known.inherited_tag, known.inherited_payload};
}

class Miss : public CacheMiss {
 public:
  using CacheMiss::CacheMiss;

  WEFT_INLINE Value load() {
    PropertyCase& known = find_case(SharedCache::kLoad);
    if (known.usable) {
      Value value = load_by_case(known, object_);
      if (!value.is_absent() || known.saw_nil) return value;
    }
    return learn_load(known);
  }

  WEFT_INLINE bool store(Value value) {
    PropertyCase* known = &find_case(SharedCache::kStore);
    if (!known->usable) known = learn_store(*known);
    if (known == nullptr) return false;
    if (known->new_overflow_capacity != 0) object_.resize_overflow(runtime_.heap, known->new_overflow_capacity);
    SlotPlace place(object_, known->offset);
    if (place.slot.is_nil() && !known->replaces_nil) return false;
    if (known->next_shape != nullptr) {
      runtime_.heap.will_change(object_);
      object_.shape = known->next_shape;
    }
    place.set(runtime_.heap, value);
    return true;
  }

 private:
  [[gnu::noinline]] Value learn_load(PropertyCase& known) {
    Shape& shape = *object_.shape;
    LoadPlan plan{shape.find(name_), Value::absent()};
    // Prototypes are not watched until an access needs them.
    known.saw_nil |= plan.slot == Shape::kNoSlot || object_.slot(plan.slot).is_nil();
    if (known.saw_nil) plan = plan_load(runtime_, shape, name_, dependent());
    known.offset = offset_of(shape, plan.slot);
    known.inherited_tag = plan.inherited.tag();
    known.inherited_payload = plan.inherited.payload();
    known.usable = true;
    if (!cache_.megamorphic) cache_.first = known;
    return load_by_case(known, object_);
  }

  [[gnu::noinline]] PropertyCase* learn_store(PropertyCase& known) {
    if (object_.shape->may_have(Override::NewIndex) && object_.shape->find(name_) == Shape::kNoSlot) return nullptr;
    std::optional<StorePlan> plan = plan_store(runtime_, *object_.shape, name_, dependent());
    if (!plan) return nullptr;
    if (!cache_.megamorphic) runtime_.heap.will_change(*code_.owner);
    known.next_shape = plan->next_shape;
    known.offset = offset_of(*object_.shape, plan->slot);
    known.replaces_nil = plan->replaces_nil;
    known.new_overflow_capacity = static_cast<uint16_t>(plan->new_overflow_capacity);
    known.usable = true;
    if (!cache_.megamorphic && known.new_overflow_capacity == 0) cache_.first = known;
    return &known;
  }
};

// Whether the store defines a function, as `function counter:add()` does at the top of a file. Its table is then likely
// to be a class, a module or the only object of its kind.
bool is_definition(const Code& code, Value value) {
  if (code.description.first_line != 0 || !value.is_function()) return false;
  const Executable& defined = *value.as_function()->executable;
  return defined.is_script() && static_cast<const Code&>(defined).closures_made == 1;
}

}  // namespace

Result<Value> load_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name) {
  Runtime& runtime = *thread.runtime;
  cache.receivers |= tag_bit(receiver.tag());
  Object* holder = receiver.is_object() ? receiver.as_object() : nullptr;
  if (receiver.is_string() && runtime.stand_in(Tag::String)->shape->may_have(Override::Index)) {
    holder = runtime.stand_in(Tag::String);
  }
  if (holder != nullptr) {
    Value value = Miss(runtime, code, cache, *holder, name).load();
    if (!value.is_absent()) return value;
    if (holder->shape->has(Shape::kHashedNames)) {
      value = holder->get_name(name);
      if (!value.is_nil() || !holder->shape->has(Shape::kHasMetatable)) return value;
    }
  }
  cache.saw_override = true;
  auto get = [&] { return code.description.language->get(thread, receiver, name); };
  return receiver.is_instance() ? CacheMiss(runtime, code, cache, *receiver.as_any_object(), name).access_foreign(get)
                                : get();
}

Result<void> store_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name,
                            const Value& value) {
  cache.receivers |= tag_bit(receiver.tag());
  if (receiver.is_object() && cache.case_count == 0 && !cache.megamorphic && is_definition(code, value))
    watch_singleton(*thread.runtime, *receiver.as_object());
  if (receiver.is_object() && Miss(*thread.runtime, code, cache, *receiver.as_object(), name).store(value)) return {};
  if (receiver.is_instance())
    CacheMiss(*thread.runtime, code, cache, *receiver.as_any_object(), name).note_foreign_shape();
  if (!receiver.is_object() || receiver.as_object()->shape->may_have(Override::NewIndex)) cache.saw_override = true;
  return code.description.language->set(thread, receiver, name, value, true);
}

}  // namespace weft::ops
