#include "vm/js/runtime/peek.h"

#include "gc/acyclic.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/realm.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

// Nothing for a key whose conversion may run script.
WEFT_INLINE std::optional<PropertyKey> as_key(Thread& thread, Value key) {
  if (key.is_string()) return PropertyKey::from_string(thread, key.as_string());
  if (key.is_integer() && key.payload() <= kMaxSafeInteger) return PropertyKey::from_index(key.payload());
  if (key.is_symbol()) return PropertyKey(key.as_symbol());
  if (key.is_undefined()) return names(thread).undefined;
  return key.is_cell() || key.is_pointer() ? std::nullopt : std::optional(to_property_key(thread, key).value());
}

// Nothing if an exotic object is in the way.
WEFT_INLINE std::optional<StoredProperty> find(Thread& thread, Object& object, PropertyKey key) {
  for (Object* link = &object; link != nullptr; link = link->prototype()) {
    if (link->exotic_methods_for(thread, key)) return std::nullopt;
    if (StoredProperty found = link->find_own(key)) return found;
  }
  return StoredProperty{};
}

WEFT_INLINE Value find_value(Thread& thread, Object& object, PropertyKey key) {
  std::optional<StoredProperty> found = find(thread, object, key);
  if (!found || found->value.is_accessor()) return Value::nil();
  return *found ? found->value : Value::undefined();
}

// An array's one exotic property is not enumerable.
bool stores_all_its_keys(const Object& object) {
  return !object.object_class().methods || (object.has_kind(CellKind::Array) && object.prototype() != nullptr);
}

[[gnu::noinline]] Array* list_names(Thread& thread, Shape& shape) {
  Array* list = Array::create_bare(thread, shape.slot_count);
  for (uint32_t slot = 0; slot < shape.slot_count; slot++) {
    bool is_listed = !(shape.attributes_at(slot) & kHidden) && !PropertyKey::from_name(shape.name_at(slot)).is_symbol();
    if (is_listed) list->append(thread, shape.name_at(slot));
  }
  gc::declare_acyclic(*list);
  if (shape.slot_count > 0) gc::declare_acyclic(*list->elements);
  heap_of(thread).will_change(shape);
  shape.listed_names = list;
  return list;
}

}  // namespace

Value peek_value(Thread& thread, Value base, Value key) {
  if (key.is_float()) key = number_value(key.as_float() + 0.0);
  if (key.is_integer()) {
    if (TypedArray* array = TypedArray::from(base)) return array->get_element(thread, key.payload());
    if (base.is_string() && key.payload() < base.as_string()->length)
      return from_code_unit(thread, view_of(thread, base.as_string())[key.payload()]);
  }
  std::optional<PropertyKey> known = base.is_instance() ? as_key(thread, key) : std::nullopt;
  return known ? find_value(thread, *as_instance(base), *known) : Value::nil();
}

Value peek_presence(Thread& thread, Object& object, Value key) {
  std::optional<PropertyKey> known = as_key(thread, key);
  std::optional<StoredProperty> found = known ? find(thread, object, *known) : std::nullopt;
  return found ? Value::boolean(static_cast<bool>(*found)) : Value::nil();
}

Value peek_own_presence(Thread& thread, Object& object, Value key) {
  std::optional<PropertyKey> known = as_key(thread, key);
  if (!known || object.exotic_methods_for(thread, *known)) return Value::nil();
  return Value::boolean(static_cast<bool>(object.find_own(*known)));
}

Value peek_inheritance(Value value, const Object* prototype) {
  if (!value.is_instance()) return is_foreign(value) ? Value::nil() : Value::boolean(false);
  for (Object* link = as_instance(value); link != nullptr;) {
    const InternalMethods* methods = link->object_class().methods;
    if (methods != nullptr && methods->get_prototype_of != ordinary_get_prototype_of) return Value::nil();
    link = link->prototype();
    if (link == prototype) return Value::boolean(true);
  }
  return Value::boolean(false);
}

Value peek_instance_of(Thread& thread, Value value, Value target) {
  Function* function = as<Function>(target);
  if (!function || BoundFunction::from(target)) return Value::nil();
  Function* test = as<Function>(find_value(thread, *function, names(thread).symbol_has_instance));
  if (!test || !test->native() || test->native()->intrinsic != &intrinsic_id::kFunctionHasInstance) return Value::nil();
  Value prototype = find_value(thread, *function, names(thread).prototype);
  return prototype.is_instance() ? peek_inheritance(value, as_instance(prototype)) : Value::nil();
}

int64_t find_value_slot(const Shape* shape, String* name) {
  if (ObjectClass::of(*shape).methods) return kUnknownSlot;
  if (int32_t slot = shape->find(name); slot != Shape::kNoSlot)
    return shape->attributes_at(slot) & kAccessor ? kUnknownSlot : slot;
  // A watched shape gains names in place.
  if (shape->has(Shape::kHashedNames) || shape->has(Shape::kWatched) || !name->is_interned()) return kUnknownSlot;
  bool may_be_index = name->data()[0] >= '0' && name->data()[0] <= '9';
  return may_be_index ? kUnknownSlot : kSurelyNotOwn;
}

Array* peek_own_names(Thread& thread, Object& object) {
  if (!stores_all_its_keys(object) || object.hash() || object.elements->capacity != 0) return nullptr;
  Shape& shape = *object.shape;
  return shape.listed_names ? static_cast<Array*>(shape.listed_names) : list_names(thread, shape);
}

bool inherits_no_keys(Thread& thread, Object& object) {
  if (!stores_all_its_keys(object)) return false;
  for (Object* prototype = object.prototype(); prototype != nullptr; prototype = prototype->prototype()) {
    Array* inherited = peek_own_names(thread, *prototype);
    if (!inherited || inherited->length != 0) return false;
  }
  return true;
}

Array* peek_keys_for_in(Thread& thread, Object& object) {
  Array* own = peek_own_names(thread, object);
  return own && inherits_no_keys(thread, object) ? own : nullptr;
}

}  // namespace weft::js
