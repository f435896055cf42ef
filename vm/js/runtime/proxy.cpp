// #sec-proxy-object-internal-methods-and-internal-slots
#include "vm/js/runtime/proxy.h"

#include <fmt/core.h>

#include <unordered_set>

#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

struct Trap {
  static Result<Trap> find(Thread& thread, Value self, const char* name) {
    TRY(check_stack(thread));
    Proxy& proxy = *Proxy::from(self);
    if (proxy.is_revoked())
      return throw_type_error(thread, fmt::format("Cannot perform '{}' on a proxy that has been revoked", name));
    Trap trap{&thread, name, proxy.target(), proxy.handler(), {}};
    trap.function = TRY(get_method(thread, trap.handler, PropertyKey::from_utf8(thread, name)));
    return trap;
  }

  bool is_missing() const { return function.is_undefined(); }
  template <class... Rest>
  Result<Value> run(Rest... rest) const {
    return call(*thread, function, handler, {target, rest...});
  }
  Thrown refuse(std::string_view why) const {
    return throw_type_error(*thread, fmt::format("'{}' on proxy: trap {}", name, why));
  }
  Thrown refuse(PropertyKey key, std::string_view why) const {
    return refuse(fmt::format("{}, for property '{}'", why, key.describe(*thread)));
  }
  // Whether the trap may claim that the target lacks a property.
  Result<void> check_absence(PropertyKey key) const {
    OwnProperty actual = TRY(get_own_property(*thread, target, key));
    if (!actual) return {};
    if (!actual->is_configurable()) return refuse(key, "denied a non-configurable property of the target");
    if (!TRY(is_extensible(*thread, target))) return refuse(key, "denied a property of a non-extensible target");
    return {};
  }
  Result<void> check_prototype(Object* claimed) const {
    if (TRY(is_extensible(*thread, target)) || claimed == TRY(get_prototype_of(*thread, target))) return {};
    return refuse("gave a non-extensible target another prototype");
  }
  Result<void> check_descriptor(PropertyKey key, const PropertyDescriptor& claimed, const OwnProperty& actual,
                                bool extensible) const {
    if (!is_compatible_descriptor(*thread, extensible, claimed, actual))
      return refuse(key, "gave a descriptor that the target's contradicts");
    bool is_permanent = actual && !actual->is_configurable();
    if (claimed.configurable == false && !is_permanent)
      return refuse(key, "reported as non-configurable what the target can change");
    if (is_permanent && actual->is_writable() && claimed.writable == false)
      return refuse(key, "reported as read-only what the target can write");
    return {};
  }
  // `accessor` is the half that the access would use.
  Result<void> check_value(PropertyKey key, Value value, Value PropertyDescriptor::* accessor) const {
    OwnProperty actual = TRY(get_own_property(*thread, target, key));
    if (!actual || actual->is_configurable()) return {};
    if (actual->is_data() && !actual->is_writable() && !same_value(*thread, value, actual->value))
      return refuse(key, "disagreed with a constant value of the target");
    if (((*actual).*accessor).is_undefined() && (accessor == &PropertyDescriptor::setter || !value.is_undefined()))
      return refuse(key, "did what a non-configurable accessor of the target cannot");
    return {};
  }

  Thread* thread;
  const char* name;
  Value target, handler, function;
};

Result<Object*> proxy_get_prototype_of(Thread& thread, Value self) {
  Trap trap = TRY(Trap::find(thread, self, "getPrototypeOf"));
  if (trap.is_missing()) return get_prototype_of(thread, trap.target);
  Object* prototype = TRY(to_prototype(thread, TRY(trap.run())));
  TRY(trap.check_prototype(prototype));
  return prototype;
}

Result<bool> proxy_set_prototype_of(Thread& thread, Value self, Object* prototype) {
  Trap trap = TRY(Trap::find(thread, self, "setPrototypeOf"));
  if (trap.is_missing()) return set_prototype_of(thread, trap.target, prototype);
  if (!to_boolean(TRY(trap.run(prototype ? Value(prototype) : Value::null())))) return false;
  TRY(trap.check_prototype(prototype));
  return true;
}

