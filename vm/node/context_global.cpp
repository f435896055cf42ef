#include "vm/node/context_global.h"

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/proxy.h"

namespace weft::js::node {
namespace {

struct ContextGlobal : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.slot(object);
    visitor.slot(own);
  }

  Slot object;
  Slot own;  // The built-ins, and the variables that scripts have declared.
};

Value object_of(Value self) { return as<ContextGlobal>(self)->object.get(); }
Value own_of(Value self) { return as<ContextGlobal>(self)->own.get(); }

StoredProperty own_property(Value self, PropertyKey key) { return as_instance(own_of(self))->find_own(key); }

// Nil if the object has no such property. A proxy may give a value and yet deny that it has one.
Result<Value> get_from_object(Thread& thread, Value self, PropertyKey key) {
  Value object = object_of(self);
  Value value = TRY(js::get(thread, object, key));
  if (value.is_undefined() && (own_property(self, key) ? !TRY(has_own_property(thread, object, key))
                                                       : !TRY(js::has_property(thread, object, key))))
    return Value::nil();
  return value.is_identical(object) ? self : value;  // So that `window === this`.
}

Result<Value> get(Thread& thread, Value self, PropertyKey key, Value receiver) {
  if (Value value = TRY(get_from_object(thread, self, key)); !value.is_nil()) return value;
  if (own_property(self, key)) return js::get(thread, own_of(self), key, receiver);
  Object* prototype = as_instance(self)->prototype();
  return prototype ? js::get(thread, prototype, key, receiver) : Value::undefined();
}

Result<bool> has_property(Thread& thread, Value self, PropertyKey key) {
  if (own_property(self, key) || TRY(js::has_property(thread, object_of(self), key))) return true;
  if (Proxy::from(object_of(self)) && !TRY(js::get(thread, object_of(self), key)).is_undefined()) return true;
  Object* prototype = as_instance(self)->prototype();
  return prototype ? js::has_property(thread, prototype, key) : false;
}

Result<bool> set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  if (!receiver.is_identical(self)) return ordinary_set(thread, self, key, value, receiver);
  if (own_property(self, key).attributes & kReadOnly) return false;
  if (TRY(try_set(thread, object_of(self), key, value))) return true;
  // An object that takes no new properties still leaves a script its own variables.
  if (TRY(js::has_property(thread, object_of(self), key))) return false;
  return try_set(thread, own_of(self), key, value);
}

Result<OwnProperty> get_own_property(Thread& thread, Value self, PropertyKey key) {
  OwnProperty property = TRY(js::get_own_property(thread, object_of(self), key));
  return property ? property : js::get_own_property(thread, own_of(self), key);
}

Result<bool> define_own_property(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  constexpr Attributes kFixed = kReadOnly | kPermanent;
  bool is_fixed = (own_property(self, key).attributes & kFixed) == kFixed;
  return js::define_own_property(thread, is_fixed ? own_of(self) : object_of(self), key, descriptor);
}

Result<bool> delete_property(Thread& thread, Value self, PropertyKey key) {
  if (!TRY(js::delete_property(thread, object_of(self), key))) return false;
  return js::delete_property(thread, own_of(self), key);
}

Result<KeyList> own_keys(Thread& thread, Value self) {
  KeyList keys = TRY(js::own_keys(thread, own_of(self)));
  KeyList more = TRY(js::own_keys(thread, object_of(self)));
  for (PropertyKey key : more) {
    if (!own_property(self, key)) keys.append(thread, key);
  }
  return keys;
}

constexpr InternalMethods kMethods{.prevent_extensions = [](Thread&, Value) -> Result<bool> { return false; },
                                   .get_own_property = get_own_property,
                                   .define_own_property = define_own_property,
                                   .has_property = has_property,
                                   .get = get,
                                   .set = set,
                                   .delete_property = delete_property,
                                   .own_keys = own_keys};

constinit const ObjectClass ContextGlobal::kClass = define_class<ContextGlobal>("Object", &kMethods);

}  // namespace

void contextify(Thread& thread, Realm& realm, Value object) {
  auto* global = create<ContextGlobal>(thread, realm.global->prototype());
  global->object.initialize(heap_of(thread), object);
  global->own.initialize(heap_of(thread), realm.global);
  realm.global->put_own(thread, PropertyKey::from_utf8(thread, "globalThis"), global, kHidden);
  realm.global = global;
}

}  // namespace weft::js::node
