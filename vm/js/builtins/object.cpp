// #sec-object-objects
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/lazy_property.h"

namespace weft::js {
namespace {

Value object_or_null(Object* object) { return object ? object : Value::null(); }

Result<Value> construct_object(Thread& thread, Arguments arguments) {
  Object* new_target = arguments.new_target();
  if (new_target && new_target != &arguments.callee())
    return Object::create(thread, TRY(prototype_from_constructor(thread, new_target, Intrinsic::ObjectPrototype)));
  return arguments[0].is_nullish() ? Object::create(thread) : to_object(thread, arguments[0]);
}

Result<Value> assign(Thread& thread, Arguments arguments) {
  Value target = TRY(to_object(thread, arguments[0]));
  for (Value argument : arguments.from(1)) {
    if (argument.is_nullish()) continue;
    Value source = TRY(to_object(thread, argument));
    for (PropertyKey key : TRY(own_keys(thread, source)))
      if (Value value = TRY(get_if_enumerable(thread, source, key)); !value.is_nil())
        TRY(set(thread, target, key, value));
  }
  return target;
}

// #sec-objectdefineproperties. All descriptors are read before any is applied; meanwhile each waits as an object.
Result<Value> define_all(Thread& thread, Value object, Value properties) {
  Value source = TRY(to_object(thread, properties));
  KeyList keys;
  ValueList descriptors;
  for (PropertyKey key : TRY(own_keys(thread, source))) {
    if (!TRY(is_enumerable(thread, source, key))) continue;
    Value copy = from_property_descriptor(thread, TRY(to_property_descriptor(thread, TRY(get(thread, source, key)))));
    as_instance(copy)->set_prototype(thread, nullptr);
    keys.append(thread, key);
    descriptors.append(thread, copy);
  }
  for (size_t i = 0; i < keys.size(); i++)
    TRY(define_property_or_throw(thread, object, keys[i], TRY(to_property_descriptor(thread, descriptors[i]))));
  return object;
}

Result<Value> create_object(Thread& thread, Arguments arguments) {
  Object* object = Object::create(thread, TRY(to_prototype(thread, arguments[0])));
  return arguments[1].is_undefined() ? object : define_all(thread, object, arguments[1]);
}

Result<Value> define_properties(Thread& thread, Arguments arguments) {
  if (!is_object(arguments[0])) return throw_type_error(thread, "Object.defineProperties called on non-object");
  return define_all(thread, arguments[0], arguments[1]);
}

Result<Value> define_property(Thread& thread, Arguments arguments) {
  if (!is_object(arguments[0])) return throw_type_error(thread, "Object.defineProperty called on non-object");
  PropertyKey key = TRY(to_property_key(thread, arguments[1]));
  TRY(define_property_or_throw(thread, arguments[0], key, TRY(to_property_descriptor(thread, arguments[2]))));
  return arguments[0];
}

Result<Value> list_keys(Thread& thread, Arguments arguments) {
  return list_enumerable_keys(thread, TRY(to_object(thread, arguments[0])));
}

// #sec-enumerableownproperties
template <IterationKind kKind>
Result<Value> list_properties(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments[0]));
  KeyList keys = TRY(own_keys(thread, object));
  Array* result = Array::create(thread, keys.size());
  for (PropertyKey key : keys) {
    Value item = key.is_symbol() ? Value::nil() : TRY(get_if_enumerable(thread, object, key));
    if (item.is_nil()) continue;
    result->append(
        thread, kKind == IterationKind::Entries ? Array::create(thread, std::array{key.to_value(thread), item}) : item);
  }
  return result;
}

template <IntegrityLevel kLevel>
Result<Value> restrict_object(Thread& thread, Arguments arguments) {
  if (!is_object(arguments[0]) || TRY(set_integrity_level(thread, arguments[0], kLevel))) return arguments[0];
  std::string message = kLevel == IntegrityLevel::Frozen ? "Cannot freeze" : "Cannot seal";
  return throw_type_error(
      thread, is_foreign(arguments[0]) ? message + " another language's value: use weft.copy first" : message);
}

template <IntegrityLevel kLevel>
Result<Value> is_restricted(Thread& thread, Arguments arguments) {
  return Value::boolean(!is_object(arguments[0]) || TRY(test_integrity_level(thread, arguments[0], kLevel)));
}

Result<Value> from_entries(Thread& thread, Arguments arguments) {
  Object* object = Object::create(thread);
  TRY(iterate(thread, arguments[0], [&](Value entry) -> Result<void> {
    if (!is_object(entry)) return throw_is_not(thread, entry, "an entry object");
    Value key = TRY(get_index(thread, entry, 0));
    Value value = TRY(get_index(thread, entry, 1));
    object->put_own(thread, TRY(to_property_key(thread, key)), value);
    return {};
  }));
  return object;
}

Result<Value> get_own_property_descriptor(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments[0]));
  return from_property_descriptor(
      thread, TRY(get_settled_property(thread, object, TRY(to_property_key(thread, arguments[1])))));
}

