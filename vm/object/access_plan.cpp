#include "vm/object/access_plan.h"

#include "vm/object/space.h"
#include "vm/object/watch.h"

namespace weft {

namespace {

constexpr int kMaxChainLength = 64;  // A chain may be a loop.

Value inherited_value(Space& space, const Shape* shape, String* name, const DependentRef& dependent) {
  for (int length = 0; length < kMaxChainLength; length++) {
    if (!shape->may_have(Override::Index)) return Value::nil();
    Object* prototype = shape->behavior->prototype();
    if (!prototype) break;
    Value value = constant_field(space, *prototype, name, dependent);
    if (!value.is_nil()) return value;
    shape = prototype->shape;
  }
  return Value::absent();
}

std::optional<MetatablePlan> plan_behavior(Space& space, Shape& object_shape, OverrideSet override_set,
                                           Shape* metatable_shape, const DependentRef& dependent) {
  if (object_shape.has(Shape::kWatched) || object_shape.has(Shape::kHasMetatable)) return std::nullopt;
  space.behaviors.favor_next_prototype();
  Shape* result = space.behaviors.shape_with(object_shape, override_set);
  if (result->metatable_slot >= result->inline_capacity) return std::nullopt;
  if (result->may_have(Override::Finalize) || result->may_have(Override::Mode)) return std::nullopt;
  depend_on_shape(*result, dependent);
  return MetatablePlan{result, metatable_shape};
}

}  // namespace

void depend_on_shape(Shape& shape, const DependentRef& dependent) {
  if (shape.behavior) shape.behavior->retirement.add(dependent);
  if (shape.watch) shape.watch->reshaping.add(dependent);
}

LoadPlan plan_load(Space& space, Shape& shape, String* name, const DependentRef& dependent) {
  int32_t slot = shape.find(name);
  if (shape.has(Shape::kRetired)) return {slot, Value::absent()};
  depend_on_shape(shape, dependent);
  if (slot == Shape::kNoSlot) {
    if (shape.watch) shape.watch->depend_on(name, dependent);
    // Stores to a mutable name are not noticed, and it may yet be given a slot.
    if (shape.has(Shape::kHashedNames) || (shape.watch && shape.watch->is_mutable(name)))
      return {slot, Value::absent()};
  }
  return {slot, inherited_value(space, &shape, name, dependent)};
}

std::optional<StorePlan> plan_store(Space& space, Shape& shape, String* name, const DependentRef& dependent) {
  if (shape.has(Shape::kRetired)) return std::nullopt;
  // A watched object becomes a metatable without leaving its shape.
  if (name->override_bit() != 0 && (shape.has(Shape::kIsMetatable) || shape.watch)) return std::nullopt;

  StorePlan plan{.slot = shape.find(name), .replaces_nil = !shape.may_have(Override::NewIndex)};
  if (shape.watch && (plan.slot == Shape::kNoSlot || !shape.watch->is_mutable(name))) return std::nullopt;
  if (plan.slot == Shape::kNoSlot) {
    if (!plan.replaces_nil || shape.has(Shape::kHashedNames)) return std::nullopt;
    plan.next_shape = space.shapes.try_with_name(shape, name);
    if (!plan.next_shape) return std::nullopt;
    plan.slot = static_cast<int32_t>(shape.slot_count);
    uint32_t capacity = plan.next_shape->overflow_capacity();
    if (capacity != shape.overflow_capacity()) plan.new_overflow_capacity = capacity;
  }
  depend_on_shape(shape, dependent);
  return plan;
}

void watch_object(Space& space, Object& object) {
  if (object.shape->has(Shape::kWatched)) return;
  object.change_shape(space.heap, space.shapes.watched_copy(*object.shape, object.shape->behavior));
  object.shape->watch = new Watch();
}

void watch_singleton(Space& space, Object& object) {
  object.refresh_shape(space);
  watch_object(space, object);
  std::shared_ptr<Singleton>& singleton = object.shape->watch->singleton;
  if (!singleton || !singleton->object) space.depend_on(object, singleton = std::make_shared<Singleton>(object));
}

Object* singleton_of(const Shape& shape) {
  return shape.watch && shape.watch->singleton ? shape.watch->singleton->object : nullptr;
}

Value constant_field(Space& space, Object& object, String* name, const DependentRef& dependent) {
  object.refresh_shape(space);
  if (object.shape->may_have(Override::Mode)) return Value::absent();
  watch_object(space, object);
  Watch& watch = *object.shape->watch;
  if (watch.is_mutable(name)) return Value::absent();
  watch.depend_on(name, dependent);
  depend_on_shape(*object.shape, dependent);
  return object.get_name(name);
}

std::optional<MetatablePlan> plan_set_metatable(Space& space, Shape& object_shape, Object& metatable,
                                                const DependentRef& dependent) {
  metatable.use_as_metatable(space);
  return plan_behavior(space, object_shape, space.behaviors.overrides_of(metatable), metatable.shape, dependent);
}

std::optional<MetatablePlan> plan_set_prototype(Space& space, Shape& object_shape, Shape& metatable_shape,
                                                Object& prototype, const DependentRef& dependent) {
  constexpr uint8_t kUnsuitable = Shape::kHashedNames | Shape::kWatched | Shape::kRetired;
  if (metatable_shape.named_overrides != override_bit(Override::Index) || (metatable_shape.flags & kUnsuitable))
    return std::nullopt;
  depend_on_shape(metatable_shape, dependent);
  Shape* in_use = space.shapes.with_flag(metatable_shape, Shape::kIsMetatable);
  return plan_behavior(space, object_shape, OverrideSet::inheriting_from(&prototype), in_use, dependent);
}

}  // namespace weft