Result<bool> proxy_is_extensible(Thread& thread, Value self) {
  Trap trap = TRY(Trap::find(thread, self, "isExtensible"));
  if (trap.is_missing()) return is_extensible(thread, trap.target);
  bool answer = to_boolean(TRY(trap.run()));
  if (answer != TRY(is_extensible(thread, trap.target))) return trap.refuse("disagreed with the target");
  return answer;
}

Result<bool> proxy_prevent_extensions(Thread& thread, Value self) {
  Trap trap = TRY(Trap::find(thread, self, "preventExtensions"));
  if (trap.is_missing()) return prevent_extensions(thread, trap.target);
  if (!to_boolean(TRY(trap.run()))) return false;
  if (TRY(is_extensible(thread, trap.target))) return trap.refuse("succeeded but left the target extensible");
  return true;
}

void complete_descriptor(PropertyDescriptor& descriptor) {
  auto fill = [](Value& field) { field = field.is_nil() ? Value::undefined() : field; };
  if (descriptor.is_accessor()) {
    fill(descriptor.getter);
    fill(descriptor.setter);
  } else {
    fill(descriptor.value);
    descriptor.writable = descriptor.is_writable();
  }
  descriptor.enumerable = descriptor.is_enumerable();
  descriptor.configurable = descriptor.is_configurable();
}

Result<OwnProperty> proxy_get_own_property(Thread& thread, Value self, PropertyKey key) {
  Trap trap = TRY(Trap::find(thread, self, "getOwnPropertyDescriptor"));
  if (trap.is_missing()) return get_own_property(thread, trap.target, key);
  Value answer = TRY(trap.run(key.to_value(thread)));
  if (answer.is_undefined()) {
    TRY(trap.check_absence(key));
    return OwnProperty();
  }
  if (!is_object(answer)) return trap.refuse(key, "returned neither an object nor undefined");
  OwnProperty actual = TRY(get_own_property(thread, trap.target, key));
  bool extensible = TRY(is_extensible(thread, trap.target));
  PropertyDescriptor claimed = TRY(to_property_descriptor(thread, answer));
  complete_descriptor(claimed);
  TRY(trap.check_descriptor(key, claimed, actual, extensible));
  return OwnProperty(claimed);
}

Result<bool> proxy_define_own_property(Thread& thread, Value self, PropertyKey key,
                                       const PropertyDescriptor& descriptor) {
  Trap trap = TRY(Trap::find(thread, self, "defineProperty"));
  if (trap.is_missing()) return define_own_property(thread, trap.target, key, descriptor);
  if (!to_boolean(TRY(trap.run(key.to_value(thread), from_property_descriptor(thread, descriptor))))) return false;
  OwnProperty actual = TRY(get_own_property(thread, trap.target, key));
  TRY(trap.check_descriptor(key, descriptor, actual, TRY(is_extensible(thread, trap.target))));
  return true;
}

Result<bool> proxy_has_property(Thread& thread, Value self, PropertyKey key) {
  Trap trap = TRY(Trap::find(thread, self, "has"));
  if (trap.is_missing()) return has_property(thread, trap.target, key);
  if (to_boolean(TRY(trap.run(key.to_value(thread))))) return true;
  TRY(trap.check_absence(key));
  return false;
}

Result<Value> proxy_get(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Trap trap = TRY(Trap::find(thread, self, "get"));
  if (trap.is_missing()) return get(thread, trap.target, key, receiver);
  Value value = TRY(trap.run(key.to_value(thread), receiver));
  TRY(trap.check_value(key, value, &PropertyDescriptor::getter));
  return value;
}

Result<bool> proxy_set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  Trap trap = TRY(Trap::find(thread, self, "set"));
  if (trap.is_missing()) return try_set(thread, trap.target, key, value, receiver);
  if (!to_boolean(TRY(trap.run(key.to_value(thread), value, receiver)))) return false;
  TRY(trap.check_value(key, value, &PropertyDescriptor::setter));
  return true;
}

Result<bool> proxy_delete(Thread& thread, Value self, PropertyKey key) {
  Trap trap = TRY(Trap::find(thread, self, "deleteProperty"));
  if (trap.is_missing()) return delete_property(thread, trap.target, key);
  if (!to_boolean(TRY(trap.run(key.to_value(thread))))) return false;
  TRY(trap.check_absence(key));
  return true;
}

