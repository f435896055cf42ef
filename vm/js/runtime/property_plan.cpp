#include "vm/js/runtime/property_plan.h"

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"
#include "vm/object/access_plan.h"
#include "vm/object/watch.h"

namespace weft::js {
namespace {

constexpr int kMaxChainLength = 64;

bool is_exotic(Thread& thread, const Shape& shape, String* name) {
  PropertyKey key = PropertyKey::from_name(name);
  const InternalMethods* methods = ObjectClass::of(shape).methods;
  return methods && !key.is_private() && (!methods->is_exotic_key || methods->is_exotic_key(thread, key));
}

// Whether no object of this shape can have the name as its own, given that the shape has no slot for it.
bool proves_absence(Shape& shape, String* name, const DependentRef& dependent) {
  if (shape.has(Shape::kHashedNames) || shape.has(Shape::kRetired)) return false;
  if (shape.watch) shape.watch->depend_on(name, dependent);
  depend_on_shape(shape, dependent);
  return true;
}

struct Inheritance {
  Object* holder = nullptr;  // Null if no prototype has the name.
  StoredProperty property;
  bool is_constant = true;
};

// Where the name is inherited from, or nothing if that cannot be known. Every prototype on the way becomes watched.
std::optional<Inheritance> find_inherited(Thread& thread, Object* prototype, String* name,
                                          const DependentRef& dependent) {
  for (int length = 0; prototype; prototype = prototype->prototype()) {
    if (length++ == kMaxChainLength || is_exotic(thread, *prototype->shape, name)) return std::nullopt;
    prototype->refresh_shape(*thread.runtime);
    watch_object(*thread.runtime, *prototype);
    Shape& shape = *prototype->shape;
    depend_on_shape(shape, dependent);
    StoredProperty found = prototype->find_own(PropertyKey::from_name(name));
    bool is_constant = !shape.watch->is_mutable(name);
    if (is_constant || shape.find(name) == Shape::kNoSlot) shape.watch->depend_on(name, dependent);
    if (found) return Inheritance{prototype, found, is_constant};
  }
  return Inheritance{};
}

// When there are too many prototypes, several share one behavior, which then does not say which is meant.
std::optional<Inheritance> find_inherited(Thread& thread, Shape& shape, String* name, const DependentRef& dependent) {
  if (!proves_absence(shape, name, dependent) || (shape.behavior && !shape.behavior->prototype())) return std::nullopt;
  return find_inherited(thread, shape.behavior ? static_cast<Object*>(shape.behavior->prototype()) : nullptr, name,
                        dependent);
}

GetPlan plan_for(const std::optional<Inheritance>& found, String* name) {
  if (!found) return {};
  if (!found->holder) return {.kind = GetPlan::Kind::Constant, .value = Value::undefined(), .is_missing = true};
  Value value = found->property.value;
  if (!found->is_constant) {
    int32_t slot = found->holder->shape->find(name);
    return value.is_accessor() || slot == Shape::kNoSlot ? GetPlan{}
                                                         : GetPlan{GetPlan::Kind::Inherited, slot, found->holder};
  }
  if (!value.is_accessor()) return {.kind = GetPlan::Kind::Constant, .value = value};
  Value getter = value.as_accessor()->getter;
  return as<Function>(getter) ? GetPlan{.kind = GetPlan::Kind::Getter, .value = getter} : GetPlan{};
}

}  // namespace

GetPlan plan_get(Thread& thread, Shape& shape, String* name, const DependentRef& dependent) {
  if (is_exotic(thread, shape, name))
    return {shape.object_class == &Array::kClass ? GetPlan::Kind::ArrayLength : GetPlan::Kind::Uncached};
  if (int32_t slot = shape.find(name); slot != Shape::kNoSlot)
    return {shape.attributes_at(slot) & kAccessor ? GetPlan::Kind::OwnAccessor : GetPlan::Kind::Own, slot};
  if (PropertyKey::from_name(name).is_private()) return {};
  return plan_for(find_inherited(thread, shape, name, dependent), name);
}

GetPlan plan_inherited_get(Thread& thread, Object* prototype, String* name, const DependentRef& dependent) {
  return plan_for(find_inherited(thread, prototype, name, dependent), name);
}

SetPlan plan_set(Thread& thread, Shape& shape, String* name, const DependentRef& dependent) {
  if (is_exotic(thread, shape, name)) return {};
  if (int32_t slot = shape.find(name); slot != Shape::kNoSlot) {
    bool must_be_noticed = shape.has(Shape::kWatched) && !(shape.watch && shape.watch->is_mutable(name));
    return must_be_noticed || (shape.attributes_at(slot) & (kReadOnly | kAccessor))
               ? SetPlan{}
               : SetPlan{SetPlan::Kind::Replace, slot};
  }
  if (PropertyKey::from_name(name).is_private()) return {};
  std::optional<Inheritance> found = find_inherited(thread, shape, name, dependent);
  if (!found || (found->property.attributes & kReadOnly)) return {};
  if (!found->property.value.is_accessor()) return plan_define(thread, shape, name, kPlain, dependent);
  Value setter = found->property.value.as_accessor()->setter;
  return found->is_constant && as<Function>(setter) ? SetPlan{.kind = SetPlan::Kind::Setter, .setter = setter}
                                                    : SetPlan{};
}

SetPlan plan_define(Thread& thread, Shape& shape, String* name, Attributes attributes, const DependentRef& dependent) {
  bool can_add =
      !shape.has(Shape::kWatched) && !shape.has(Shape::kNotExtensible) && shape.object_class != &Function::kLazyClass;
  if (!can_add || is_exotic(thread, shape, name) || shape.find(name) != Shape::kNoSlot ||
      !proves_absence(shape, name, dependent))
    return {};
  Shape* next = thread.runtime->shapes.try_with_name(shape, name, attributes);
  if (!next) return {};
  uint32_t capacity = next->overflow_capacity();
  return {SetPlan::Kind::Add, static_cast<int32_t>(shape.slot_count), next,
          capacity == shape.overflow_capacity() ? 0 : capacity};
}

}  // namespace weft::js
