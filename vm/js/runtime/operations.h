// The specification's operations on objects. An `object` here is a value for which is_object holds.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"

namespace weft::js {

// The internal methods.
Result<Object*> get_prototype_of(Thread& thread, Value object);
Result<bool> set_prototype_of(Thread& thread, Value object, Object* prototype);
Result<bool> is_extensible(Thread& thread, Value object);
Result<bool> prevent_extensions(Thread& thread, Value object);
Result<OwnProperty> get_own_property(Thread& thread, Value object, PropertyKey key);
Result<bool> define_own_property(Thread& thread, Value object, PropertyKey key, const PropertyDescriptor& descriptor);
Result<bool> has_property(Thread& thread, Value object, PropertyKey key);
Result<Value> get(Thread& thread, Value object, PropertyKey key, Value receiver);
Result<bool> try_set(Thread& thread, Value object, PropertyKey key, Value value, Value receiver);
Result<bool> delete_property(Thread& thread, Value object, PropertyKey key);
Result<KeyList> own_keys(Thread& thread, Value object);

// These take any value for a base, as a program's own accesses do, and throw for undefined and null.
Result<Value> get(Thread& thread, Value base, PropertyKey key);
Result<bool> try_set(Thread& thread, Value base, PropertyKey key, Value value);
Result<void> set(Thread& thread, Value base, PropertyKey key, Value value);  // Throws if it is refused.
Result<Value> get_method(Thread& thread, Value base, PropertyKey key);       // Undefined or callable.
WEFT_INLINE Result<Value> get_index(Thread& thread, Value base, uint64_t index) {
  if (base.is_instance()) {
    SlotArray& elements = *as_instance(base)->elements;
    if (index < elements.capacity && !elements[index].is_nil()) return elements[index].get();
  }
  return get(thread, base, PropertyKey::from_index(index));
}

Result<bool> has_own_property(Thread& thread, Value object, PropertyKey key);
Result<bool> create_data_property(Thread& thread, Value object, PropertyKey key, Value value);
Result<void> create_data_property_or_throw(Thread& thread, Value object, PropertyKey key, Value value);
Result<void> define_property_or_throw(Thread& thread, Value object, PropertyKey key,
                                      const PropertyDescriptor& descriptor);
Result<void> delete_property_or_throw(Thread& thread, Value object, PropertyKey key);

enum class IntegrityLevel : uint8_t { Sealed, Frozen };
Result<bool> set_integrity_level(Thread& thread, Value object, IntegrityLevel level);
Result<bool> test_integrity_level(Thread& thread, Value object, IntegrityLevel level);

Result<uint64_t> length_of_array_like(Thread& thread, Value object);
Result<ValueList> list_from_array_like(Thread& thread, Value value);
// False unless the property is the object's own.
Result<bool> is_enumerable(Thread& thread, Value object, PropertyKey key);
Result<Value> get_if_enumerable(Thread& thread, Value object, PropertyKey key);  // Otherwise nil.
Result<KeyList> enumerable_own_keys(Thread& thread, Value object);               // Without symbols.
Result<Value> list_enumerable_keys(Thread& thread, Value object);                // The same, as Object.keys gives them.
// The target must be new. The excluded keys are strings, symbols or numbers.
Result<void> copy_data_properties(Thread& thread, Object& target, Value source, std::span<const Value> excluded = {});

Result<bool> instance_of(Thread& thread, Value value, Value target);
Result<bool> ordinary_has_instance(Thread& thread, Value constructor, Value value);
Result<Value> species_constructor(Thread& thread, Value object, Intrinsic fallback);
// #sec-getprototypefromconstructor. The constructor may be null.
Result<Object*> prototype_from_constructor(Thread& thread, Object* constructor, Intrinsic fallback);
Result<Realm*> function_realm(Thread& thread, Value function);
Result<Object*> to_prototype(Thread& thread, Value value);  // A JavaScript object or null; else a TypeError.

Result<PropertyDescriptor> to_property_descriptor(Thread& thread, Value value);
Value from_property_descriptor(Thread& thread, const OwnProperty& property);
bool is_compatible_descriptor(Thread& thread, bool extensible, const PropertyDescriptor& descriptor,
                              const OwnProperty& current);
// The end of OrdinarySet, after it has found a writable data property or no property.
Result<bool> set_on_receiver(Thread& thread, Value receiver, PropertyKey key, Value value);

}  // namespace weft::js
