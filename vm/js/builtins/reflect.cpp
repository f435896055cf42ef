// #sec-reflect-object
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/lazy_property.h"

namespace weft::js {
namespace {

Result<Value> target_of(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments[0]));
  return arguments[0];
}

Result<PropertyKey> key_of(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments[0]));
  return to_property_key(thread, arguments[1]);
}

Result<Value> reflect_apply(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments[0]));
  return forward_call(thread, arguments[0], arguments[1], TRY(list_from_array_like(thread, arguments[2])));
}

Result<Value> reflect_construct(Thread& thread, Arguments arguments) {
  Value new_target = arguments[arguments.size() > 2 ? 2 : 0];
  for (Value constructor : {arguments[0], new_target})
    if (!is_constructor(constructor)) return throw_is_not(thread, constructor, "a constructor");
  return construct(thread, arguments[0], TRY(list_from_array_like(thread, arguments[1])), as_instance(new_target));
}

Result<Value> reflect_define_property(Thread& thread, Arguments arguments) {
  PropertyKey key = TRY(key_of(thread, arguments));
  return Value::boolean(
      TRY(define_own_property(thread, arguments[0], key, TRY(to_property_descriptor(thread, arguments[2])))));
}

template <Result<bool> (*kMethod)(Thread&, Value, PropertyKey)>
Result<Value> ask_about_key(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(kMethod(thread, arguments[0], TRY(key_of(thread, arguments)))));
}

template <Result<bool> (*kMethod)(Thread&, Value)>
Result<Value> ask(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(kMethod(thread, TRY(target_of(thread, arguments)))));
}

Result<Value> reflect_get(Thread& thread, Arguments arguments) {
  return get(thread, arguments[0], TRY(key_of(thread, arguments)), arguments[arguments.size() > 2 ? 2 : 0]);
}

Result<Value> reflect_get_own_property_descriptor(Thread& thread, Arguments arguments) {
  return from_property_descriptor(thread,
                                  TRY(get_settled_property(thread, arguments[0], TRY(key_of(thread, arguments)))));
}

Result<Value> reflect_get_prototype_of(Thread& thread, Arguments arguments) {
  Object* prototype = TRY(get_prototype_of(thread, TRY(target_of(thread, arguments))));
  return prototype ? prototype : Value::null();
}

Result<Value> reflect_own_keys(Thread& thread, Arguments arguments) {
  KeyList keys = TRY(own_keys(thread, TRY(target_of(thread, arguments))));
  Array* result = Array::create(thread, keys.size());
  for (PropertyKey key : keys) result->append(thread, key.to_value(thread));
  return result;
}

Result<Value> reflect_set(Thread& thread, Arguments arguments) {
  PropertyKey key = TRY(key_of(thread, arguments));
  return Value::boolean(TRY(try_set(thread, arguments[0], key, arguments[2], arguments[arguments.size() > 3 ? 3 : 0])));
}

Result<Value> reflect_set_prototype_of(Thread& thread, Arguments arguments) {
  Value target = TRY(target_of(thread, arguments));
  return Value::boolean(TRY(set_prototype_of(thread, target, TRY(to_prototype(thread, arguments[1])))));
}

constexpr Native kFunctions[] = {
    {"Reflect.apply", reflect_apply, 3},
    {"Reflect.construct", reflect_construct, 2},
    {"Reflect.defineProperty", reflect_define_property, 3},
    {"Reflect.deleteProperty", ask_about_key<delete_property>, 2},
    {"Reflect.get", reflect_get, 2},
    {"Reflect.getOwnPropertyDescriptor", reflect_get_own_property_descriptor, 2},
    {"Reflect.getPrototypeOf", reflect_get_prototype_of, 1},
    {"Reflect.has", ask_about_key<has_property>, 2},
    {"Reflect.isExtensible", ask<is_extensible>, 1},
    {"Reflect.ownKeys", reflect_own_keys, 1},
    {"Reflect.preventExtensions", ask<prevent_extensions>, 1},
    {"Reflect.set", reflect_set, 3},
    {"Reflect.setPrototypeOf", reflect_set_prototype_of, 2},
};

}  // namespace

void install_reflect(Thread& thread) { define_natives(thread, *define_namespace(thread, "Reflect"), kFunctions); }

}  // namespace weft::js
