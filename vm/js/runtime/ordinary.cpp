// #sec-ordinary-object-internal-methods-and-internal-slots
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

// The descriptor is complete.
StoredProperty to_stored(Thread& thread, const PropertyDescriptor& descriptor) {
  Attributes attributes =
      (descriptor.is_enumerable() ? kPlain : kHidden) | (descriptor.is_configurable() ? kPlain : kPermanent);
  auto or_undefined = [](Value value) { return value.is_nil() ? Value::undefined() : value; };
  if (descriptor.is_accessor()) {
    return {Accessor::create(thread, or_undefined(descriptor.getter), or_undefined(descriptor.setter)),
            static_cast<Attributes>(attributes | kAccessor)};
  }
  return {or_undefined(descriptor.value),
          static_cast<Attributes>(attributes | (descriptor.is_writable() ? kPlain : kReadOnly))};
}

// Fills in what the descriptor leaves out.
PropertyDescriptor merged(PropertyDescriptor descriptor, const PropertyDescriptor& current) {
  if (!descriptor.enumerable) descriptor.enumerable = current.enumerable;
  if (!descriptor.configurable) descriptor.configurable = current.configurable;
  if (current.is_accessor() && !descriptor.is_data()) {
    if (descriptor.getter.is_nil()) descriptor.getter = current.getter;
    if (descriptor.setter.is_nil()) descriptor.setter = current.setter;
  } else if (current.is_data() && !descriptor.is_accessor()) {
    if (descriptor.value.is_nil()) descriptor.value = current.value;
    if (!descriptor.writable) descriptor.writable = current.writable;
  }
  return descriptor;
}

// How a search along a prototype chain ended: at a property, at an exotic object, or at neither.
struct Search {
  StoredProperty property;
  Object* object = nullptr;
  const InternalMethods* methods = nullptr;
};

template <auto kMethod>
WEFT_INLINE Result<Search> search(Thread& thread, Value self, PropertyKey key) {
  constexpr InternalMethods kOrdinary;
  for (Object* object = as_instance(self); object; object = object->prototype()) {
    const InternalMethods* methods = object->exotic_methods_for(thread, key);
    if (!methods) [[likely]] {
      if (StoredProperty found = object->find_own(key)) return Search{found, object};
    } else if (object != as_instance(self) && methods->*kMethod != kOrdinary.*kMethod) {
      return Search{{}, object, methods};
    } else if (OwnProperty found = TRY(methods->get_own_property(thread, object, key))) {
      return Search{to_stored(thread, *found)};
    }
  }
  return Search{};
}

}  // namespace

Result<Object*> ordinary_get_prototype_of(Thread&, Value self) { return as_instance(self)->prototype(); }

Result<bool> ordinary_set_prototype_of(Thread& thread, Value self, Object* prototype) {
  Object& object = *as_instance(self);
  if (prototype == object.prototype()) return true;
  if (object.shape->has(Shape::kNotExtensible) || &object == intrinsic(thread, Intrinsic::ObjectPrototype))
    return false;
  // A proxy stores no prototype, so the walk ends there.
  bool may_be_ancestor = object.shape->has(Shape::kIsPrototype);
  for (Object* link = prototype; link; link = may_be_ancestor ? link->prototype() : nullptr)
    if (link == &object) return false;
  object.set_prototype(thread, prototype);
  return true;
}

Result<bool> ordinary_is_extensible(Thread&, Value self) {
  return !as_instance(self)->shape->has(Shape::kNotExtensible);
}

Result<bool> ordinary_prevent_extensions(Thread& thread, Value self) {
  as_instance(self)->stop_extensions(thread);
  return true;
}

Result<OwnProperty> ordinary_get_own_property(Thread&, Value self, PropertyKey key) {
  StoredProperty found = as_instance(self)->find_own(key);
  return found ? OwnProperty(PropertyDescriptor::of(found.value, found.attributes)) : std::nullopt;
}

