// The API's values: making, holding and reading them.
#include <fmt/core.h>

#include <cstring>

#include "vm/embed/api/embedding.h"
#include "vm/js/runtime/array.h"
#include "vm/lua/crossing/lists.h"
#include "vm/lua/library/support.h"

using namespace weft;
using namespace weft::embed;

namespace {

Thrown refuse_type(Embedding& self, weft_value value, std::string_view expected) {
  constexpr std::string_view kNames[] = {"nil",       "null",       "a boolean", "an integer",
                                         "a number",  "",           "a string",  "an array",
                                         "an object", "a function", "a promise", "another type"};
  TRY(self.take(value));
  return self.refuse(fmt::format("expected {}, but got {}", expected, kNames[value.type]));
}

// `convert` gives nothing for a value that is not as expected.
template <class Plain, class Convert>
bool read_plain(weft_runtime* runtime, weft_value value, Plain* place, std::string_view expected, Convert convert) {
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr) return false;
  std::optional<Plain> plain = convert();
  if (!plain || place == nullptr) {
    (void)(plain ? self->refuse("the place for the result is NULL") : refuse_type(*self, value, expected));
    return false;
  }
  *place = *plain;
  return true;
}

weft_value copy_handle(weft_runtime* runtime, weft_value value, weft_value (Handles::*make)(Value, weft_type)) {
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr) return kFailed;
  Result<Value> found = self->take(value);
  return found.threw() ? kFailed : (self->handles.*make)(found.value(), value.type);
}

Result<Value> take_object(Embedding& self, weft_value object) {
  if (!is_handle(object) || object.type == WEFT_TYPE_STRING) return refuse_type(self, object, "an object");
  return self.take(object);
}

Key key_for(Value value) { return {value, value.is_integer() ? Key::Counting::FromZero : Key::Counting::None}; }

Result<Value> read_member(Thread& thread, Value object, Value key) {
  return Protocol::of(thread, object).read(lua::as_asker(thread), object, key_for(key));
}

Result<Value> write_member(Thread& thread, Value object, Value key, Value value) {
  TRY(Protocol::of(thread, object).write(lua::as_asker(thread), object, key_for(key), value));
  return Value::nil();
}

Object* new_list(Thread& thread) {
  Object* list = lua::new_table(thread);
  lua::settle(thread, *list, true);
  return list;
}

}  // namespace

weft_value weft_nil() { return {}; }
weft_value weft_null() { return {.type = WEFT_TYPE_NULL}; }
weft_value weft_boolean(bool boolean) { return {.type = WEFT_TYPE_BOOLEAN, .as = {.boolean = boolean}}; }
weft_value weft_integer(int64_t integer) { return {.type = WEFT_TYPE_INTEGER, .as = {.integer = integer}}; }
weft_value weft_number(double number) { return {.type = WEFT_TYPE_NUMBER, .as = {.number = number}}; }

weft_value weft_string(weft_runtime* runtime, const char* text) {
  return weft_bytes(runtime, text, text != nullptr ? std::strlen(text) : 1);
}

weft_value weft_bytes(weft_runtime* runtime, const void* bytes, size_t size) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    std::string_view text = TRY(self.take_bytes(bytes, size, "the string"));
    if (!thread.runtime->heap.could_fit(size)) return lua::raise_out_of_memory(thread);
    return lua::make_string(thread, text);
  });
}

weft_value weft_object(weft_runtime* runtime, weft_language language) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    if (TRY(self.is_lua(language))) return lua::new_table(thread);
    return self.in_javascript(thread, [&](js::node::Host&) { return js::Object::create(thread); });
  });
}

weft_value weft_array(weft_runtime* runtime, weft_language language) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    if (TRY(self.is_lua(language))) return new_list(thread);
    return self.in_javascript(thread, [&](js::node::Host&) { return js::Array::create(thread); });
  });
}

weft_value weft_keep(weft_runtime* runtime, weft_value value) { return copy_handle(runtime, value, &Handles::keep); }
weft_value weft_lend(weft_runtime* runtime, weft_value value) { return copy_handle(runtime, value, &Handles::lend); }

bool weft_release(weft_runtime* runtime, weft_value value) {
  Embedding* self = Embedding::usable(runtime);
  return self != nullptr && (self->handles.release(value) || !self->take(value).threw());
}

