// A cache holds up to eight cases. Past that a site is megamorphic, and borrows cases from a table that all share.
#include "vm/ops/properties.h"

#include <algorithm>

#include "vm/object/access_plan.h"

namespace weft::ops {
namespace {

// Keeps the shapes, which are the optimizer's profile.
class CodeCaches final : public Dependent {
 public:
  explicit CodeCaches(Code& code) : code_(code) {}

  void invalidate() override {
    for (FeedbackLayout::Group group : {code_.feedback_layout.loads, code_.feedback_layout.stores}) {
      for (PropertyCache& cache : code_.feedback_group<PropertyCache>(group)) {
        cache.first = {};
        for (PropertyCase& known : std::span(cache.cases, cache.case_count)) known.usable = false;
      }
    }
  }

 private:
  Code& code_;
};

class SharedCache final : public Dependent {
 public:
  enum Access : uint8_t { kLoad, kStore };

  static SharedCache& of(Runtime& runtime) {
    if (!runtime.shared_cache) runtime.shared_cache = std::make_shared<SharedCache>();
    return static_cast<SharedCache&>(*runtime.shared_cache);
  }

  PropertyCase& find(Access access, Shape* shape, const String* name) {
    uint64_t mixed = (reinterpret_cast<uint64_t>(shape) ^ reinterpret_cast<uint64_t>(name) << 7) * 0x9e3779b97f4a7c15;
    Entry& entry = entries_[access][mixed >> (64 - kBits)];
    if (entry.known.shape != shape || entry.name != name || entry.generation != generation_) {
      entry = {{.shape = shape}, name, generation_};
    }
    return entry.known;
  }

  void invalidate() override { generation_++; }

 private:
  static constexpr unsigned kBits = 10;

  struct Entry {
    PropertyCase known;
    const String* name;
    uint64_t generation;
  };

  Entry entries_[2][1 << kBits] = {};
  uint64_t generation_ = 1;
};

// One access that missed the first case.
class Miss {
 public:
  Miss(Runtime& runtime, Code& code, PropertyCache& cache, Object& object, String* name)
      : runtime_(runtime), code_(code), cache_(cache), object_(object), name_(name) {}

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
    if (known->new_overflow_capacity != 0) grow_overflow(runtime_, object_, known->new_overflow_capacity);
    Slot& slot = slot_at(object_, known->offset);
    if (slot.is_nil() && !known->replaces_nil) return false;
    if (known->next_shape != nullptr) {
      runtime_.heap.will_change(object_);
      object_.shape = known->next_shape;
    }
    slot.set(runtime_.heap, value);
    return true;
  }

 private:
  WEFT_INLINE PropertyCase& find_case(SharedCache::Access access) {
    if (object_.shape->has(Shape::kRetired)) [[unlikely]]
      object_.refresh_shape(runtime_);
    if (!cache_.megamorphic) {
      for (PropertyCase& known : std::span(cache_.cases, cache_.case_count)) {
        if (known.shape == object_.shape) return known;
      }
      if (PropertyCase* added = add_case()) return *added;
    }
    return SharedCache::of(runtime_).find(access, object_.shape, name_);
  }

  WEFT_COLD PropertyCase* add_case() {
    runtime_.heap.will_change(*code_.owner);
    std::span cases(cache_.cases, cache_.case_count);
    auto retired =
        std::ranges::find_if(cases, [](const PropertyCase& known) { return known.shape->has(Shape::kRetired); });
    if (retired != cases.end()) {
      cache_.first = {};
      return &(*retired = {.shape = object_.shape});
    }
    if (cases.size() == PropertyCache::kMaxCases) {
      cache_.megamorphic = true;
      return nullptr;
    }
    auto* grown = new PropertyCase[cases.size() + 1];
    std::ranges::copy(cases, grown);
    delete[] std::exchange(cache_.cases, grown);
    return &(grown[cache_.case_count++] = {.shape = object_.shape});
  }

  const DependentRef& dependent() {
    if (cache_.megamorphic) return runtime_.shared_cache;
    if (!code_.cache_dependent) code_.cache_dependent = std::make_shared<CodeCaches>(code_);
    return code_.cache_dependent;
  }

  int32_t offset_of(int32_t slot) const {
    if (slot == Shape::kNoSlot) return 0;
    int32_t in_overflow = slot - object_.shape->inline_capacity;
    return in_overflow < 0 ? static_cast<int32_t>(Object::bytes_for(slot))
                           : -static_cast<int32_t>(SlotArray::bytes_for(in_overflow));
  }

  [[gnu::noinline]] Value learn_load(PropertyCase& known) {
    Shape& shape = *object_.shape;
    LoadPlan plan{shape.find(name_), Value::absent()};
    // Prototypes are not watched until an access needs them.
    known.saw_nil |= plan.slot == Shape::kNoSlot || object_.slot(plan.slot).is_nil();
    if (known.saw_nil) plan = plan_load(runtime_, shape, name_, dependent());
    known.offset = offset_of(plan.slot);
    known.inherited_tag = plan.inherited.tag();
    known.inherited_payload = plan.inherited.payload();
    known.usable = true;
    if (!cache_.megamorphic) cache_.first = known;
    return load_by_case(known, object_);
  }

  [[gnu::noinline]] PropertyCase* learn_store(PropertyCase& known) {
    std::optional<StorePlan> plan = plan_store(runtime_, *object_.shape, name_, dependent());
    if (!plan) return nullptr;
    if (!cache_.megamorphic) runtime_.heap.will_change(*code_.owner);
    known.next_shape = plan->next_shape;
    known.offset = offset_of(plan->slot);
    known.replaces_nil = plan->replaces_nil;
    known.new_overflow_capacity = static_cast<uint16_t>(plan->new_overflow_capacity);
    known.usable = true;
    if (!cache_.megamorphic && known.new_overflow_capacity == 0) cache_.first = known;
    return &known;
  }

  Runtime& runtime_;
  Code& code_;
  PropertyCache& cache_;
  Object& object_;
  String* name_;
};

}  // namespace

Result<Value> load_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name) {
  Runtime& runtime = *thread.runtime;
  cache.receivers |= tag_bit(receiver.tag());
  Object* holder = receiver.is_object() ? receiver.as_object() : nullptr;
  if (receiver.is_string() && runtime.stand_in(Tag::String)->shape->may_have(Hook::Index)) {
    holder = runtime.stand_in(Tag::String);
  }
  if (holder != nullptr) {
    Value value = Miss(runtime, code, cache, *holder, name).load();
    if (!value.is_absent()) return value;
    if (holder->shape->has(Shape::kHashedNames)) {
      value = holder->get_name(name);
      if (!value.is_nil() || holder->metatable == nullptr) return value;
    }
  }
  cache.saw_hook = true;
  return code.description.language->get(thread, receiver, name);
}

Result<void> store_property(Thread& thread, Code& code, PropertyCache& cache, Value receiver, String* name,
                            Value value) {
  cache.receivers |= tag_bit(receiver.tag());
  if (receiver.is_object() && Miss(*thread.runtime, code, cache, *receiver.as_object(), name).store(value)) return {};
  if (!receiver.is_object() || receiver.as_object()->shape->may_have(Hook::NewIndex)) cache.saw_hook = true;
  return code.description.language->set(thread, receiver, name, value, true);
}

}  // namespace weft::ops
