#include "profiler/heap/cell_names.h"

#include <fmt/core.h>

#include "profiler/functions.h"
#include "vm/bytecode/code.h"
#include "vm/js/runtime/realm.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/object/userdata.h"

namespace weft::profiler {
namespace {

using Type = HeapGraph::NodeType;

constexpr size_t kShownLength = 200;

CellKind kind_of(const gc::Cell& cell) { return static_cast<CellKind>(cell.kind); }

std::string text_of(const String* string) {
  while (js::is_rope(string)) string = static_cast<const js::Rope*>(string)->left;
  if (kind_of(*string) == CellKind::Symbol) {
    const String* description = static_cast<const Symbol*>(string)->description;
    return description != nullptr ? text_of(description) : "";
  }
  js::StringView units = js::StringView(*string).slice(0, std::min<size_t>(string->length, kShownLength));
  // The same bytes are UTF-8 to Lua and Latin-1 to JavaScript, and few texts are both.
  bool is_utf8 = !units.is_wide();
  for (std::string_view rest = is_utf8 ? units.narrow() : ""; is_utf8 && !rest.empty();)
    is_utf8 = take_utf8(rest) != kBadSequence;
  return is_utf8 ? std::string(units.narrow()) : js::to_utf8(units);
}

std::string declared_name(const Object* metatable) {
  Value key;
  Value value;
  for (Object::Cursor cursor = 0; metatable != nullptr && metatable->next(cursor, key, value);) {
    if (key.is_string() && key.as_string()->view() == "__name" && value.is_string()) return text_of(value.as_string());
  }
  return {};
}

std::string constructor_name(Thread& thread, const js::Object& object) {
  for (const js::Object* link = object.prototype(); link != nullptr; link = link->prototype()) {
    Value constructor = link->find_own(js::names(thread).constructor).value;
    if (constructor.is_callable_instance()) return function_name(*Function::of(constructor)->executable);
  }
  return object.object_class().name;
}

CellDescription describe_object(Thread& thread, Object& object) {
  if (object.shape->object_class == nullptr) return {Type::Object, declared_name(object.metatable)};
  const js::ArrayBuffer* buffer = js::ArrayBuffer::from(object.value());
  return {Type::Object, constructor_name(thread, static_cast<js::Object&>(object)),
          buffer != nullptr ? buffer->byte_length : 0};
}

}  // namespace

Object* as_any_object(gc::Cell& cell) {
  CellKind kind = kind_of(cell);
  bool is_object = kind == CellKind::Object || kind == CellKind::Array || kind == CellKind::CallableInstance ||
                   kind == CellKind::SpecialObject;
  return is_object ? static_cast<Object*>(&cell) : nullptr;
}

Function* as_any_function(gc::Cell& cell) {
  if (kind_of(cell) == CellKind::CallableInstance) return Function::of(static_cast<Object&>(cell).value());
  return kind_of(cell) == CellKind::Function ? static_cast<Function*>(&cell) : nullptr;
}

Object* class_of_table(const Object& table) {
  Object* prototype = table.shape->behavior != nullptr ? table.shape->behavior->prototype() : nullptr;
  return prototype != nullptr ? prototype : table.metatable;
}

std::string describe_key(Value key) {
  if (key.is_string() || key.is_symbol()) return text_of(key.as_string());
  if (key.is_integer()) return fmt::format("[{}]", key.as_integer());
  if (key.is_float()) return fmt::format("[{}]", key.as_float());
  return key.is_boolean() ? fmt::format("[{}]", key.tag() == Tag::True) : "[object key]";
}

CellDescription describe_cell(Thread& thread, gc::Cell& cell) {
  if (const Function* function = as_any_function(cell)) return {Type::Closure, function_name(*function->executable)};
  if (Object* object = as_any_object(cell)) return describe_object(thread, *object);
  switch (kind_of(cell)) {
    case CellKind::String:
    case CellKind::WideString: return {Type::String, text_of(static_cast<String*>(&cell))};
    case CellKind::Rope: return {Type::Rope, "(concatenated string)"};
    case CellKind::Symbol: return {Type::Symbol, text_of(static_cast<String*>(&cell))};
    case CellKind::BigInt: return {Type::BigInt, "bigint"};
    case CellKind::SlotArray: return {Type::Array, ""};
    case CellKind::Code: return {Type::Code, function_name(*static_cast<CodeCell&>(cell).code)};
    case CellKind::Thread: return {Type::Object, "coroutine", static_cast<Thread&>(cell).fiber.reserved};
    case CellKind::Userdata: {
      std::string name = declared_name(static_cast<Userdata&>(cell).metatable);
      return {Type::Native, name.empty() ? "userdata" : name};
    }
    default: return {Type::Hidden, fmt::format("system / {}", thread.runtime->heap.kind_of(cell).name)};
  }
}

}  // namespace weft::profiler
