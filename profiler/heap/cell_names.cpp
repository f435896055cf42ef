#include "profiler/heap/cell_names.h"

#include <fmt/core.h>

#include "profiler/functions.h"
#include "vm/bytecode/code.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::profiler {
namespace {

using Type = HeapGraph::NodeType;

CellKind kind_of(const gc::Cell& cell) { return static_cast<CellKind>(cell.kind); }

Inspector::CellLabel label_of(Thread& thread, gc::Cell& cell) {
  for (const LanguageState* state = thread.runtime->first_language(); state != nullptr; state = state->next.get()) {
    if (std::optional<Inspector::CellLabel> label = state->language.inspector().label(thread, cell)) return *label;
  }
  return {};
}

std::string text_of(Thread& thread, gc::Cell& string) {
  if (kind_of(string) != CellKind::String) return label_of(thread, string).name;
  return inspection::guess_text(static_cast<String&>(string).view());
}

std::string closure_name(const Executable& executable) {
  const Code* code = executable.is_script() ? static_cast<const Code*>(&executable) : nullptr;
  if (code == nullptr || code->description.name != Capture::kKeeperName) return function_name(executable);
  return fmt::format("(variables in {})", code->description.source->display_name);
}

CellDescription describe_object(Thread& thread, Object& object) {
  Inspector::CellLabel label = label_of(thread, object);
  return {Type::Object, label.named_after != nullptr ? function_name(*label.named_after) : label.name,
          label.outside_bytes, label.holds_weakly};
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
  return prototype != nullptr ? prototype : table.metatable();
}

std::string describe_key(Thread& thread, Value key) {
  if (key.is_string() || key.is_symbol()) return text_of(thread, *key.as_cell());
  if (key.is_integer()) return fmt::format("[{}]", key.as_integer());
  if (key.is_float()) return fmt::format("[{}]", key.as_float());
  return key.is_boolean() ? fmt::format("[{}]", key.tag() == Tag::True) : "[object key]";
}

CellDescription describe_cell(Thread& thread, gc::Cell& cell) {
  if (const Function* function = as_any_function(cell)) return {Type::Closure, closure_name(*function->executable)};
  if (Object* object = as_any_object(cell)) return describe_object(thread, *object);
  switch (kind_of(cell)) {
    case CellKind::String:
    case CellKind::WideString: return {Type::String, text_of(thread, cell)};
    case CellKind::Rope: return {Type::Rope, "(concatenated string)"};
    case CellKind::Symbol: return {Type::Symbol, text_of(thread, cell)};
    case CellKind::BigInt: return {Type::BigInt, "bigint"};
    case CellKind::SlotArray:
    case CellKind::ValueArray:
    case CellKind::OrderedEntries: return {Type::Array, ""};
    case CellKind::Code: return {Type::Code, function_name(*static_cast<CodeCell&>(cell).code)};
    case CellKind::Thread: return {Type::Object, "coroutine", static_cast<Thread&>(cell).fiber.held_bytes()};
    case CellKind::Userdata: {
      std::string name = label_of(thread, cell).name;
      return {Type::Native, name.empty() ? "userdata" : name};
    }
    default: return {Type::Hidden, fmt::format("system / {}", thread.runtime->heap.kind_of(cell).name)};
  }
}

}  // namespace weft::profiler
