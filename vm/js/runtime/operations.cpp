// #sec-operations-on-objects
#include "vm/js/runtime/operations.h"

#include <fmt/core.h>

#include "vm/js/builtins/lazy_property.h"
#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/proxy.h"

namespace weft::js {
namespace {

constexpr InternalMethods kOrdinary;
constexpr uint64_t kMaxArgumentCount = 1 << 22;

const InternalMethods& methods_of(Value object) {
  if (!object.is_instance()) return kForeignMethods;
  const InternalMethods* methods = as_instance(object)->object_class().methods;
  return methods ? *methods : kOrdinary;
}

const InternalMethods& methods_for(Thread& thread, Value object, PropertyKey key) {
  if (!object.is_instance()) return kForeignMethods;
  const InternalMethods* methods = as_instance(object)->exotic_methods_for(thread, key);
  return methods ? *methods : kOrdinary;
}

// What a string has without asking its prototype, or nil.
Value own_value_of_primitive(Thread& thread, Value base, PropertyKey key) {
  if (!base.is_string()) return Value::nil();
  String* string = base.as_string();
  if (key == names(thread).length) return index_value(string->length);
  if (key.is_index() && key.index() < string->length)
    return from_code_unit(thread, view_of(thread, string)[key.index()]);
  return Value::nil();
}

Thrown throw_refused_definition(Thread& thread, Value object, PropertyKey key) {
  bool is_new = object.is_instance() && !as_instance(object)->find_own(key) && !as_instance(object)->can_add(key);
  return throw_type_error(
      thread, is_new ? fmt::format("Cannot define property {}, object is not extensible", key.describe(thread))
                     : fmt::format("Cannot redefine property: {}", key.describe(thread)));
}

// Nil if the object lacks it.
Result<Value> read_field(Thread& thread, Value object, PropertyKey key) {
  return TRY(has_property(thread, object, key)) ? get(thread, object, key) : Value::nil();
}

Result<std::optional<bool>> read_flag(Thread& thread, Value object, PropertyKey key) {
  Value flag = TRY(read_field(thread, object, key));
  return flag.is_nil() ? std::nullopt : std::optional(to_boolean(flag));
}

Result<Value> read_accessor(Thread& thread, Value object, PropertyKey key, std::string_view role) {
  Value function = TRY(read_field(thread, object, key));
  if (function.is_nil() || function.is_undefined() || is_callable(function)) return function;
  return throw_type_error(thread, fmt::format("{} must be a function: {}", role, describe(thread, function)));
}

}  // namespace

Result<Object*> get_prototype_of(Thread& thread, Value object) {
  return methods_of(object).get_prototype_of(thread, object);
}

Result<bool> set_prototype_of(Thread& thread, Value object, Object* prototype) {
  return methods_of(object).set_prototype_of(thread, object, prototype);
}

Result<bool> is_extensible(Thread& thread, Value object) { return methods_of(object).is_extensible(thread, object); }

Result<bool> prevent_extensions(Thread& thread, Value object) {
  return methods_of(object).prevent_extensions(thread, object);
}

Result<OwnProperty> get_own_property(Thread& thread, Value object, PropertyKey key) {
  return methods_for(thread, object, key).get_own_property(thread, object, key);
}

Result<bool> define_own_property(Thread& thread, Value object, PropertyKey key, const PropertyDescriptor& descriptor) {
  return methods_for(thread, object, key).define_own_property(thread, object, key, descriptor);
}

Result<bool> has_property(Thread& thread, Value object, PropertyKey key) {
  return methods_for(thread, object, key).has_property(thread, object, key);
}

Result<Value> get(Thread& thread, Value object, PropertyKey key, Value receiver) {
  return methods_for(thread, object, key).get(thread, object, key, receiver);
}

Result<bool> try_set(Thread& thread, Value object, PropertyKey key, Value value, Value receiver) {
  return methods_for(thread, object, key).set(thread, object, key, value, receiver);
}

Result<bool> delete_property(Thread& thread, Value object, PropertyKey key) {
  return methods_for(thread, object, key).delete_property(thread, object, key);
}

Result<KeyList> own_keys(Thread& thread, Value object) { return methods_of(object).own_keys(thread, object); }

Result<Value> get(Thread& thread, Value base, PropertyKey key) {
  if (is_object(base)) [[likely]]
    return get(thread, base, key, base);
  if (base.is_nullish())
    return throw_type_error(thread, fmt::format("Cannot read properties of {} (reading '{}')", describe(thread, base),
                                                key.describe(thread)));
  Value own = own_value_of_primitive(thread, base, key);
  return own.is_nil() ? get(thread, Realm::of(thread).prototype_of_primitive(base), key, base) : own;
}

Result<bool> try_set(Thread& thread, Value base, PropertyKey key, Value value) {
  if (is_object(base)) [[likely]]
    return try_set(thread, base, key, value, base);
  if (base.is_nullish())
    return throw_type_error(thread, fmt::format("Cannot set properties of {} (setting '{}')", describe(thread, base),
                                                key.describe(thread)));
  if (!own_value_of_primitive(thread, base, key).is_nil()) return false;
  return try_set(thread, Realm::of(thread).prototype_of_primitive(base), key, value, base);
}

Result<void> set(Thread& thread, Value base, PropertyKey key, Value value) {
  return TRY(try_set(thread, base, key, value)) ? Result<void>() : throw_refused_store(thread, base, key);
}

Result<Value> get_method(Thread& thread, Value base, PropertyKey key) {
  Value method = TRY(get(thread, base, key));
  if (method.is_nullish()) return Value::undefined();
  TRY(require_callable(thread, method));
  return method;
}

Result<bool> has_own_property(Thread& thread, Value object, PropertyKey key) {
  const InternalMethods& methods = methods_for(thread, object, key);
  if (&methods == &kOrdinary) return static_cast<bool>(as_instance(object)->find_own(key));
  return TRY(methods.get_own_property(thread, object, key)).has_value();
}

Result<bool> create_data_property(Thread& thread, Value object, PropertyKey key, Value value) {
  const InternalMethods& methods = methods_for(thread, object, key);
  if (&methods != &kOrdinary) return methods.define_own_property(thread, object, key, PropertyDescriptor::of(value));
  Object& target = *as_instance(object);
  StoredProperty current = target.find_own(key);
  if (current ? (current.attributes & kPermanent) != 0 : !target.can_add(key)) return false;
  if (!current) TRY(require_memory(thread));
  current ? target.put_own(thread, key, value) : target.add_own(thread, key, value);
  return true;
}

Result<void> create_data_property_or_throw(Thread& thread, Value object, PropertyKey key, Value value) {
  return TRY(create_data_property(thread, object, key, value)) ? Result<void>()
                                                               : throw_refused_definition(thread, object, key);
}

Result<void> define_property_or_throw(Thread& thread, Value object, PropertyKey key,
                                      const PropertyDescriptor& descriptor) {
  return TRY(define_own_property(thread, object, key, descriptor)) ? Result<void>()
                                                                   : throw_refused_definition(thread, object, key);
}

Result<void> delete_property_or_throw(Thread& thread, Value object, PropertyKey key) {
  if (TRY(delete_property(thread, object, key))) return {};
  return throw_type_error(
      thread, fmt::format("Cannot delete property '{}' of {}", key.describe(thread), describe(thread, object)));
}

Result<bool> set_integrity_level(Thread& thread, Value object, IntegrityLevel level) {
  bool freezes = level == IntegrityLevel::Frozen;
  if (!TRY(prevent_extensions(thread, object))) return false;
  Array* array = as<Array>(object);
  if (array || &methods_of(object) == &kOrdinary) {
    as_instance(object)->restrict_own(thread, freezes ? kPermanent | kReadOnly : kPermanent);
    if (array) array->length_is_read_only |= freezes;
    return true;
  }
  for (PropertyKey key : TRY(own_keys(thread, object))) {
    PropertyDescriptor restriction{.configurable = false};
    if (freezes) {
      OwnProperty current = TRY(get_own_property(thread, object, key));
      if (!current) continue;
      if (current->is_data()) restriction.writable = false;
    }
    TRY(define_property_or_throw(thread, object, key, restriction));
  }
  return true;
}

Result<bool> test_integrity_level(Thread& thread, Value object, IntegrityLevel level) {
  if (TRY(is_extensible(thread, object))) return false;
  for (PropertyKey key : TRY(own_keys(thread, object))) {
    OwnProperty current = TRY(get_own_property(thread, object, key));
    if (current && (current->is_configurable() || (level == IntegrityLevel::Frozen && current->is_writable())))
      return false;
  }
  return true;
}

Result<uint64_t> length_of_array_like(Thread& thread, Value object) {
  if (Array* array = as<Array>(object)) return uint64_t{array->length};
  return to_length(thread, TRY(get(thread, object, names(thread).length)));
}

Result<ValueList> list_from_array_like(Thread& thread, Value value) {
  if (!is_object(value)) return throw_type_error(thread, "CreateListFromArrayLike called on non-object");
  uint64_t length = TRY(length_of_array_like(thread, value));
  if (length > kMaxArgumentCount) return throw_range_error(thread, "Too many arguments in function call");
  ValueList list;
  for (uint64_t index = 0; index < length; index++) list.append(thread, TRY(get_index(thread, value, index)));
  return list;
}

Result<bool> is_enumerable(Thread& thread, Value object, PropertyKey key) {
  if (&methods_for(thread, object, key) == &kOrdinary) {
    StoredProperty found = as_instance(object)->find_own(key);
    return found && !(found.attributes & kHidden);
  }
  OwnProperty property = TRY(get_own_property(thread, object, key));
  return property && property->is_enumerable();
}

Result<Value> get_if_enumerable(Thread& thread, Value object, PropertyKey key) {
  if (&methods_for(thread, object, key) == &kOrdinary) {
    StoredProperty found = as_instance(object)->find_own(key);
    if (!(found.attributes & (kHidden | kAccessor))) return found.value;
  }
  return TRY(is_enumerable(thread, object, key)) ? get(thread, object, key) : Value::nil();
}

Result<KeyList> enumerable_own_keys(Thread& thread, Value object) {
  KeyList keys;
  for (PropertyKey key : TRY(own_keys(thread, object)))
    if (!key.is_symbol() && TRY(is_enumerable(thread, object, key))) keys.append(thread, key);
  return keys;
}

Result<Value> list_enumerable_keys(Thread& thread, Value object) {
  if (Array* listed = object.is_instance() ? peek_own_names(thread, *as_instance(object)) : nullptr)
    return Array::copy_of(thread, listed->slots());
  KeyList keys = TRY(own_keys(thread, object));
  Array* list = Array::create(thread, keys.size());
  for (PropertyKey key : keys)
    if (!key.is_symbol() && TRY(is_enumerable(thread, object, key))) list->append(thread, key.to_value(thread));
  return list;
}

Result<void> copy_data_properties(Thread& thread, Object& target, Value source, std::span<const Value> excluded) {
  if (source.is_nullish() ||
      (excluded.empty() && source.is_instance() && target.copy_plain_names(thread, *as_instance(source))))
    return {};
  source = TRY(to_object(thread, source));
  for (PropertyKey key : TRY(own_keys(thread, source))) {
    bool is_excluded = false;
    for (Value other : excluded) is_excluded |= TRY(to_property_key(thread, other)) == key;
    if (is_excluded) continue;
    if (Value value = TRY(get_if_enumerable(thread, source, key)); !value.is_nil()) target.put_own(thread, key, value);
  }
  return {};
}

Result<bool> instance_of(Thread& thread, Value value, Value target) {
  if (!is_object(target)) return throw_type_error(thread, "Right-hand side of 'instanceof' is not an object");
  Value method = TRY(get_method(thread, target, names(thread).symbol_has_instance));
  if (method.is_identical(intrinsic(thread, Intrinsic::FunctionHasInstance)))
    return ordinary_has_instance(thread, target, value);
  if (!method.is_undefined()) return to_boolean(TRY(call(thread, method, target, {value})));
  if (!is_callable(target)) return throw_type_error(thread, "Right-hand side of 'instanceof' is not callable");
  return ordinary_has_instance(thread, target, value);
}

Result<bool> ordinary_has_instance(Thread& thread, Value constructor, Value value) {
  if (!is_callable(constructor)) return false;
  if (Function* bound = BoundFunction::from(constructor)) {
    TRY(check_stack(thread));
    return instance_of(thread, value, bound->state(BoundFunction::kTarget));
  }
  if (!is_object(value)) return false;
  Value prototype = TRY(get(thread, constructor, names(thread).prototype));
  if (!is_object(prototype))
    return throw_type_error(
        thread, fmt::format("Function has non-object prototype '{}' in instanceof check", describe(thread, prototype)));
  while (Object* link = TRY(get_prototype_of(thread, value))) {
    if (prototype.is_identical(value = link)) return true;
  }
  return false;
}

Result<Value> species_constructor(Thread& thread, Value object, Intrinsic fallback) {
  Value constructor = TRY(get(thread, object, names(thread).constructor));
  if (constructor.is_undefined()) return intrinsic(thread, fallback);
  if (!is_object(constructor)) return throw_type_error(thread, "The .constructor property is not an object");
  Value species = TRY(get(thread, constructor, names(thread).symbol_species));
  if (species.is_nullish()) return intrinsic(thread, fallback);
  if (!is_constructor(species))
    return throw_type_error(thread, "object.constructor[Symbol.species] is not a constructor");
  return species;
}

Result<Object*> prototype_from_constructor(Thread& thread, Object* constructor, Intrinsic fallback) {
  Value prototype = constructor ? TRY(get(thread, constructor, names(thread).prototype)) : Value::undefined();
  if (is_object(prototype)) return to_prototype(thread, prototype);
  Realm& realm = constructor ? *TRY(function_realm(thread, constructor)) : Realm::of(thread);
  return realm[fallback] ? realm[fallback] : lazy_intrinsic(thread, realm, fallback);
}

Result<Realm*> function_realm(Thread& thread, Value function) {
  while (true) {
    if (Function* bound = BoundFunction::from(function)) {
      function = bound->state(BoundFunction::kTarget);
    } else if (Proxy* proxy = Proxy::from(function)) {
      if (proxy->is_revoked()) return throw_type_error(thread, "Cannot construct with a proxy that has been revoked");
      function = proxy->target();
    } else {
      return as<Function>(function) ? &Realm::of(thread, as<Function>(function)->body) : &Realm::of(thread);
    }
  }
}

Result<Object*> to_prototype(Thread& thread, Value value) {
  if (value.is_instance()) return as_instance(value);
  if (value.is_null()) return static_cast<Object*>(nullptr);
  if (is_foreign(value))
    return throw_type_error(thread, "A Lua value cannot be a prototype, since JavaScript could not watch it change");
  return throw_type_error(thread,
                          fmt::format("Object prototype may only be an Object or null: {}", describe(thread, value)));
}

Result<PropertyDescriptor> to_property_descriptor(Thread& thread, Value value) {
  if (!is_object(value))
    return throw_type_error(thread, fmt::format("Property description must be an object: {}", describe(thread, value)));
  const Names& keys = names(thread);
  PropertyDescriptor descriptor;
  descriptor.enumerable = TRY(read_flag(thread, value, keys.enumerable));
  descriptor.configurable = TRY(read_flag(thread, value, keys.configurable));
  descriptor.value = TRY(read_field(thread, value, keys.value));
  descriptor.writable = TRY(read_flag(thread, value, keys.writable));
  descriptor.getter = TRY(read_accessor(thread, value, keys.get, "Getter"));
  descriptor.setter = TRY(read_accessor(thread, value, keys.set, "Setter"));
  if (descriptor.is_accessor() && descriptor.is_data())
    return throw_type_error(
        thread, "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute");
  return descriptor;
}

Value from_property_descriptor(Thread& thread, const OwnProperty& property) {
  if (!property) return Value::undefined();
  const Names& keys = names(thread);
  auto flag = [](std::optional<bool> truth) { return truth ? Value::boolean(*truth) : Value::nil(); };
  const std::pair<PropertyKey, Value> fields[] = {{keys.value, property->value},
                                                  {keys.writable, flag(property->writable)},
                                                  {keys.get, property->getter},
                                                  {keys.set, property->setter},
                                                  {keys.enumerable, flag(property->enumerable)},
                                                  {keys.configurable, flag(property->configurable)}};
  Object* object = Object::create(thread);
  for (const auto& [key, value] : fields)
    if (!value.is_nil()) object->add_own(thread, key, value);
  return object;
}

}  // namespace weft::js
