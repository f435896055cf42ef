// Objects that wrap a primitive. #sec-string-exotic-objects
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

String* wrapped_string(Value self) {
  return static_cast<PrimitiveObject*>(as_instance(self))->primitive.get().as_string();
}

Result<OwnProperty> string_get_own_property(Thread& thread, Value self, PropertyKey key) {
  String* string = wrapped_string(self);
  if (key.index() >= string->length) return ordinary_get_own_property(thread, self, key);
  return OwnProperty(
      PropertyDescriptor::of(from_code_unit(thread, view_of(thread, string)[key.index()]), kReadOnly | kPermanent));
}

Result<bool> string_define_own_property(Thread& thread, Value self, PropertyKey key,
                                        const PropertyDescriptor& descriptor) {
  if (key.index() >= wrapped_string(self)->length) return ordinary_define_own_property(thread, self, key, descriptor);
  return is_compatible_descriptor(thread, false, descriptor, TRY(string_get_own_property(thread, self, key)));
}

Result<KeyList> string_own_keys(Thread& thread, Value self) {
  TRY(require_memory(thread, wrapped_string(self)->length * sizeof(Value)));
  KeyList keys;
  for (uint32_t index = 0; index < wrapped_string(self)->length; index++)
    keys.append(thread, PropertyKey::from_index(index));
  as_instance(self)->append_own_keys(thread, keys);
  return keys;
}

constexpr InternalMethods kStringMethods{.is_exotic_key = [](Thread&, PropertyKey key) { return key.is_index(); },
                                         .get_own_property = string_get_own_property,
                                         .define_own_property = string_define_own_property,
                                         .own_keys = string_own_keys};

}  // namespace

constinit const ObjectClass PrimitiveObject::kClass = define_class<PrimitiveObject>("Object");
constinit const ObjectClass PrimitiveObject::kStringClass = define_class<PrimitiveObject>("String", &kStringMethods);

PrimitiveObject* PrimitiveObject::create(Thread& thread, Value primitive, Object* prototype) {
  auto* object = js::create<PrimitiveObject>(thread, prototype, primitive.is_string() ? kStringClass : kClass);
  object->primitive.initialize(heap_of(thread), primitive);
  if (primitive.is_string()) {
    object->make_sparse(thread);
    object->add_own(thread, names(thread).length, index_value(primitive.as_string()->length), kConstant);
  }
  return object;
}

Value PrimitiveObject::unwrap(Value value) {
  if (!value.is_instance()) return value;
  const ObjectClass* object_class = &as_instance(value)->object_class();
  bool wraps = object_class == &kClass || object_class == &kStringClass;
  return wraps ? static_cast<PrimitiveObject*>(as_instance(value))->primitive.get() : value;
}

}  // namespace weft::js
