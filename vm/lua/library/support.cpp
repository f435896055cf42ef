#include "vm/lua/library/support.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "vm/lua/numbers.h"
#include "vm/object/access_plan.h"

namespace weft::lua {

Thrown raise_argument_type_error(Thread& thread, Arguments arguments, size_t index, std::string_view expected) {
  std::string_view actual = "no value";
  if (index < arguments.size())
    actual = arguments[index].is_pointer() ? "light userdata" : describe_type(thread, arguments[index]);
  return raise_argument_error(thread, index, fmt::format("{} expected, got {}", expected, actual));
}

Result<int64_t> coerce_integer(Thread& thread, Arguments arguments, size_t index) {
  if (std::optional<int64_t> integer = to_integer(arguments[index])) return *integer;
  if (to_number(arguments[index])) return raise_argument_error(thread, index, "number has no integer representation");
  return raise_argument_type_error(thread, arguments, index, "number");
}

Result<double> coerce_float(Thread& thread, Arguments arguments, size_t index) {
  if (std::optional<Value> number = to_number(arguments[index])) return number->to_float();
  return raise_argument_type_error(thread, arguments, index, "number");
}

Result<String*> coerce_string(Thread& thread, Arguments arguments, size_t index) {
  if (!arguments[index].is_number()) return raise_argument_type_error(thread, arguments, index, "string");
  Value& argument = arguments.from(index).front();
  argument = number_to_string(thread, argument);
  return argument.as_string();
}

Result<size_t> check_option(Thread& thread, Arguments arguments, size_t index, std::span<const std::string_view> names,
                            std::string_view fallback) {
  bool is_omitted = !fallback.empty() && arguments[index].is_nil();
  std::string_view name = is_omitted ? fallback : TRY(check_text(thread, arguments, index));
  auto found = std::ranges::find(names, name);
  if (found == names.end()) return raise_argument_error(thread, index, fmt::format("invalid option '{}'", name));
  return static_cast<size_t>(found - names.begin());
}

Result<void> reserve_stack(Thread& thread, size_t count, std::string_view what) {
  if (can_push(thread, count)) return {};
  return raise_error(thread, fmt::format("stack overflow ({})", what));
}

Value number_to_string(Thread& thread, Value number) {
  NumberBuffer buffer;
  return literal(thread, format_number(number, buffer));
}

Value get_field(Thread& thread, const Object& table, std::string_view name) { return table.get(literal(thread, name)); }

void set_field(Thread& thread, Object& table, std::string_view name, Value value) {
  String* key = thread.runtime->string(name);
  if (key->is_interned()) return void(table.set_name(*thread.runtime, key, value));
  WEFT_CHECK(table.set(*thread.runtime, key, value));
}

Result<void> set_element(Thread& thread, Object& table, int64_t index, Value value) {
  if (table.set_integer(*thread.runtime, index, value)) return {};
  return raise_out_of_memory(thread);
}

Function* new_builtin(Thread& thread, const Builtin& builtin, std::initializer_list<Value> upvalues) {
  Function* function = Function::create(*thread.runtime, &builtin, upvalues.size());
  Box** capture = function->captures();
  for (Value value : upvalues) *capture++ = Box::create(*thread.runtime, value);
  return function;
}

void register_builtins(Thread& thread, Object& table, std::span<const Builtin> builtins,
                       std::initializer_list<Value> upvalues) {
  for (const Builtin& builtin : builtins) register_function(thread, table, *new_builtin(thread, builtin, upvalues));
}

void register_function(Thread& thread, Object& table, Function& function) {
  const auto& builtin = *static_cast<const Builtin*>(function.executable);
  std::string_view name = builtin.name;
  size_t start = name.size();
  while (start > 0 && name[start - 1] != '.' && name[start - 1] != ':') start--;
  set_field(thread, table, name.substr(start), &function);
  if (function.capture_count() != 0 && !builtin.shows_captures) State::of(thread).note_specimen(function);
}

Object* new_library(Thread& thread, std::span<const Builtin> builtins, uint32_t other_names) {
  Object* table = new_table(thread, std::min<uint32_t>(builtins.size() + other_names, Shape::kMaxInlineSlots));
  // Compiled code may then take its functions for constants. And it grows in place, with no shape for each name.
  watch_object(*thread.runtime, *table);
  register_builtins(thread, *table, builtins);
  return table;
}

Thrown raise_from(Thread& thread, Value error, size_t level) {
  if (error.is_string()) error = TRY(make_string(thread, where(thread, level).append(error.as_string()->view())));
  return thread.raise(error);
}

Returned process_outcome(Thread& thread, Arguments arguments, int status) {
  if (status == -1) return system_failure(thread, arguments);
  if (WIFSIGNALED(status))
    return arguments.results(Value::nil(), literal(thread, "signal"), Value::integer(WTERMSIG(status)));
  int code = WEXITSTATUS(status);
  return arguments.results(code == 0 ? Value::boolean(true) : Value::nil(), literal(thread, "exit"),
                           Value::integer(code));
}

Returned system_failure(Thread& thread, Arguments arguments, std::string_view subject) {
  int code = errno;
  std::string message = code != 0 ? std::strerror(code) : "(no extra info)";
  if (subject.data() != nullptr) message = fmt::format("{}: {}", subject, message);
  return arguments.results(Value::nil(), TRY(make_string(thread, message)), Value::integer(code));
}

}  // namespace weft::lua