Result<Value> get_own_property_descriptors(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments[0]));
  Object* result = Object::create(thread);
  for (PropertyKey key : TRY(own_keys(thread, object)))
    if (OwnProperty property = TRY(get_settled_property(thread, object, key)))
      result->put_own(thread, key, from_property_descriptor(thread, property));
  return result;
}

template <bool kWantsSymbols>
Result<Value> get_own_keys(Thread& thread, Arguments arguments) {
  Array* result = Array::create(thread);
  for (PropertyKey key : TRY(own_keys(thread, TRY(to_object(thread, arguments[0])))))
    if (key.is_symbol() == kWantsSymbols) result->append(thread, key.to_value(thread));
  return result;
}

Result<Value> prototype_of_value(Thread& thread, Value value) {
  return object_or_null(TRY(get_prototype_of(thread, TRY(to_object(thread, value)))));
}

Result<Value> object_get_prototype_of(Thread& thread, Arguments arguments) {
  return prototype_of_value(thread, arguments[0]);
}

Result<Value> group_by(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments[1]));
  Object* groups = Object::create(thread, nullptr);
  uint64_t index = 0;
  TRY(iterate(thread, arguments[0], [&](Value value) -> Result<void> {
    PropertyKey key = TRY(
        to_property_key(thread, TRY(call(thread, arguments[1], Value::undefined(), {value, index_value(index++)}))));
    if (!groups->find_own(key)) groups->add_own(thread, key, Array::create(thread));
    as<Array>(groups->find_own(key).value)->append(thread, value);
    return {};
  }));
  return groups;
}

Result<Value> has_own(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments[0]));
  return Value::boolean(TRY(has_own_property(thread, object, TRY(to_property_key(thread, arguments[1])))));
}

Result<Value> is(Thread& thread, Arguments arguments) {
  return Value::boolean(same_value(thread, arguments[0], arguments[1]));
}

Result<Value> object_is_extensible(Thread& thread, Arguments arguments) {
  return Value::boolean(is_object(arguments[0]) && TRY(is_extensible(thread, arguments[0])));
}

Result<Value> object_prevent_extensions(Thread& thread, Arguments arguments) {
  if (is_object(arguments[0]) && !TRY(prevent_extensions(thread, arguments[0])))
    return throw_type_error(thread, "Cannot prevent extensions");
  return arguments[0];
}

Result<void> change_prototype(Thread& thread, Value object, Value prototype) {
  if (object.is_nullish()) return throw_type_error(thread, "Cannot set the prototype of null or undefined");
  Object* wanted = TRY(to_prototype(thread, prototype));
  if (!is_object(object) || TRY(set_prototype_of(thread, object, wanted))) return {};
  return throw_type_error(thread, "Cannot set the prototype of " + describe(thread, object) +
                                      ": it is fixed, or the chain would be cyclic");
}

Result<Value> object_set_prototype_of(Thread& thread, Arguments arguments) {
  TRY(change_prototype(thread, arguments[0], arguments[1]));
  return arguments[0];
}

Result<Value> prototype_has_own_property(Thread& thread, Arguments arguments) {
  PropertyKey key = TRY(to_property_key(thread, arguments[0]));
  return Value::boolean(TRY(has_own_property(thread, TRY(to_object(thread, arguments.receiver())), key)));
}

Result<Value> is_prototype_of(Thread& thread, Arguments arguments) {
  Value value = arguments[0];
  if (!is_object(value)) return Value::boolean(false);
  Value self = TRY(to_object(thread, arguments.receiver()));
  while (Object* link = TRY(get_prototype_of(thread, value))) {
    if (self.is_identical(value = link)) return Value::boolean(true);
  }
  return Value::boolean(false);
}

Result<Value> property_is_enumerable(Thread& thread, Arguments arguments) {
  PropertyKey key = TRY(to_property_key(thread, arguments[0]));
  return Value::boolean(TRY(is_enumerable(thread, TRY(to_object(thread, arguments.receiver())), key)));
}

Result<Value> to_locale_string(Thread& thread, Arguments arguments) {
  return invoke(thread, arguments.receiver(), names(thread).to_string);
}

Result<std::string_view> builtin_tag(Thread& thread, Value object) {
  using namespace std::string_view_literals;
  if (TRY(is_array(thread, object))) return "Array"sv;
  if (is_callable(object)) return "Function"sv;
  Value primitive = PrimitiveObject::unwrap(object);
  if (primitive.is_boolean()) return "Boolean"sv;
  if (primitive.is_number()) return "Number"sv;
  std::string_view name = object.is_instance() ? as_instance(object)->object_class().name : "";
  for (std::string_view tag : {"Arguments", "Error", "String", "Date", "RegExp"})
    if (name == tag) return tag;
  return "Object"sv;
}

