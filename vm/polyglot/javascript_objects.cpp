// JavaScript's objects as Lua sees them: through one metatable. Arrays and typed arrays count from 1.
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"
#include "vm/polyglot/border.h"

namespace weft::polyglot {
namespace {

using js::PropertyKey;

Result<bool> is_list(Thread& thread, Value object) {
  return js::TypedArray::from(object) ? true : js::is_array(thread, object);
}

Result<PropertyKey> javascript_key(Thread& thread, Value object, Value key) {
  if (key.is_float()) key = js::number_value(key.as_float());
  if (key.is_integer() && js::fits_integer(key.as_integer()) && TRY(is_list(thread, object)))
    key = Value::integer(key.as_integer() - 1);
  return js::to_property_key(thread, TRY(to_javascript(thread, key)));
}

// A script can get at these functions, and call them with anything.
template <class Body>
Returned with_subject(Thread& thread, Arguments arguments, Body body) {
  return use_javascript(thread, [&]() -> Result<Value> { return body(TRY(to_javascript(thread, arguments[0]))); });
}

Returned index(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    return js::get(thread, self, TRY(javascript_key(thread, self, arguments[1])));
  });
}

// Clearing the last element shortens an Array, as it does a sequence.
Returned new_index(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    PropertyKey key = TRY(javascript_key(thread, self, arguments[1]));
    js::Array* array = js::as<js::Array>(self);
    if (!array || !arguments[2].is_nil() || !key.is_index() || key.index() + 1 < array->length)
      TRY(store_in_javascript(thread, self, key, arguments[2]));
    else if (key.index() + 1 == array->length)
      TRY(js::set(thread, self, js::names(thread).length, js::index_value(key.index())));
    return Value::undefined();
  });
}

Returned length(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    return js::index_value(TRY(js::length_of_array_like(thread, self)));
  });
}

Returned to_text(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    bool has_text = !self.is_symbol() && (!self.is_js_object() || self.as_js_object()->prototype());
    return has_text ? TRY(js::to_string(thread, self)) : js::from_utf8(thread, js::describe(thread, self));
  });
}

// An Error joins a string as its text does, since Lua code takes an error for a string.
Returned concatenate(Thread& thread, Arguments arguments) {
  std::string joined;
  for (size_t side = 0; side < 2; side++) {
    if (js::Error* error = js::as<js::Error>(arguments[side]))
      joined += js::describe_error(thread, *error);
    else if (arguments[side].is_string() || arguments[side].is_number())
      joined += TRY(lua::check_text(thread, arguments, side));
    else
      return lua::raise_error(
          thread, "attempt to concatenate a " + std::string(lua::describe_type(thread, arguments[side])) + " value");
  }
  return lua::make_string(thread, joined);
}

// For a tail call, and for a call from a built-in such as pcall. An ordinary call instruction needs no metamethod.
Returned call_function(Thread& thread, Arguments arguments) {
  if (!js::as<js::Function>(arguments[0]))
    return lua::raise_error(thread, "attempt to call a JavaScript value that is not a function");
  bool is_method = lua::name_of_frame(StackWalker(thread)).kind == "method";
  Value* call_base = thread.stack_end();
  TRY(thread.check_stack(call_base + arguments.size()));
  *call_base = arguments[0];
  std::ranges::copy(arguments.from(1), call_base + kHeaderSlots);
  return Border::of(thread).enter_javascript(thread, call_base, static_cast<uint32_t>(arguments.size() - 1), is_method);
}

enum Traversal : uint8_t { kObject, kKeys, kPosition };

Result<Value> list_keys(Thread& thread, Value self) {
  js::Array* keys = js::Array::create(thread);
  for (PropertyKey key : TRY(js::enumerable_own_keys(thread, self))) keys->append(thread, key.raw());
  return keys;
}

// The first entry from the position on that would not be nil. The position ends up past it.
Returned find_entry(Thread& thread, Arguments arguments, Value self, js::Array& keys, uint32_t& position) {
  while (position < keys.length) {
    PropertyKey key = PropertyKey::from_raw(keys.get_integer(position++));
    Value value = TRY(use_javascript(thread, [&] { return js::get(thread, self, key); }));
    if (value.is_nil()) continue;
    Value lua_key = TRY(use_javascript(thread, [&]() -> Result<Value> {
      return key.is_index() && TRY(is_list(thread, self)) ? js::index_value(key.index() + 1) : key.to_value(thread);
    }));
    return arguments.results(lua_key, value);
  }
  return Value::nil();
}

Returned next_entry(Thread& thread, Arguments arguments) {
  Box& cursor = lua::upvalue(arguments, kPosition);
  auto position = static_cast<uint32_t>(cursor.get().as_integer());
  Returned entry = find_entry(thread, arguments, lua::upvalue(arguments, kObject).get(),
                              *js::as<js::Array>(lua::upvalue(arguments, kKeys).get()), position);
  cursor.set(*thread.runtime, Value::integer(position));
  return entry;
}

constexpr Builtin kNextEntry("", next_entry);

Returned pairs(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    TRY(js::require_object(thread, self));
    return lua::new_builtin(thread, kNextEntry, {self, TRY(list_keys(thread, self)), Value::integer(0)});
  });
}

struct Metamethod {
  std::string_view key;
  Builtin builtin;
};

// They have no names, so traces leave them out.
constexpr Metamethod kMetamethods[] = {{"__index", {"", index}},
                                       {"__newindex", {"", new_index}},
                                       {"__len", {"", length}},
                                       {"__tostring", {"", to_text}},
                                       {"__pairs", {"", pairs}},
                                       {"__concat", {"", concatenate}},
                                       {"__call", {"", call_function, Builtin::kTransparent}}};

}  // namespace

Returned Border::next(Thread& thread, Arguments arguments) {
  Value self = arguments[0];
  bool resumes = !arguments[1].is_nil();
  PropertyKey previous;
  auto found = traversal_;
  TRY(use_javascript(thread, [&]() -> Result<Value> {
    if (resumes) previous = TRY(javascript_key(thread, self, arguments[1]));
    if (resumes && found.object == self.payload() && found.position > 0 &&
        found.keys->get_integer(found.position - 1).is_identical(previous.raw()))
      return Value::undefined();
    found = {self.payload(), js::as<js::Array>(TRY(list_keys(thread, self))), 0};
    while (resumes && !found.keys->get_integer(found.position++).is_identical(previous.raw()))
      if (found.position >= found.keys->length) return js::throw_type_error(thread, "invalid key to 'next'");
    return Value::undefined();
  }));
  Returned entry = find_entry(thread, arguments, self, *found.keys, found.position);
  traversal_ = found;
  return entry;
}

Result<void> store_in_javascript(Thread& thread, Value object, js::PropertyKey key, Value value) {
  js::TypedArray* array = js::TypedArray::from(object);
  bool wants_bigint = array && js::holds_bigints(array->element_kind) && key.is_index() && value.is_integer();
  return js::set(thread, object, key,
                 wants_bigint ? js::bigint_from_int64(thread, value.as_integer()) : TRY(to_javascript(thread, value)));
}

Object* create_metatable_for_javascript(Thread& thread) {
  Object* metatable = lua::new_table(thread);
  for (const Metamethod& metamethod : kMetamethods)
    lua::set_field(thread, *metatable, metamethod.key, lua::new_builtin(thread, metamethod.builtin));
  return metatable;
}

}  // namespace weft::polyglot
