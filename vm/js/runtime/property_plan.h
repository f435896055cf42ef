// What an access by name does for all objects of one shape, under the rules of vm/object/access_plan.h: a plan holds
// until its dependent is invalidated, and the values in it live as long as any object has that shape.
#pragma once

#include "vm/js/runtime/object.h"
#include "vm/object/watchpoint.h"

namespace weft::js {

struct GetPlan {
  enum class Kind : uint8_t {
    Uncached,
    Own,          // In `slot`.
    OwnAccessor,  // An Accessor is in `slot`.
    Constant,     // `value`, which is undefined if the property is missing.
    Getter,       // Call `value`, a js::Function.
    Inherited,    // In `slot` of the prototype `value`. It has changed before, so it is not taken for a constant.
    ArrayLength,
  };

  Kind kind = Kind::Uncached;
  int32_t slot = Shape::kNoSlot;
  Value value{};
  bool is_missing = false;
};

struct SetPlan {
  enum class Kind : uint8_t {
    Uncached,
    Replace,  // In `slot`.
    Add,      // Grow the overflow array if need be, take `next_shape`, and store in `slot`.
    Setter,   // Call `setter`, a js::Function.
  };

  Kind kind = Kind::Uncached;
  int32_t slot = Shape::kNoSlot;
  Shape* next_shape = nullptr;
  uint32_t new_overflow_capacity = 0;  // 0 if it stays.
  Value setter{};
};

// `name` must be what PropertyKey::name gives, so never an index. A private name is never inherited, and is Uncached if
// it is missing.
GetPlan plan_get(Thread& thread, Shape& shape, String* name, const DependentRef& dependent);
SetPlan plan_set(Thread& thread, Shape& shape, String* name, const DependentRef& dependent);
// For a literal or a field, which ignores prototypes. Only ever an Add.
SetPlan plan_define(Thread& thread, Shape& shape, String* name, Attributes attributes, const DependentRef& dependent);

// For a value that inherits from `prototype` and has no such property itself, such as a primitive: see
// Realm::prototype_of_primitive. The caller must handle a string's `length`.
GetPlan plan_inherited_get(Thread& thread, Object* prototype, String* name, const DependentRef& dependent);

}  // namespace weft::js