// #sec-validateandapplypropertydescriptor, without the applying.
bool is_compatible_descriptor(Thread& thread, bool extensible, const PropertyDescriptor& descriptor,
                              const OwnProperty& current) {
  if (!current) return extensible;
  if (current->is_configurable()) return true;
  if (descriptor.is_configurable() || (descriptor.enumerable && descriptor.enumerable != current->enumerable))
    return false;
  auto keeps = [&](Value wanted, Value present) { return wanted.is_nil() || same_value(thread, wanted, present); };
  if (current->is_accessor())
    return !descriptor.is_data() && keeps(descriptor.getter, current->getter) &&
           keeps(descriptor.setter, current->setter);
  if (descriptor.is_accessor()) return false;
  return current->is_writable() || (!descriptor.is_writable() && keeps(descriptor.value, current->value));
}

Result<bool> ordinary_define_own_property(Thread& thread, Value self, PropertyKey key,
                                          const PropertyDescriptor& descriptor) {
  Object& object = *as_instance(self);
  OwnProperty current = TRY(ordinary_get_own_property(thread, self, key));
  if (!is_compatible_descriptor(thread, object.can_add(key), descriptor, current)) return false;
  if (!current) TRY(require_memory(thread));
  StoredProperty stored = to_stored(thread, current ? merged(descriptor, *current) : descriptor);
  object.put_own(thread, key, stored.value, stored.attributes);
  return true;
}

Result<bool> ordinary_has_property(Thread& thread, Value self, PropertyKey key) {
  Search found = TRY(search<&InternalMethods::has_property>(thread, self, key));
  return found.methods ? found.methods->has_property(thread, found.object, key) : static_cast<bool>(found.property);
}

Result<Value> ordinary_get(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Search found = TRY(search<&InternalMethods::get>(thread, self, key));
  if (found.methods) return found.methods->get(thread, found.object, key, receiver);
  Value value = found.property.value;
  if (!value.is_accessor()) return value.is_nil() ? Value::undefined() : value;
  Value getter = value.as_accessor()->getter;
  return getter.is_undefined() ? getter : call(thread, getter, receiver);
}

Result<bool> ordinary_set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  Search found = TRY(search<&InternalMethods::set>(thread, self, key));
  if (found.methods) return found.methods->set(thread, found.object, key, value, receiver);
  if (found.property.value.is_accessor()) {
    Value setter = found.property.value.as_accessor()->setter;
    if (setter.is_undefined()) return false;
    TRY(call(thread, setter, receiver, {value}));
    return true;
  }
  if (found.property.attributes & kReadOnly) return false;
  if (!receiver.is_identical(found.object)) return set_on_receiver(thread, receiver, key, value);
  found.object->put_own(thread, key, value, found.property.attributes);
  return true;
}

Result<bool> set_on_receiver(Thread& thread, Value receiver, PropertyKey key, Value value) {
  if (!is_object(receiver)) return false;
  if (Object* object = as_instance(receiver);
      receiver.is_instance() && !object->exotic_methods_for(thread, key) && !object->find_own(key)) {
    if (!object->can_add(key)) return false;
    TRY(require_memory(thread));
    object->add_own(thread, key, value);
    return true;
  }
  OwnProperty existing = TRY(get_own_property(thread, receiver, key));
  if (!existing) return create_data_property(thread, receiver, key, value);
  if (!existing->is_writable()) return false;
  return define_own_property(thread, receiver, key, {.value = value});
}

Result<bool> ordinary_delete(Thread& thread, Value self, PropertyKey key) {
  Object& object = *as_instance(self);
  if (object.exotic_methods_for(thread, key)) {
    OwnProperty exotic = TRY(get_own_property(thread, self, key));
    if (exotic && !exotic->is_configurable()) return false;
  }
  if (object.find_own(key).attributes & kPermanent) return false;
  object.remove_own(thread, key);
  return true;
}

Result<KeyList> ordinary_own_keys(Thread& thread, Value self) {
  KeyList keys;
  as_instance(self)->append_own_keys(thread, keys);
  return keys;
}

}  // namespace weft::js
