#include "vm/object/behavior.h"

#include "vm/object/space.h"

namespace weft {

namespace {

constexpr size_t kMaxPrototypes = 4096;

// A retirement that invalidates nothing costs only some new shapes. Giving a metatable its Index field just after its
// first use is common, and causes one of those for each class.
constexpr uint32_t kMaxPenalty = 2048;
constexpr uint32_t kInvalidationPenalty = 128;

}  // namespace

void Behavior::describe(Shape& shape) const {
  shape.hooks = hook_set_.hooks;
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
  hook_set_ = {nullptr, HookSet::kAll};
  for (Shape* shape = first_shape_; shape; shape = shape->next_of_behavior) describe(*shape);
  retirement.fire();
}

HookSet Behaviors::hooks_of(const Object& metatable) const {
  const Shape& shape = *metatable.shape;
  unsigned possible = shape.has(Shape::kHashedNames) ? HookSet::kAll : shape.named_hooks;
  HookSet result{};
  for (; possible != 0; possible &= possible - 1) {
    auto hook = static_cast<Hook>(std::countr_zero(possible));
    bool is_index_slot = hook == Hook::Index && (shape.named_hooks & hook_bit(hook));
    Value field = is_index_slot ? metatable.slot(shape.index_slot).get() : space_.hook_of(metatable, hook);
    if (!field.is_nil()) result.hooks |= hook_bit(hook);
    if (hook == Hook::Index && field.is_object()) result.prototype = field.as_object();
  }
  return result;
}

Behaviors::Entry* Behaviors::find(HookSet hook_set) {
  auto entries = by_prototype_.find(hook_set.prototype);
  if (entries == by_prototype_.end()) return nullptr;
  auto entry = std::ranges::find(entries->second, hook_set.hooks, &Entry::hooks);
  return entry == entries->second.end() ? nullptr : &*entry;
}

// Null if this behavior is not worth having.
Behavior* Behaviors::intern(HookSet hook_set) {
  Entry* entry = find(hook_set);
  if (!entry) {
    if (hook_set.prototype && by_prototype_.size() >= kMaxPrototypes) return nullptr;
    if (hook_set.prototype) space_.heap.observe(*hook_set.prototype);
    entry = &by_prototype_[hook_set.prototype].emplace_back(Entry{.hooks = hook_set.hooks});
  }
  if (!entry->behavior && entry->penalty < kMaxPenalty) entry->behavior = new Behavior(hook_set);
  return entry->behavior;
}

Behavior* Behaviors::behavior_for(HookSet hook_set) {
  if (Behavior* exact = intern(hook_set)) return exact;
  Behavior* vague = intern({nullptr, hook_set.hooks});
  if (!vague) return intern({nullptr, HookSet::kAll});
  vague->stands_in_ = true;
  return vague;
}

Shape* Behaviors::shape_with(Shape& shared_shape, HookSet hook_set) {
  CachedShape& cached = cache_[hash_addresses(&shared_shape, hook_set.prototype, hook_set.hooks) % cache_.size()];
  uint64_t generation = space_.shapes.generation();
  if (cached.generation != generation || cached.from != &shared_shape || cached.hook_set != hook_set)
    cached = {generation, hook_set, &shared_shape, space_.shapes.with_behavior(shared_shape, behavior_for(hook_set))};
  return cached.to;
}

void Behaviors::retire(Entry& entry) {
  Behavior* behavior = std::exchange(entry.behavior, nullptr);
  if (!behavior) return;
  entry.penalty += behavior->retirement.has_dependents() ? kInvalidationPenalty : 1;
  space_.shapes.end_generation();
  behavior->retire();
}

// Losing a hook retires a behavior too, so that the present contents of a metatable always tell which behaviors its
// objects can have.
void Behaviors::metatable_changed(HookSet before, HookSet after) {
  if (before == after) return;
  if (before.prototype || before.hooks != HookSet::kAll)
    if (Entry* exact = find(before)) retire(*exact);
  if (before.hooks == after.hooks || before.hooks == HookSet::kAll) return;
  Entry* vague = find({nullptr, before.hooks});
  if (vague && vague->behavior && vague->behavior->stands_in_) retire(*vague);
}

void Behaviors::prototype_died(const gc::Cell& cell) {
  if (auto node = by_prototype_.extract(&cell))
    for (Entry& entry : node.mapped()) retire(entry);
}

void Behaviors::release(Shape& dead) {
  Behavior* behavior = dead.behavior;
  behavior->disown(dead);
  if (behavior->first_shape_) return;
  if (!behavior->is_retired_) find(behavior->hook_set_)->behavior = nullptr;
  delete behavior;
}

}  // namespace weft
