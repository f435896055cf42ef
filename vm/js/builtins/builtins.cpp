// Objects that hold built-ins are watched from the start, so that their shapes grow in place.
#include "vm/js/builtins/builtins.h"

#include "vm/object/access_plan.h"

namespace weft::js {
namespace {

constexpr Native kSpecies("get [Symbol.species]", return_receiver);

PropertyKey key_of(Thread& thread, const Native& native) {
  std::string_view key = native.key();
#define WEFT_SYMBOL(member, text) \
  if (key == "[Symbol." text "]") return names(thread).symbol_##member;
  WEFT_JS_SYMBOLS(WEFT_SYMBOL)
#undef WEFT_SYMBOL
  return PropertyKey::from_name(thread.runtime->string(key));
}

Object* watched(Thread& thread, Object* object) {
  watch_object(*thread.runtime, *object);
  return object;
}

Object* create_holder(Thread& thread, Intrinsic prototype) {
  return watched(thread, Object::create(thread, intrinsic(thread, prototype), 0));
}

}  // namespace

BuiltinClass define_constructor(Thread& thread, Intrinsic id, const Native& native, const ClassOptions& options) {
  Realm& realm = Realm::of(thread);
  Object*& prototype = realm[prototype_of(id)];
  if (options.prototype) prototype = options.prototype;
  prototype = prototype ? watched(thread, prototype) : create_holder(thread, prototype_of(options.parent));

  Function* constructor = Function::create(thread, native, {}, FunctionKind::Constructor);
  if (options.parent != Intrinsic::Object) constructor->set_prototype(thread, realm[options.parent]);
  constructor->add_own(thread, names(thread).prototype, prototype, kConstant);
  realm[id] = watched(thread, constructor);
  prototype->put_own(thread, names(thread).constructor, constructor, options.constructor_attributes);
  if (options.is_global) define_value(thread, *realm.global, native.key(), constructor);
  return {constructor, prototype};
}

Object* define_prototype(Thread& thread, Intrinsic id, Intrinsic parent) {
  return Realm::of(thread)[id] = create_holder(thread, parent);
}

Object* define_namespace(Thread& thread, std::string_view name) {
  Object* object = create_holder(thread, Intrinsic::ObjectPrototype);
  define_to_string_tag(thread, *object, name);
  define_value(thread, *Realm::of(thread).global, name, object);
  return object;
}

Function* define_native(Thread& thread, Object& holder, const Native& native, Attributes attributes) {
  Function* function = Function::create(thread, native);
  PropertyKey key = key_of(thread, native);
  if (native.prefix().empty()) {
    holder.put_own(thread, key, function, attributes);
    return function;
  }
  Value other = holder.find_own(key).value;
  Accessor* accessor = other.is_accessor()
                           ? Accessor::create(thread, other.as_accessor()->getter, other.as_accessor()->setter)
                           : Accessor::create(thread, Value::undefined(), Value::undefined());
  (native.prefix() == "get" ? accessor->getter : accessor->setter) = function;
  holder.put_own(thread, key, accessor, attributes | kAccessor);
  return function;
}

void define_natives(Thread& thread, Object& holder, std::span<const Native> natives) {
  for (const Native& native : natives) define_native(thread, holder, native);
}

void define_value(Thread& thread, Object& holder, std::string_view name, Value value, Attributes attributes) {
  holder.put_own(thread, PropertyKey::from_utf8(thread, name), value, attributes);
}

void define_alias(Thread& thread, Object& holder, PropertyKey alias, std::string_view original) {
  holder.put_own(thread, alias, holder.find_own(PropertyKey::from_utf8(thread, original)).value, kHidden);
}

void define_to_string_tag(Thread& thread, Object& holder, std::string_view tag) {
  holder.put_own(thread, names(thread).symbol_to_string_tag, make_string(thread, tag), kHidden | kReadOnly);
}

void define_species(Thread& thread, Object& constructor) { define_native(thread, constructor, kSpecies); }

Result<Value> return_receiver(Thread&, Arguments arguments) { return arguments.receiver(); }

}  // namespace weft::js
