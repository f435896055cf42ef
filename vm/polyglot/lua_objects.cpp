// Lua's tables, functions, userdata and threads as JavaScript sees them. A table's own properties are its raw fields
// under strings and positive integers, the latter counted from 0; reading and assigning obey its metatable.
#include <algorithm>

#include "vm/js/runtime/operations.h"
#include "vm/lua/library.h"
#include "vm/lua/semantics.h"
#include "vm/polyglot/border.h"

namespace weft::polyglot {
namespace {

using js::Intrinsic;
using js::PropertyKey;

// An index names the string of its digits if only that is in the table.
Value lua_key(Thread& thread, Value self, PropertyKey key) {
  if (!key.is_index()) return to_lua(thread, key.to_value(thread));
  Value position = js::index_value(key.index() + 1);
  if (!self.is_object() || !self.as_object()->get(position).is_nil()) return position;
  Value digits = key.to_value(thread);
  return self.as_object()->get(digits).is_nil() ? position : digits;
}

bool has_metamethod(Thread& thread, Value self, lua::Metamethod which) {
  return !lua::metamethod(thread, self, which).is_nil();
}

bool is_sequence(Object& table) {
  int64_t length = table.border(), count = 0;
  Value key, value;
  for (Object::Cursor cursor = 0; table.next(cursor, key, value); count++)
    if (!key.is_integer() || key.as_integer() < 1 || key.as_integer() > length) return false;
  return count == length;
}

Result<js::Object*> get_prototype_of(Thread& thread, Value self) {
  bool is_list = self.is_object() && !self.as_object()->get_integer(1).is_nil();
  return js::intrinsic(thread, is_list              ? Intrinsic::ArrayPrototype
                               : self.is_function() ? Intrinsic::FunctionPrototype
                                                    : Intrinsic::ObjectPrototype);
}

Result<js::OwnProperty> get_own_property(Thread& thread, Value self, PropertyKey key) {
  Value value = self.is_object() ? self.as_object()->get(lua_key(thread, self, key)) : Value::nil();
  return value.is_nil() ? std::nullopt : js::OwnProperty(js::PropertyDescriptor::of(TRY(to_javascript(thread, value))));
}

Result<Value> to_text(Thread& thread, js::Arguments arguments) {
  return use_lua(thread, [&] { return lua::to_display_string(thread, to_lua(thread, arguments.receiver())); });
}

constexpr js::Native kToPrimitive("[Symbol.toPrimitive]", to_text);

// What the value offers JavaScript's protocols, or undefined.
Value protocol_method(Thread& thread, Value self, PropertyKey key) {
  const js::Names& names = js::names(thread);
  if (key == names.symbol_iterator && self.is_object()) return js::intrinsic(thread, Intrinsic::ArrayValues);
  if (key == names.symbol_iterator && self.is_thread()) return iterator_method_of_coroutines(thread);
  if (key == names.symbol_to_primitive &&
      (!self.is_object() || has_metamethod(thread, self, lua::Metamethod::ToString)))
    return js::Function::create(thread, kToPrimitive);
  return Value::undefined();
}

// All that comes before the prototype. A symbol never reaches an __index, which would not expect it.
Result<Value> find(Thread& thread, Value self, PropertyKey key) {
  Value field = lua_key(thread, self, key);
  if (Value raw = self.is_object() ? self.as_object()->get(field) : Value::nil(); !raw.is_nil())
    return to_javascript(thread, raw);
  if (key.is_symbol()) return protocol_method(thread, self, key);
  if (has_metamethod(thread, self, lua::Metamethod::Index)) {
    Value inherited = TRY(use_lua(thread, [&] { return lua::get(thread, self, field); }));
    if (!inherited.is_undefined()) return inherited;
  }
  if (key != js::names(thread).length) return Value::undefined();
  if (has_metamethod(thread, self, lua::Metamethod::Length))
    return use_lua(thread, [&] { return lua::length(thread, self); });
  return self.is_object() ? to_javascript(thread, Value::integer(self.as_object()->border())) : Value::undefined();
}

Result<Value> get(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Value value = TRY(find(thread, self, key));
  return value.is_undefined() ? js::get(thread, TRY(get_prototype_of(thread, self)), key, receiver) : value;
}

Result<bool> has_property(Thread& thread, Value self, PropertyKey key) {
  return !TRY(find(thread, self, key)).is_undefined() ||
         TRY(js::has_property(thread, TRY(get_prototype_of(thread, self)), key));
}

// The methods of arrays assign a length as they finish. It shortens a sequence; anywhere else it is a field.
bool truncate(Thread& thread, Value self, PropertyKey key, Value length) {
  if (key != js::names(thread).length || !self.is_object() || !length.is_integer()) return false;
  Object& table = *self.as_object();
  int64_t border = table.border(), wanted = length.as_integer();
  if (wanted < 0 || wanted > border || !table.get_name(key.name()).is_nil()) return false;
  if ((border == 0 || wanted < border) && !is_sequence(table)) return false;
  for (; border > wanted; border--) WEFT_CHECK(table.set_integer(*thread.runtime, border, Value::nil()));
  return true;
}

Result<bool> set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  if (!receiver.is_identical(self)) return js::set_on_receiver(thread, receiver, key, value);
  if (truncate(thread, self, key, to_lua(thread, value))) return true;
  TRY(use_lua(thread, [&]() -> Result<Value> {
    TRY(lua::set(thread, self, lua_key(thread, self, key), to_lua(thread, value)));
    return Value::nil();
  }));
  return true;
}

Result<bool> store_raw(Thread& thread, Value self, PropertyKey key, Value value) {
  if (self.as_object()->set(*thread.runtime, lua_key(thread, self, key), value)) return true;
  return js::Realm::of(thread).exceed(thread, Limit::Memory);
}

Result<bool> define_own_property(Thread& thread, Value self, PropertyKey key,
                                 const js::PropertyDescriptor& descriptor) {
  bool is_plain = !descriptor.is_accessor() && descriptor.writable != false && descriptor.enumerable != false &&
                  descriptor.configurable != false;
  if (!self.is_object() || !is_plain)
    return js::throw_type_error(thread, "A Lua value has only plain fields: no accessors, and no attributes");
  return descriptor.value.is_nil() ? true : store_raw(thread, self, key, to_lua(thread, descriptor.value));
}

Result<bool> delete_property(Thread& thread, Value self, PropertyKey key) {
  return self.is_object() ? store_raw(thread, self, key, Value::nil()) : true;
}

Result<js::KeyList> own_keys(Thread& thread, Value self) {
  js::KeyList keys, names;
  std::vector<uint64_t> indices;
  Value key, value;
  for (Object::Cursor cursor = 0; self.is_object() && self.as_object()->next(cursor, key, value);) {
    if (key.is_integer() && key.payload() - 1 <= js::kMaxSafeInteger) indices.push_back(key.payload() - 1);
    if (key.is_string()) names.append(thread, TRY(js::to_property_key(thread, TRY(to_javascript(thread, key)))));
  }
  std::ranges::sort(indices);
  for (uint64_t index : indices) keys.append(thread, PropertyKey::from_index(index));
  for (PropertyKey name : names)
    if (!name.is_index() || !std::ranges::binary_search(indices, name.index())) keys.append(thread, name);
  return keys;
}

constexpr js::InternalMethods kMethods{
    .get_prototype_of = get_prototype_of,
    .set_prototype_of = [](Thread&, Value, js::Object*) -> Result<bool> { return false; },
    .is_extensible = [](Thread&, Value self) -> Result<bool> { return self.is_object(); },
    .prevent_extensions = [](Thread&, Value self) -> Result<bool> { return !self.is_object(); },
    .get_own_property = get_own_property,
    .define_own_property = define_own_property,
    .has_property = has_property,
    .get = get,
    .set = set,
    .delete_property = delete_property,
    .own_keys = own_keys};

}  // namespace

const js::InternalMethods& Border::methods() const { return kMethods; }

bool Border::is_array(Value foreign) const {
  return foreign.is_object() && !foreign.as_object()->get_integer(1).is_nil() && is_sequence(*foreign.as_object());
}

}  // namespace weft::polyglot
