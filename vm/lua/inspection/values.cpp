// How Lua's values look in the debugger and in a heap snapshot.
#include <fmt/core.h>

#include "vm/lua/inspection/inspector.h"
#include "vm/lua/numbers.h"
#include "vm/lua/semantics.h"
#include "vm/lua/state.h"
#include "vm/object/userdata.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::lua {
namespace {

constexpr LuaInspector kInspector;

std::optional<Inspector::CellLabel> declared_name(const Object* metatable) {
  Value key;
  Value value;
  for (Object::Cursor cursor = 0; metatable != nullptr && metatable->next(cursor, key, value);) {
    if (key.is_string() && key.as_string()->view() == "__name" && value.is_string())
      return {{.name = inspection::guess_text(value.as_string()->view())}};
  }
  return std::nullopt;
}

}  // namespace

const Inspector& Language::inspector() const { return kInspector; }

std::optional<Inspector::Outline> LuaInspector::outline(Thread& thread, Value value) const {
  if (!value.is_object()) return std::nullopt;
  std::string_view type = describe_type(thread, value);
  return Outline{.heading = std::string(type == "table" ? "" : type), .after_name = " = "};
}

std::string LuaInspector::describe(Thread& thread, Value value) const {
  NumberBuffer digits;
  if (value.is_number()) return std::string(format_number(value, digits));
  if (value.is_userdata()) return fmt::format("{}: {:#x}", describe_type(thread, value), value.payload());
  return Inspector::describe(thread, value);
}

void LuaInspector::list_children(Thread&, Value value, inspection::ChildList& list) const {
  if (value.is_userdata()) list.add_internal("(metatable)", value.as_userdata()->metatable);
  if (!value.is_object()) return;
  Object& table = *value.as_object();
  int64_t length = 0;
  while (!table.get_integer(length + 1).is_nil()) length++;
  list.add_elements(length, 1, [&](int64_t index) { return table.get_integer(index); });
  list.add_entries_of(table);
  list.add_internal("(metatable)", table.metatable());
}

Value LuaInspector::ancestor_of(Thread& thread, Value value) const {
  if (!value.is_object() && !value.is_userdata() && !value.is_string()) return Value::nil();
  return metamethod(thread, value, Metamethod::Index);
}

Value LuaInspector::globals(Thread& thread) const { return Realm::of(thread).globals(); }

std::optional<Inspector::CellLabel> LuaInspector::label(Thread&, gc::Cell& cell) const {
  if (is_kind(cell, CellKind::Userdata)) return declared_name(static_cast<Userdata&>(cell).metatable);
  if (!is_kind(cell, CellKind::Object)) return std::nullopt;
  const auto& object = static_cast<Object&>(cell);
  return object.shape->object_class == nullptr ? declared_name(object.metatable()) : std::nullopt;
}

bool LuaInspector::is_telling_name(std::string_view name) const {
  return !name.starts_with("__") && name != "self" && name != traits.environment_name;
}

}  // namespace weft::lua
