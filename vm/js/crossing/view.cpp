// The objects of other languages as JavaScript sees them. Their own properties are what they store under strings and
// under numbers. The indices of a list count from 0.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

// The number whose canonical text is this name, such as -1 or 0.5. Otherwise nil.
Value number_named(Thread& thread, String* name) {
  std::string_view text = name->view();
  if (name->is_wide() || text.empty() || (text[0] != '-' && (text[0] < '0' || text[0] > '9'))) return Value::nil();
  int64_t integer = 0;
  std::from_chars(text.data(), text.data() + text.size(), integer);
  if (std::to_string(integer) == text) return Value::integer(integer);
  Value real = Value::floating(to_number(thread, name).value());
  return to_string(thread, real).value()->view() == text ? real : Value::nil();
}

Key shared_key(Thread& thread, Value self, PropertyKey key) {
  if (key.is_index()) return {Value(Tag::Integer, key.index()), Key::Counting::FromZero};
  Key name{to_shared(thread, key.to_value(thread))};
  Value number = key.is_symbol() ? Value::nil() : number_named(thread, key.name());
  return number.is_nil() || !Protocol::of(thread, self).read_stored(thread, self, name).is_nil() ? name : Key{number};
}

Result<Object*> foreign_get_prototype_of(Thread& thread, Value self) {
  if (self.is_function()) return intrinsic(thread, Intrinsic::FunctionPrototype);
  bool is_list = Protocol::of(thread, self).is_list(thread, self);
  return intrinsic(thread, is_list ? Intrinsic::ArrayPrototype : Intrinsic::ObjectPrototype);
}

Result<OwnProperty> foreign_get_own_property(Thread& thread, Value self, PropertyKey key) {
  Value value = Protocol::of(thread, self).read_stored(thread, self, shared_key(thread, self, key));
  return value.is_nil() ? std::nullopt : OwnProperty(PropertyDescriptor::of(TRY(from_shared(thread, value))));
}

Result<Value> to_text(Thread& thread, Arguments arguments) {
  Value self = to_shared(thread, arguments.receiver());
  return from_shared(thread, TRY(Protocol::of(thread, self).to_text(as_asker(thread), self)));
}

constexpr Native kToPrimitive("[Symbol.toPrimitive]", to_text);

// Looks a key up in the object itself, before its prototype. A symbol is looked for only in storage, since the other
// language's hooks would not expect one.
Result<Value> find(Thread& thread, Value self, PropertyKey key) {
  const Protocol& owner = Protocol::of(thread, self);
  Key shared = shared_key(thread, self, key);
  if (Value stored = owner.read_stored(thread, self, shared); !stored.is_nil()) return from_shared(thread, stored);
  const Names& known = names(thread);
  if (key == known.symbol_iterator) return iterator_method_of_foreign(thread, self);
  if (key == known.symbol_to_primitive && owner.has_own_text(thread, self))
    return Function::create(thread, kToPrimitive);
  if (key.is_symbol()) return Value::undefined();
  Value value = owner.inherits(thread, self) ? TRY(owner.read(as_asker(thread), self, shared)) : Value::nil();
  if (value.is_nil() && key == known.length) value = TRY(owner.length(as_asker(thread), self));
  return from_shared(thread, value);
}

Result<Value> foreign_get(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Value value = TRY(find(thread, self, key));
  return value.is_undefined() ? get(thread, TRY(foreign_get_prototype_of(thread, self)), key, receiver) : value;
}

Result<bool> foreign_has_property(Thread& thread, Value self, PropertyKey key) {
  return !TRY(find(thread, self, key)).is_undefined() ||
         TRY(has_property(thread, TRY(foreign_get_prototype_of(thread, self)), key));
}

// A nil at the end of a list would shorten it, and move what is pushed next.
Result<Value> value_to_store(Thread& thread, Value self, PropertyKey key, Value value) {
  const Protocol& owner = Protocol::of(thread, self);
  if (!value.is_nullish() || !key.is_index() || !owner.is_list(thread, self)) return to_shared(thread, value);
  Value length = TRY(owner.length(as_asker(thread), self));
  bool is_inside = length.is_integer() && static_cast<int64_t>(key.index()) + 1 < length.as_integer();
  return value.is_undefined() && is_inside ? Value::nil() : kSharedNull;
}

Result<bool> foreign_set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  if (!receiver.is_identical(self)) return set_on_receiver(thread, receiver, key, value);
  const Protocol& owner = Protocol::of(thread, self);
  Value shared = TRY(value_to_store(thread, self, key, value));
  // The methods of arrays assign a length as they finish.
  if (key == names(thread).length && shared.is_integer() && owner.truncate(thread, self, shared.as_integer()))
    return true;
  TRY(owner.write(as_asker(thread), self, shared_key(thread, self, key), shared));
  return true;
}

bool has_storage(Thread& thread, Value self) { return Protocol::of(thread, self).has_storage(self); }

Result<bool> store(Thread& thread, Value self, PropertyKey key, Value shared) {
  TRY(Protocol::of(thread, self).write_stored(as_asker(thread), self, shared_key(thread, self, key), shared));
  return true;
}

Result<bool> foreign_define_own_property(Thread& thread, Value self, PropertyKey key,
                                         const PropertyDescriptor& descriptor) {
  bool is_plain = !descriptor.is_accessor() && descriptor.writable != false && descriptor.enumerable != false &&
                  descriptor.configurable != false;
  if (!has_storage(thread, self) || !is_plain) {
    return throw_type_error(thread, fmt::format("A {} value has only plain fields: no accessors, and no attributes",
                                                Protocol::of(thread, self).title()));
  }
  if (descriptor.value.is_nil()) return true;
  return store(thread, self, key, TRY(value_to_store(thread, self, key, descriptor.value)));
}

Result<bool> foreign_delete(Thread& thread, Value self, PropertyKey key) {
  return has_storage(thread, self) ? store(thread, self, key, Value::nil()) : true;
}

Result<KeyList> foreign_own_keys(Thread& thread, Value self) {
  const Protocol& owner = Protocol::of(thread, self);
  KeyList keys, others;
  std::vector<uint64_t> indices;
  for (Traversal traversal = TRY(owner.traverse(as_asker(thread), self, {}, {}));;) {
    Value key = TRY(owner.next_entry(as_asker(thread), self, traversal, Key::Counting::FromZero)).key;
    if (key.is_nil()) break;
    if (key.is_integer() && key.payload() <= kMaxSafeInteger)
      indices.push_back(key.payload());
    else if (key.is_string() || key.is_number())
      others.append(thread, TRY(to_property_key(thread, TRY(from_shared(thread, key)))));
  }
  std::ranges::sort(indices);
  for (uint64_t index : indices) keys.append(thread, PropertyKey::from_index(index));
  for (PropertyKey name : others)
    if (!name.is_index() || !std::ranges::binary_search(indices, name.index())) keys.append(thread, name);
  return keys;
}

}  // namespace

constinit const InternalMethods kForeignMethods{
    .get_prototype_of = foreign_get_prototype_of,
    .set_prototype_of = [](Thread&, Value, Object*) -> Result<bool> { return false; },
    .is_extensible = [](Thread& thread, Value self) -> Result<bool> { return has_storage(thread, self); },
    .prevent_extensions = [](Thread& thread, Value self) -> Result<bool> { return !has_storage(thread, self); },
    .get_own_property = foreign_get_own_property,
    .define_own_property = foreign_define_own_property,
    .has_property = foreign_has_property,
    .get = foreign_get,
    .set = foreign_set,
    .delete_property = foreign_delete,
    .own_keys = foreign_own_keys};

}  // namespace weft::js
