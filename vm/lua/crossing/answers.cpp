// Lua's tables, functions, userdata and threads, for other languages. What a table stores is its raw fields; reading
// and writing obey its metatable.
#include "vm/bytecode/code.h"
#include "vm/lua/crossing/crossing.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"
#include "vm/lua/semantics.h"
#include "vm/stack/scanned_call.h"

namespace weft::lua {
namespace {

template <class Body>
auto run_script(Asker asker, Body body) {
  return scanned(asker.thread, [&] { return asker.relay(kAnswers, body); });
}

// An index that counts from 0 names the string of its digits if only that is in the table.
Value own_key(Thread& thread, Value self, Key key) {
  if (key.counting != Key::Counting::FromZero || !key.value.is_integer()) return key.value;
  Value position(Tag::Integer, key.value.payload() + 1);
  if (!self.is_object() || !self.as_object()->get(position).is_nil()) return position;
  Value digits = number_to_string(thread, key.value);
  return self.as_object()->get(digits).is_nil() ? position : digits;
}

bool has_metamethod(Thread& thread, Value self, Metamethod which) { return !metamethod(thread, self, which).is_nil(); }

bool is_sequence(Object& table) {
  int64_t length = table.border(), count = 0;
  Value key, value;
  for (Object::Cursor cursor = 0; table.next(cursor, key, value); count++)
    if (!key.is_integer() || key.as_integer() < 1 || key.as_integer() > length) return false;
  return count == length;
}

}  // namespace

constinit const Answers kAnswers;

Result<Value> Answers::read(Asker asker, Value self, Key key) const {
  return run_script(asker, [&] { return get(asker.thread, self, own_key(asker.thread, self, key)); });
}

Result<void> Answers::write(Asker asker, Value self, Key key, Value value) const {
  return run_script(asker, [&] { return set(asker.thread, self, own_key(asker.thread, self, key), value); });
}

Result<Value> Answers::length(Asker asker, Value self) const {
  if (has_metamethod(asker.thread, self, Metamethod::Length))
    return run_script(asker, [&] { return lua::length(asker.thread, self); });
  return self.is_object() ? Value::integer(self.as_object()->border()) : Value::nil();
}

Result<Traversal> Answers::traverse(Asker asker, Value self, Key after, Traversal) const {
  if (!self.is_object()) return Traversal{};
  std::optional<Object::Cursor> cursor = self.as_object()->cursor_after(own_key(asker.thread, self, after));
  if (!cursor) return asker.refuse(*this, "be traversed from a key that it lacks");
  return Traversal{.position = *cursor};
}

Result<KeyAndValue> Answers::next_entry(Asker, Value self, Traversal& traversal, Key::Counting counting) const {
  KeyAndValue entry;
  if (!self.is_object() || !self.as_object()->next(traversal.position, entry.key, entry.value)) return KeyAndValue{};
  if (counting == Key::Counting::FromZero && entry.key.is_integer())
    entry.key = {Tag::Integer, entry.key.payload() - 1};
  return entry;
}

bool Answers::inherits(Thread& thread, Value self) const { return has_metamethod(thread, self, Metamethod::Index); }

Value Answers::read_stored(Thread& thread, Value self, Key key) const {
  return self.is_object() ? self.as_object()->get(own_key(thread, self, key)) : Value::nil();
}

Result<void> Answers::write_stored(Asker asker, Value self, Key key, Value value) const {
  if (self.as_object()->set(*asker.thread.runtime, own_key(asker.thread, self, key), value)) return {};
  return asker.language.exceed(asker.thread, Limit::Memory);
}

bool Answers::has_elements(Value self) const { return self.is_object() && !self.as_object()->get_integer(1).is_nil(); }

bool Answers::has_only_elements(Value self) const { return has_elements(self) && is_sequence(*self.as_object()); }

// Only a sequence is shortened. For any other table the asker's "length" is a field.
bool Answers::truncate(Thread& thread, Value self, int64_t length) const {
  if (!self.is_object()) return false;
  Object& table = *self.as_object();
  int64_t border = table.border();
  if (length < 0 || length > border || !get_field(thread, table, "length").is_nil()) return false;
  if ((border == 0 || length < border) && !is_sequence(table)) return false;
  for (; border > length; border--) WEFT_CHECK(table.set_integer(*thread.runtime, border, Value::nil()));
  return true;
}

bool Answers::has_own_text(Thread& thread, Value self) const {
  return !self.is_object() || has_metamethod(thread, self, Metamethod::ToString);
}

Result<Value> Answers::to_text(Asker asker, Value self) const {
  return run_script(asker, [&] { return to_display_string(asker.thread, self); });
}

bool Answers::has_receiver_parameter(const Code& code) const {
  return code.description.parameter_count > 0 && code.description.locals[0].name == "self";
}

bool Answers::is_calling_method(Thread& thread) const {
  return name_of_callee(StackWalker(thread).frame()).kind == "method";
}

}  // namespace weft::lua