Result<Value> object_to_string(Thread& thread, Arguments arguments) {
  Value self = arguments.receiver();
  StringView tag = std::string_view(self.is_null() ? "Null" : "Undefined");
  if (!self.is_nullish()) {
    self = TRY(to_object(thread, self));
    tag = TRY(builtin_tag(thread, self));
    if (Value own = TRY(get(thread, self, names(thread).symbol_to_string_tag)); own.is_string())
      tag = view_of(thread, own.as_string());
  }
  StringBuilder text(thread);
  text.append("[object ");
  text.append(tag);
  text.append_unit(']');
  return TRY(text.finish());
}

Result<Value> value_of(Thread& thread, Arguments arguments) { return to_object(thread, arguments.receiver()); }

Result<Value> get_proto(Thread& thread, Arguments arguments) {
  return prototype_of_value(thread, arguments.receiver());
}

Result<Value> set_proto(Thread& thread, Arguments arguments) {
  if (is_object(arguments[0]) || arguments[0].is_null() || arguments.receiver().is_nullish())
    TRY(change_prototype(thread, arguments.receiver(), arguments[0]));
  return Value::undefined();
}

template <Value PropertyDescriptor::* kHalf>
Result<Value> define_accessor(Thread& thread, Arguments arguments) {
  Value self = TRY(to_object(thread, arguments.receiver()));
  TRY(require_callable(thread, arguments[1]));
  PropertyDescriptor descriptor{.enumerable = true, .configurable = true};
  descriptor.*kHalf = arguments[1];
  TRY(define_property_or_throw(thread, self, TRY(to_property_key(thread, arguments[0])), descriptor));
  return Value::undefined();
}

template <Value PropertyDescriptor::* kHalf>
Result<Value> look_up_accessor(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments.receiver()));
  PropertyKey key = TRY(to_property_key(thread, arguments[0]));
  for (; !object.is_null(); object = TRY(prototype_of_value(thread, object))) {
    if (OwnProperty property = TRY(get_own_property(thread, object, key)))
      return property->is_accessor() ? (*property).*kHalf : Value::undefined();
  }
  return Value::undefined();
}

constexpr Native kConstructor("Object", construct_object, 1);
constexpr Native kFunctions[] = {
    {"Object.assign", assign, 2},
    {"Object.create", create_object, 2},
    {"Object.defineProperties", define_properties, 2},
    {"Object.defineProperty", define_property, 3},
    {"Object.entries", list_properties<IterationKind::Entries>, 1},
    {"Object.freeze", restrict_object<IntegrityLevel::Frozen>, 1},
    {"Object.fromEntries", from_entries, 1},
    {"Object.getOwnPropertyDescriptor", get_own_property_descriptor, 2},
    {"Object.getOwnPropertyDescriptors", get_own_property_descriptors, 1},
    {"Object.getOwnPropertyNames", get_own_keys<false>, 1},
    {"Object.getOwnPropertySymbols", get_own_keys<true>, 1},
    {"Object.getPrototypeOf", object_get_prototype_of, 1},
    {"Object.groupBy", group_by, 2},
    {"Object.hasOwn", has_own, 2, intrinsic_id::kObjectHasOwn},
    {"Object.is", is, 2},
    {"Object.isExtensible", object_is_extensible, 1},
    {"Object.isFrozen", is_restricted<IntegrityLevel::Frozen>, 1},
    {"Object.isSealed", is_restricted<IntegrityLevel::Sealed>, 1},
    {"Object.keys", list_keys, 1},
    {"Object.preventExtensions", object_prevent_extensions, 1},
    {"Object.seal", restrict_object<IntegrityLevel::Sealed>, 1},
    {"Object.setPrototypeOf", object_set_prototype_of, 2},
    {"Object.values", list_properties<IterationKind::Values>, 1},
};
constexpr Native kToString("Object.prototype.toString", object_to_string);
constexpr Native kMethods[] = {
    {"Object.prototype.hasOwnProperty", prototype_has_own_property, 1, intrinsic_id::kObjectHasOwnProperty},
    {"Object.prototype.isPrototypeOf", is_prototype_of, 1},
    {"Object.prototype.propertyIsEnumerable", property_is_enumerable, 1},
    {"Object.prototype.toLocaleString", to_locale_string},
    {"Object.prototype.valueOf", value_of},
    {"get Object.prototype.__proto__", get_proto},
    {"set Object.prototype.__proto__", set_proto, 1},
    {"Object.prototype.__defineGetter__", define_accessor<&PropertyDescriptor::getter>, 2},
    {"Object.prototype.__defineSetter__", define_accessor<&PropertyDescriptor::setter>, 2},
    {"Object.prototype.__lookupGetter__", look_up_accessor<&PropertyDescriptor::getter>, 1},
    {"Object.prototype.__lookupSetter__", look_up_accessor<&PropertyDescriptor::setter>, 1},
};

}  // namespace

void install_object(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Object, kConstructor);
  define_natives(thread, *constructor, kFunctions);
  define_natives(thread, *prototype, kMethods);
  Realm::of(thread)[Intrinsic::ObjectToString] = define_native(thread, *prototype, kToString);
}

}  // namespace weft::js
