// Lua's tables, functions, userdata and threads, for other languages. What a table stores is its raw fields; reading
// and writing obey its metatable.
#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/lua/crossing/crossing.h"
#include "vm/lua/crossing/lists.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"
#include "vm/lua/semantics.h"

namespace weft::lua {
namespace {

// Outside a list, an index names the string of its digits if only that is in the table.
Value own_key(Thread& thread, Value self, Key key) {
  if (key.counting != Key::Counting::FromZero || !key.value.is_integer() || !self.is_object()) return key.value;
  Object& table = *self.as_object();
  if (is_list(thread, table)) return Value::integer(key.value.as_integer() + 1);
  if (!table.get(key.value).is_nil()) return key.value;
  Value digits = number_to_string(thread, key.value);
  return table.get(digits).is_nil() ? key.value : digits;
}

// A store must not change whether the asker sees the table as a list: a list stays a list when it gets a hole or a
// name, and a record stays a record when its keys happen to become 1 to n.
Value key_to_store(Thread& thread, Value self, Key key, Value value) {
  Value own = own_key(thread, self, key);
  if (!self.is_object() || self.as_object()->shape->has(Shape::kSettled)) return own;
  Object& table = *self.as_object();
  bool removes = value.is_nil() && !table.get(own).is_nil();
  if (is_list(thread, table)) {
    bool is_inside = own.is_integer() && own.as_integer() >= 1 && own.as_integer() <= table.border() + 1;
    if (value.is_nil() ? removes : !is_inside) settle(thread, table, true);
  } else if (key.counting == Key::Counting::FromZero || (removes && !table.get_integer(1).is_nil())) {
    settle(thread, table, false);
  }
  return own;
}

// A list's length counts its holes.
void cover(Value self, Value key, Value value) {
  if (!self.is_object() || !key.is_integer() || value.is_nil() || !self.as_object()->shape->has(Shape::kList)) return;
  SlotArray& elements = *self.as_object()->elements;
  if (key.payload() < elements.capacity)
    elements.border_hint = std::max(elements.border_hint, static_cast<uint32_t>(key.payload()));
}

constexpr std::pair<Operator, Metamethod> kHooks[] = {{Operator::Add, Metamethod::Add},
                                                      {Operator::Subtract, Metamethod::Subtract},
                                                      {Operator::Multiply, Metamethod::Multiply},
                                                      {Operator::Divide, Metamethod::Divide},
                                                      {Operator::Remainder, Metamethod::Modulo},
                                                      {Operator::Power, Metamethod::Power},
                                                      {Operator::Negate, Metamethod::Negate},
                                                      {Operator::And, Metamethod::And},
                                                      {Operator::Or, Metamethod::Or},
                                                      {Operator::Xor, Metamethod::Xor},
                                                      {Operator::ShiftLeft, Metamethod::ShiftLeft},
                                                      {Operator::ShiftRight, Metamethod::ShiftRight},
                                                      {Operator::Complement, Metamethod::Complement},
                                                      {Operator::Equal, Metamethod::Equal},
                                                      {Operator::Less, Metamethod::Less},
                                                      {Operator::LessEqual, Metamethod::LessEqual}};

bool has_metamethod(Thread& thread, Value self, Metamethod which) { return !metamethod(thread, self, which).is_nil(); }

}  // namespace

constinit const Answers kAnswers;

Result<Value> Answers::read(Asker asker, Value self, Key key) const {
  return run_script(asker, [&] { return get(asker.thread, self, own_key(asker.thread, self, key)); });
}

Result<void> Answers::write(Asker asker, Value self, Key key, Value value) const {
  return run_script(asker, [&]() -> Result<void> {
    Value own = key_to_store(asker.thread, self, key, value);
    TRY(set(asker.thread, self, own, value));
    cover(self, own, value);
    return {};
  });
}

Result<Value> Answers::length(Asker asker, Value self) const {
  if (has_metamethod(asker.thread, self, Metamethod::Length))
    return run_script(asker, [&] { return lua::length(asker.thread, self); });
  if (is_list(asker.thread, self)) return Value::integer(length_of_list(*self.as_object()));
  return may_become_list(self) ? Value::integer(0) : Value::nil();
}

Result<Traversal> Answers::traverse(Asker asker, Value self, Key after, Traversal) const {
  if (!self.is_object()) return Traversal{};
  if (after.value.is_nil()) check_list(asker.thread, self);
  std::optional<Object::Cursor> cursor = self.as_object()->cursor_after(own_key(asker.thread, self, after));
  if (!cursor) return asker.refuse(*this, "be traversed from a key that it lacks");
  return Traversal{.position = *cursor};
}

Result<KeyAndValue> Answers::next_entry(Asker, Value self, Traversal& traversal, Key::Counting counting) const {
  KeyAndValue entry;
  while (self.is_object() && self.as_object()->next(traversal.position, entry.key, entry.value)) {
    bool is_shifted = counting == Key::Counting::FromZero && self.as_object()->shape->has(Shape::kList) &&
                      entry.key.is_integer() && entry.key.as_integer() >= 0;
    if (!is_shifted) return entry;
    if (entry.key.as_integer() > 0) return KeyAndValue{Value::integer(entry.key.as_integer() - 1), entry.value};
  }
  return KeyAndValue{};
}

bool Answers::inherits(Thread& thread, Value self) const { return has_metamethod(thread, self, Metamethod::Index); }

Value Answers::read_stored(Thread& thread, Value self, Key key) const {
  return self.is_object() ? self.as_object()->get(own_key(thread, self, key)) : Value::nil();
}

Result<void> Answers::write_stored(Asker asker, Value self, Key key, Value value) const {
  Value own = key_to_store(asker.thread, self, key, value);
  if (!self.as_object()->set(*asker.thread.runtime, own, value))
    return asker.language.exceed(asker.thread, Limit::Memory);
  cover(self, own, value);
  return {};
}

bool Answers::is_list(Thread& thread, Value self) const {
  return self.is_object() && lua::is_list(thread, *self.as_object());
}

bool Answers::check_list(Thread& thread, Value self) const {
  return self.is_object() && lua::check_list(thread, *self.as_object());
}

bool Answers::may_become_list(Value self) {
  Value key, value;
  Object::Cursor cursor = 0;
  return self.is_object() && !self.as_object()->shape->has(Shape::kSettled) &&
         !self.as_object()->next(cursor, key, value);
}

// A list cannot end in holes, so it is not lengthened. For any other table the asker's "length" is a field.
bool Answers::truncate(Thread& thread, Value self, int64_t length) const {
  if (length < 0 || !is_list(thread, self)) return false;
  Object& list = *self.as_object();
  for (int64_t last = length_of_list(list); last > length; last = length_of_list(list))
    WEFT_CHECK(list.set_integer(*thread.runtime, last, Value::nil()));
  return true;
}

Result<std::optional<Value>> Answers::operate(Asker asker, Operator operation, Value left, Value right) const {
  Thread& thread = asker.thread;
  auto has = [&](Metamethod which) {
    return std::ranges::any_of(std::array{left, right}, [&](Value operand) {
      return (operand.is_object() || operand.is_userdata()) && has_metamethod(thread, operand, which);
    });
  };
  Metamethod hook = std::ranges::find(kHooks, operation, &std::pair<Operator, Metamethod>::first)->second;
  if (!has(hook) && operation != Operator::Equal && !(operation == Operator::LessEqual && has(Metamethod::Less)))
    return std::optional<Value>();
  return std::optional(TRY(run_script(asker, [&]() -> Result<Value> {
    switch (operation) {
      case Operator::Equal: return Value::boolean(TRY(equal(thread, left, right)));
      case Operator::Less: return Value::boolean(TRY(less(thread, left, right)));
      case Operator::LessEqual: return Value::boolean(TRY(less_equal(thread, left, right)));
      default: return arithmetic(thread, hook, left, right);
    }
  })));
}

Value Answers::call_handler(Thread& thread, Value self) const {
  Value handler = metamethod(thread, self, Metamethod::Call);
  return handler.is_function() ? handler : Value::nil();
}

std::string Answers::hint(Frame& caller, Slip slip) const {
  Name callee = name_of_callee(caller);
  if (slip == Slip::NoConstruction)
    return fmt::format(" (in Lua, write weft.new({}, ...))", callee ? callee.text : "Class");
  return callee.kind == "field" ? fmt::format(" (in Lua, call a method as ':{0}()', not '.{0}()')", callee.text) : "";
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