Result<KeyList> keys_from_array_like(Thread& thread, Value list) {
  TRY(require_object(thread, list));
  KeyList keys;
  for (uint64_t index = 0, length = TRY(length_of_array_like(thread, list)); index < length; index++) {
    Value key = TRY(get_index(thread, list, index));
    if (!key.is_string() && !key.is_symbol()) return throw_is_not(thread, key, "a valid property name");
    keys.append(thread, TRY(to_property_key(thread, key)));
  }
  return keys;
}

Result<KeyList> proxy_own_keys(Thread& thread, Value self) {
  Trap trap = TRY(Trap::find(thread, self, "ownKeys"));
  if (trap.is_missing()) return own_keys(thread, trap.target);
  KeyList keys = TRY(keys_from_array_like(thread, TRY(trap.run())));
  std::unordered_set<uint64_t> unmatched;
  for (PropertyKey key : keys)
    if (!unmatched.insert(std::bit_cast<uint64_t>(key)).second) return trap.refuse(key, "returned duplicate entries");

  bool extensible = TRY(is_extensible(thread, trap.target));
  KeyList required;
  for (PropertyKey key : TRY(own_keys(thread, trap.target))) {
    OwnProperty actual = TRY(get_own_property(thread, trap.target, key));
    if (!extensible || (actual && !actual->is_configurable())) required.append(thread, key);
  }
  for (PropertyKey key : required)
    if (unmatched.erase(std::bit_cast<uint64_t>(key)) == 0)
      return trap.refuse(key, "left out a key that the target must have");
  if (!extensible && !unmatched.empty()) return trap.refuse("returned extra keys, but the target is non-extensible");
  return keys;
}

Result<Value> proxy_call(Thread& thread, Arguments arguments) {
  Object* new_target = arguments.new_target();
  Trap trap = TRY(Trap::find(thread, &arguments.callee(), new_target ? "construct" : "apply"));
  if (trap.is_missing()) {
    return new_target ? construct(thread, trap.target, arguments.from(0), new_target)
                      : call(thread, trap.target, arguments.receiver(), arguments.from(0));
  }
  Value list = Array::create(thread, arguments.from(0));
  if (!new_target) return trap.run(arguments.receiver(), list);
  Value result = TRY(trap.run(list, Value(new_target)));
  return is_object(result) ? Result<Value>(result) : trap.refuse("returned no object");
}

constexpr Native kCall("", proxy_call);

constexpr InternalMethods kMethods{.get_prototype_of = proxy_get_prototype_of,
                                   .set_prototype_of = proxy_set_prototype_of,
                                   .is_extensible = proxy_is_extensible,
                                   .prevent_extensions = proxy_prevent_extensions,
                                   .get_own_property = proxy_get_own_property,
                                   .define_own_property = proxy_define_own_property,
                                   .has_property = proxy_has_property,
                                   .get = proxy_get,
                                   .set = proxy_set,
                                   .delete_property = proxy_delete,
                                   .own_keys = proxy_own_keys};

}  // namespace

constinit const ObjectClass Proxy::kClass{"Proxy", &kMethods, [](Object& self, gc::Visitor& visitor) {
                                            static_cast<Proxy&>(self).body.visit_parts(visitor);
                                          }};

Result<Proxy*> Proxy::create(Thread& thread, Value target, Value handler) {
  if (!is_object(target) || !is_object(handler))
    return throw_type_error(thread, "Cannot create proxy with a non-object as target or handler");
  FunctionKind kind = js::is_constructor(target) ? FunctionKind::Constructor : FunctionKind::Method;
  auto* proxy = static_cast<Proxy*>(
      initialize(allocate_cell(thread, bytes_for(2)), empty_shape(thread, kClass, nullptr), &kCall, kind, 2));
  if (!is_callable(target)) proxy->kind = static_cast<uint8_t>(CellKind::SpecialObject);
  proxy->body.captures()[0] = Box::create(*thread.runtime, target);
  proxy->body.captures()[1] = Box::create(*thread.runtime, handler);
  proxy->make_sparse(thread);
  return proxy;
}

void Proxy::revoke(Thread& thread) {
  set_state(thread, 0, Value::null());
  set_state(thread, 1, Value::null());
}

}  // namespace weft::js
