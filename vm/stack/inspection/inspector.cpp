#include "vm/stack/inspection/inspector.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/stack/builtin.h"
#include "vm/stack/call.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"

namespace weft {
namespace {

constexpr Inspector kDefaultInspector;

std::string describe_function(const Executable& executable) {
  if (!executable.is_script()) return fmt::format("built-in {}", static_cast<const Builtin&>(executable).name);
  const CodeDescription& description = static_cast<const Code&>(executable).description;
  std::string_view file = description.source->display_name;
  return fmt::format("function {}{}({}:{})", description.name, description.name.empty() ? "" : " ",
                     file.substr(file.rfind('/') + 1), description.first_line);
}

}  // namespace

const Inspector& Language::inspector() const { return kDefaultInspector; }

const Language& language_of(const Thread& thread, const Frame& frame) {
  if (const Code* code = frame.code()) return *code->description.language;
  return thread.runtime->language_of(frame.function().value());
}

std::vector<Inspector::Awaiter> awaiters_of(Thread& thread, size_t limit) {
  std::vector<Inspector::Awaiter> all;
  for (const LanguageState* state = thread.first_language; state != nullptr; state = state->next.get())
    std::ranges::copy(state->language.inspector().awaiters(thread, limit - all.size()), std::back_inserter(all));
  return all;
}

bool has_handler(const Code& code, uint32_t instruction, Handler::Purpose purpose) {
  return std::ranges::any_of(code.description.handlers, [&](const Handler& handler) {
    return handler.purpose == purpose && handler.begin <= instruction && instruction < handler.end;
  });
}

std::string Inspector::type_name(Thread&, Value value) const {
  switch (value.tag()) {
    case Tag::Nil: return "nil";
    case Tag::False:
    case Tag::True: return "boolean";
    case Tag::Integer:
    case Tag::Float: return "number";
    case Tag::Undefined: return "undefined";
    case Tag::Null: return "null";
    case Tag::String: return "string";
    case Tag::Object: return "table";
    case Tag::Function: return "function";
    case Tag::Pointer:
    case Tag::Userdata: return "userdata";
    case Tag::Thread: return "thread";
    case Tag::Instance: return "object";
    case Tag::Symbol: return "symbol";
    case Tag::BigInt: return "bigint";
    case Tag::Accessor: return "accessor";
    default: return "no value";
  }
}

std::optional<Inspector::Outline> Inspector::outline(Thread&, Value value) const {
  return value.is_object() ? std::optional(Outline{}) : std::nullopt;
}

std::string Inspector::describe(Thread& thread, Value value) const {
  if (value.is_function() || value.is_callable_instance()) return describe_function(*Function::of(value)->executable);
  if (value.is_boolean()) return value.tag() == Tag::True ? "true" : "false";
  if (value.is_integer()) return fmt::format("{}", value.as_integer());
  if (value.is_float()) return fmt::format("{}", value.as_float());
  if (value.is_cell() || value.is_pointer()) return fmt::format("{}: {:#x}", type_name(thread, value), value.payload());
  return type_name(thread, value);
}

std::string Inspector::quote(Thread&, String& string, size_t max_characters) const {
  return inspection::quote_utf8(string.view(), string.length, max_characters,
                                [](uint32_t code) { return fmt::format("\\u{{{:x}}}", code); });
}

void Inspector::list_children(Thread&, Value value, inspection::ChildList& list) const {
  if (value.is_object()) list.add_entries_of(*value.as_object());
}

bool Inspector::assign_child(Thread& thread, Value object, Value key, Value value) const {
  return object.is_object() && object.as_object()->set(*thread.runtime, key, value);
}

Inspector::Compiled Inspector::compile(Thread&, const std::string&, std::vector<std::string>) const {
  return {.error = "the debugger cannot evaluate expressions of this language"};
}

Result<std::vector<Value>> Inspector::call(Thread& thread, Code& compiled, std::span<Box* const> captures,
                                           std::span<const Value> varargs) const {
  Function* function = Function::create(*thread.runtime, &compiled, captures.size());
  std::ranges::copy(captures, function->captures());
  std::span<Value> results = TRY(call_for_all(thread, function, varargs));
  return std::vector(results.begin(), results.end());
}

// The top level of a file may have no range of its own.
bool Inspector::may_have_line(const Code& code, int line) const {
  const CodeDescription& description = code.description;
  return description.first_line == 0 || (description.first_line <= line && line <= description.last_line);
}

bool Inspector::write_register(Frame& frame, uint32_t reg, Value value) const {
  frame.write(reg, value);
  return true;
}

bool Inspector::write_result(Frame& frame, uint32_t, uint32_t reg, Value value) const {
  return write_register(frame, reg, value);
}

Thrown Inspector::raise_error(Thread& thread, std::string_view message) const {
  return thread.raise(thread.runtime->string(message));
}

Inspector::Fate Inspector::fate_in_script(Frame& frame, uint32_t instruction) const {
  return has_handler(*frame.code(), instruction, Handler::kCatches) ? Fate::Caught : Fate::Unknown;
}

}  // namespace weft