bool weft_to_integer(weft_runtime* runtime, weft_value value, int64_t* integer) {
  return read_plain(runtime, value, integer, "an integer", [&]() -> std::optional<int64_t> {
    if (value.type == WEFT_TYPE_INTEGER) return value.as.integer;
    if (int64_t whole = 0; value.type == WEFT_TYPE_NUMBER && float_to_integer(value.as.number, whole)) return whole;
    return std::nullopt;
  });
}

bool weft_to_number(weft_runtime* runtime, weft_value value, double* number) {
  return read_plain(runtime, value, number, "a number", [&]() -> std::optional<double> {
    if (value.type == WEFT_TYPE_INTEGER) return static_cast<double>(value.as.integer);
    return value.type == WEFT_TYPE_NUMBER ? std::optional(value.as.number) : std::nullopt;
  });
}

bool weft_to_boolean(weft_runtime* runtime, weft_value value, bool* boolean) {
  return read_plain(runtime, value, boolean, "a boolean",
                    [&] { return value.type == WEFT_TYPE_BOOLEAN ? std::optional(value.as.boolean) : std::nullopt; });
}

const char* weft_to_string(weft_runtime* runtime, weft_value value, size_t* size) {
  std::string_view text;
  read_plain(runtime, value, &text, "a string", [&]() -> std::optional<std::string_view> {
    std::optional<Value> found = Embedding::at(runtime)->handles.find(value);
    return found && found->is_string() ? std::optional(found->as_string()->view()) : std::nullopt;
  });
  if (size != nullptr) *size = text.size();
  return text.data();
}

weft_value weft_describe(weft_runtime* runtime, weft_value value) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    if (value.type == WEFT_TYPE_NULL) return lua::literal(thread, "null");
    return lua::to_display_string(thread, TRY(self.take(value)));
  });
}

weft_value weft_get(weft_runtime* runtime, weft_value object, const char* name) {
  return Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value holder = TRY(take_object(self, object));
    return read_member(thread, holder, TRY(lua::make_string(thread, TRY(self.take_name(name)))));
  });
}

bool weft_set(weft_runtime* runtime, weft_value object, const char* name, weft_value value) {
  return !weft_failed(Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value holder = TRY(take_object(self, object)), member = TRY(self.take(value));
    return write_member(thread, holder, TRY(lua::make_string(thread, TRY(self.take_name(name)))), member);
  }));
}

weft_value weft_get_at(weft_runtime* runtime, weft_value object, weft_value key) {
  return Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value holder = TRY(take_object(self, object));
    return read_member(thread, holder, TRY(self.take(key)));
  });
}

bool weft_set_at(weft_runtime* runtime, weft_value object, weft_value key, weft_value value) {
  return !weft_failed(Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value holder = TRY(take_object(self, object)), name = TRY(self.take(key));
    return write_member(thread, holder, name, TRY(self.take(value)));
  }));
}

int64_t weft_length(weft_runtime* runtime, weft_value value) {
  weft_value length = Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    Value held = TRY(self.take(value));
    if (held.is_string()) return Value::integer(static_cast<int64_t>(held.as_string()->length));
    bool may_have_one = held.is_object() || js::as<js::Array>(held);
    Value count = may_have_one ? TRY(Protocol::of(thread, held).length(lua::as_asker(thread), held)) : Value::nil();
    if (!count.is_integer() || count.as_integer() < 0) return refuse_type(self, value, "an array or a string");
    return count;
  });
  return weft_failed(length) ? -1 : length.as.integer;
}

weft_value weft_keys(weft_runtime* runtime, weft_value object) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    Value holder = TRY(take_object(self, object));
    const Protocol& owner = Protocol::of(thread, holder);
    Traversal traversal = TRY(owner.traverse(lua::as_asker(thread), holder, {}, {}));
    Object* keys = new_list(thread);
    for (int64_t count = 1;; count++) {
      Value key = TRY(owner.next_entry(lua::as_asker(thread), holder, traversal, Key::Counting::FromZero)).key;
      if (key.is_nil()) return keys;
      TRY(lua::set_element(thread, *keys, count, key));
    }
  });
}
