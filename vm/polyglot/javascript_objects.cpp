// JavaScript's objects as Lua sees them: through one metatable. Arrays and typed arrays count from 1.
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
      TRY(js::set(thread, self, key, TRY(to_javascript(thread, arguments[2]))));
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

enum Traversal : uint8_t { kObject, kKeys, kPosition, kShift };

// Skips what would be nil.
Returned next_entry(Thread& thread, Arguments arguments) {
  auto state = [&](Traversal part) { return lua::upvalue(arguments, part).get(); };
  js::Array& keys = *js::as<js::Array>(state(kKeys));
  for (int64_t position = state(kPosition).as_integer(); position < keys.length;) {
    Value key = keys.get_integer(position++);
    lua::upvalue(arguments, kPosition).set(*thread.runtime, Value::integer(position));
    Value value =
        TRY(use_javascript(thread, [&] { return js::get(thread, state(kObject), PropertyKey::from_raw(key)); }));
    if (value.is_nil()) continue;
    bool is_position = key.is_integer() && lua::is_true(state(kShift));
    return arguments.results(is_position ? Value::integer(key.as_integer() + 1)
                                         : to_lua(thread, PropertyKey::from_raw(key).to_value(thread)),
                             value);
  }
  return Value::nil();
}

constexpr Builtin kNextEntry("", next_entry);

Returned pairs(Thread& thread, Arguments arguments) {
  return with_subject(thread, arguments, [&](Value self) -> Result<Value> {
    TRY(js::require_object(thread, self));
    js::Array* keys = js::Array::create(thread);
    for (PropertyKey key : TRY(js::enumerable_own_keys(thread, self))) keys->append(thread, key.raw());
    return lua::new_builtin(thread, kNextEntry,
                            {self, keys, Value::integer(0), Value::boolean(TRY(is_list(thread, self)))});
  });
}

struct Metamethod {
  std::string_view key;
  Builtin builtin;
};

// They have no names, so traces leave them out.
constexpr Metamethod kMetamethods[] = {
    {"__index", {"", index}}, {"__newindex", {"", new_index}},
    {"__len", {"", length}},  {"__tostring", {"", to_text}},
    {"__pairs", {"", pairs}}, {"__call", {"", call_function, Builtin::kTransparent}}};

}  // namespace

Object* create_metatable_for_javascript(Thread& thread) {
  Object* metatable = lua::new_table(thread);
  for (const Metamethod& metamethod : kMetamethods)
    lua::set_field(thread, *metatable, metamethod.key, lua::new_builtin(thread, metamethod.builtin));
  return metatable;
}

}  // namespace weft::polyglot
