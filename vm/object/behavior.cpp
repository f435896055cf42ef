#include "vm/object/behavior.h"

#include "vm/object/space.h"

namespace weft {

namespace {

constexpr size_t kMaxPrototypes = 4096;
constexpr uint32_t kManyDeaths = 256;
constexpr uint32_t kRefusalsPerAdmission = 256;

// An entry that is retired too often gets no new behavior. A retirement that invalidates no code costs only some new
// shapes, so its penalty is 1. Such retirements are common: a class often gets its Index field just after its first
// use.
constexpr uint32_t kMaxPenalty = 2048;
constexpr uint32_t kInvalidationPenalty = 128;

}  // namespace

void Behavior::describe(Shape& shape) const {
  shape.overrides = override_set_.overrides;
  shape.flags |= Shape::kHasMetatable | (is_retired_ ? Shape::kRetired : 0);
}

void Behavior::adopt(Shape& shape) {
  shape.behavior = this;
  describe(shape);
  shape.next_of_behavior = first_shape_;
  if (first_shape_) first_shape_->previous_of_behavior = &shape;
  first_shape_ = &shape;
}

void Behavior::disown(Shape& shape) {
  (shape.previous_of_behavior ? shape.previous_of_behavior->next_of_behavior : first_shape_) = shape.next_of_behavior;
  if (shape.next_of_behavior) shape.next_of_behavior->previous_of_behavior = shape.previous_of_behavior;
}

void Behavior::retire() {
  is_retired_ = true;
  override_set_ = {nullptr, OverrideSet::kAll};
  for (Shape* shape = first_shape_; shape; shape = shape->next_of_behavior) describe(*shape);
  retirement.fire();
}

OverrideSet Behaviors::overrides_of(const Object& metatable) const {
  const Shape& shape = *metatable.shape;
  unsigned possible = shape.has(Shape::kHashedNames) ? OverrideSet::kAll : shape.named_overrides;
  OverrideSet result{};
  for (; possible != 0; possible &= possible - 1) {
    auto which = static_cast<Override>(std::countr_zero(possible));
    bool is_index_slot = which == Override::Index && (shape.named_overrides & override_bit(which));
    Value field = is_index_slot ? metatable.slot(shape.index_slot).get() : space_.override_of(metatable, which);
    if (!field.is_nil()) result.overrides |= override_bit(which);
    if (which == Override::Index && field.is_object()) result.prototype = field.as_object();
  }
  return result;
}

Behaviors::Entry* Behaviors::find(OverrideSet override_set) {
  auto entries = by_prototype_.find(override_set.prototype);
  if (entries == by_prototype_.end()) return nullptr;
  auto entry = std::ranges::find(entries->second, override_set.overrides, &Entry::overrides);
  return entry == entries->second.end() ? nullptr : &*entry;
}

// Some programs make a prototype for each object, and a behavior for each would cost far more than it saves. So while
// prototypes keep dying, only one request in many is granted. A class with many instances asks often enough to succeed.
bool Behaviors::admits_new_prototype() {
  if (by_prototype_.size() >= kMaxPrototypes) return false;
  if (recent_deaths_ < kManyDeaths) return true;
  if (requests_to_refuse_ > 0) return requests_to_refuse_--, false;
  requests_to_refuse_ = kRefusalsPerAdmission;
  recent_deaths_--;
  return true;
}

// Null if this behavior is not worth having.
Behavior* Behaviors::intern(OverrideSet override_set) {
  Entry* entry = find(override_set);
  if (!entry) {
    // An instance has its prototype nowhere but in its shape, so no vaguer behavior would do.
    bool is_of_tables = override_set.prototype && override_set.prototype->shape->object_class == nullptr;
    if (is_of_tables && !admits_new_prototype()) return nullptr;
    if (override_set.prototype) space_.heap.observe(*override_set.prototype);
    entry = &by_prototype_[override_set.prototype].emplace_back(Entry{.overrides = override_set.overrides});
  }
  if (!entry->behavior && entry->penalty < kMaxPenalty) entry->behavior = new Behavior(override_set);
  return entry->behavior;
}

Behavior* Behaviors::behavior_for(OverrideSet override_set) {
  if (Behavior* exact = intern(override_set)) return exact;
  Behavior* vague = intern({nullptr, override_set.overrides});
  if (!vague) return intern({nullptr, OverrideSet::kAll});
  vague->stands_in_ = true;
  return vague;
}

Shape* Behaviors::shape_with(Shape& shared_shape, OverrideSet override_set) {
  CachedShape& cached =
      cache_[hash_addresses(&shared_shape, override_set.prototype, override_set.overrides) % cache_.size()];
  uint64_t generation = space_.shapes.generation();
  if (cached.generation == generation && cached.from == &shared_shape && cached.override_set == override_set)
    return cached.to;
  Shape* result = space_.shapes.with_behavior(shared_shape, behavior_for(override_set));
  if (result->lacks_metatable_slot()) result = space_.shapes.with_name(*result, space_.metatable_name());
  // A prototype that was refused may be admitted later.
  if (result->behavior->prototype() == override_set.prototype)
    cached = {generation, override_set, &shared_shape, result};
  return result;
}

void Behaviors::retire(Entry& entry) {
  Behavior* behavior = std::exchange(entry.behavior, nullptr);
  if (!behavior) return;
  entry.penalty += behavior->retirement.has_dependents() ? kInvalidationPenalty : 1;
  space_.shapes.end_generation();
  behavior->retire();
}

// Losing an override retires a behavior too, so that the present contents of a metatable always tell which behaviors
// its objects can have.
void Behaviors::metatable_changed(OverrideSet before, OverrideSet after) {
  if (before == after) return;
  if (before.prototype || before.overrides != OverrideSet::kAll)
    if (Entry* exact = find(before)) retire(*exact);
  if (before.overrides == after.overrides || before.overrides == OverrideSet::kAll) return;
  Entry* vague = find({nullptr, before.overrides});
  if (vague && vague->behavior && vague->behavior->stands_in_) retire(*vague);
}

void Behaviors::prototype_died(const gc::Cell& cell) {
  auto node = by_prototype_.extract(&cell);
  if (!node) return;
  for (Entry& entry : node.mapped()) retire(entry);
  recent_deaths_ = std::min(recent_deaths_ + 1, 2 * kManyDeaths);
}

void Behaviors::release(Shape& dead) {
  Behavior* behavior = dead.behavior;
  behavior->disown(dead);
  if (behavior->first_shape_) return;
  if (!behavior->is_retired_) find(behavior->override_set_)->behavior = nullptr;
  delete behavior;
}

}  // namespace weft
