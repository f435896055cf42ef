#include "vm/js/execution/classes.h"

#include "vm/js/execution/operations.h"

namespace weft::js {
namespace {

StoredProperty find_private(Value base, Symbol* name) {
  return base.is_instance() ? as_instance(base)->find_own(name) : StoredProperty{};
}

Thrown throw_about(Thread& thread, std::string_view before, Symbol* name, std::string_view after) {
  return throw_type_error(thread, std::string(before) + to_utf8(thread, name->description) + std::string(after));
}

// The prototype of the class's instances' prototype.
Result<Object*> parent_prototype(Thread& thread, Value heritage) {
  if (heritage.is_nil()) return intrinsic(thread, Intrinsic::ObjectPrototype);
  if (heritage.is_null()) return nullptr;
  if (!is_constructor(heritage)) {
    return throw_type_error(thread,
                            "Class extends value " + describe(thread, heritage) + " is not a constructor or null");
  }
  Value prototype = TRY(get(thread, heritage, names(thread).prototype));
  if (prototype.is_instance() || prototype.is_null()) return as_instance(prototype);
  return throw_type_error(thread,
                          "Class extends value does not have valid prototype property " + describe(thread, prototype));
}

}  // namespace

Result<Value> get_private(Thread& thread, Value base, Symbol* name) {
  StoredProperty property = find_private(base, name);
  if (!property)
    return throw_about(thread, "Cannot read private member ", name, " from an object whose class did not declare it");
  if (!property.value.is_accessor()) return property.value;
  Value getter = property.value.as_accessor()->getter;
  if (getter.is_undefined()) return throw_about(thread, "'", name, "' was defined without a getter");
  return call(thread, getter, base);
}

Result<void> set_private(Thread& thread, Value base, Symbol* name, Value value) {
  StoredProperty property = find_private(base, name);
  if (!property)
    return throw_about(thread, "Cannot write private member ", name, " to an object whose class did not declare it");
  if (property.value.is_accessor()) {
    Value setter = property.value.as_accessor()->setter;
    if (setter.is_undefined()) return throw_about(thread, "'", name, "' was defined without a setter");
    TRY(call(thread, setter, base, {value}));
  } else {
    as_instance(base)->put_own(thread, name, value);
  }
  return {};
}

Result<void> add_private(Thread& thread, Value base, Symbol* name, Value value, Attributes attributes) {
  if (!base.is_instance()) return throw_about(thread, "Cannot give the private member ", name, " to a Lua value");
  if (find_private(base, name)) return throw_about(thread, "Cannot initialize ", name, " twice on the same object");
  as_instance(base)->add_own(thread, name, value, attributes);
  return {};
}

// The constructor, the heritage or nil, a computed name or nil. Gives the prototype.
Result<Value> operations::new_class(Thread& thread, const Inputs& inputs) {
  auto& constructor = static_cast<Function&>(inputs.object(0));
  Object* prototype = Object::create(thread, TRY(parent_prototype(thread, inputs[1])));
  constructor.complete(thread);
  if (inputs[1].is_instance()) constructor.set_prototype(thread, as_instance(inputs[1]));
  if (!inputs[2].is_nil()) constructor.set_name(thread, TRY(js::to_property_key(thread, inputs[2])));
  constructor.add_own(thread, names(thread).prototype, prototype, kConstant);
  prototype->add_own(thread, names(thread).constructor, &constructor, kHidden);
  return prototype;
}

// Its description.
Result<Value> operations::new_private_name(Thread& thread, const Inputs& inputs) {
  return Symbol::create(thread, inputs[0].as_string(), Symbol::Role::Private);
}

// The object, the name, the function, its MethodFlags.
Result<Value> operations::define_private_accessor(Thread& thread, const Inputs& inputs) {
  Symbol* name = inputs[1].as_symbol();
  int64_t flags = inputs[3].as_integer();
  Value halves[] = {Value::undefined(), Value::undefined()};
  StoredProperty known = find_private(inputs[0], name);
  if (known) halves[0] = known.value.as_accessor()->getter;
  if (known) halves[1] = known.value.as_accessor()->setter;
  bool completes_pair = std::exchange(halves[(flags & kIsSetter) != 0], inputs[2]).is_undefined() && known;
  Accessor* accessor = Accessor::create(thread, halves[0], halves[1]);
  if (completes_pair) {
    inputs.object(0).put_own(thread, name, accessor, kAccessor);
  } else {
    TRY(add_private(thread, inputs[0], name, accessor, kAccessor));
  }
  return inputs[0];
}

// The name, the object.
Result<Value> operations::has_private(Thread& thread, const Inputs& inputs) {
  Symbol* name = inputs[0].as_symbol();
  if (is_object(inputs[1])) return Value::boolean(static_cast<bool>(find_private(inputs[1], name)));
  return throw_about(thread, "Cannot use 'in' operator to search for '", name, "' in " + describe(thread, inputs[1]));
}

// The home object's prototype, the key, the receiver.
Result<Value> operations::get_super(Thread& thread, const Inputs& inputs) {
  Value base = TRY(js::to_object(thread, inputs[0]));
  return get(thread, base, TRY(js::to_property_key(thread, inputs[1])), inputs[2]);
}

// Likewise, then the value, and whether the code is strict.
Result<Value> operations::set_super(Thread& thread, const Inputs& inputs) {
  Value base = TRY(js::to_object(thread, inputs[0]));
  PropertyKey key = TRY(js::to_property_key(thread, inputs[1]));
  if (TRY(try_set(thread, base, key, inputs[3], inputs[2])) || !inputs.flag(4)) return inputs[3];
  return throw_refused_store(thread, inputs[2], key);
}

}  // namespace weft::js
