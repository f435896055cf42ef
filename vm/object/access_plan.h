// What a property access does for all objects of one shape. Inline caches and the optimizer both ask here, so they
// agree. A plan holds until the `dependent` passed in is invalidated. Values in a plan are not reference-counted: they
// live as long as any object has that shape.
#pragma once

#include <optional>

#include "vm/object/object.h"
#include "vm/object/watchpoint.h"

namespace weft {

struct LoadPlan {
  int32_t slot;     // Or Shape::kNoSlot.
  Value inherited;  // The result when the slot is nil or missing. Absent if that takes a lookup or a call.
};

struct StorePlan {
  int32_t slot;
  Shape* next_shape;               // Not null if the store adds the slot.
  bool replaces_nil;               // No NewIndex override, so the store is plain even while the slot is nil.
  uint32_t new_overflow_capacity;  // Not 0 if the store must first resize the overflow to this.
};

// Invalidates the dependent when what the shape says of its metatable stops being true.
void depend_on_shape(Shape& shape, const DependentRef& dependent);

// Prototypes on the way become watched.
LoadPlan plan_load(Space& space, Shape& shape, String* name, const DependentRef& dependent);
// Empty if the store must be noticed, may call an override, or may go to the hash part.
std::optional<StorePlan> plan_store(Space& space, Shape& shape, String* name, const DependentRef& dependent);

// Gives the object a shape of its own. From then on, a name whose value is replaced by another is mutable for good.
void watch_object(Space& space, Object& object);
// Watches the object, and lets code that sees its shape treat the object itself as a constant.
void watch_singleton(Space& space, Object& object);
Object* singleton_of(const Shape& shape);  // Or null.

// The raw value under a name of a watched object, nil included; absent if the name is mutable or the object is weak.
Value constant_field(Space& space, Object& object, String* name, const DependentRef& dependent);

// The shapes that result from giving a metatable to an object that has none.
struct MetatablePlan {
  Shape* object_shape;
  Shape* metatable_shape;
};
// Plans setting this particular metatable, and marks it as in use. Empty if it has the Finalize or Mode override, or
// the object is watched or has no inline slot to spare.
std::optional<MetatablePlan> plan_set_metatable(Space& space, Shape& object_shape, Object& metatable,
                                                const DependentRef& dependent);
// Plans setting any metatable of `metatable_shape`, whose only override must be Index, when its Index is `prototype`.
std::optional<MetatablePlan> plan_set_prototype(Space& space, Shape& object_shape, Shape& metatable_shape,
                                                Object& prototype, const DependentRef& dependent);

}  // namespace weft
