// The debug library's access to upvalues, metatables and user values, and its prompt.
#include "vm/lua/library/debug.h"

#include <cstdio>

#include "vm/bytecode/code.h"
#include "vm/lua/library.h"
#include "vm/lua/load.h"
#include "vm/lua/surroundings.h"
#include "vm/object/userdata.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

// A function, and then a number.
Result<UpvalueReference> check_upvalue(Thread& thread, Arguments arguments, size_t first) {
  auto number = static_cast<uint64_t>(TRY(check_integer(thread, arguments, first + 1)));
  return UpvalueReference{TRY(check_function(thread, arguments, first)), number - 1};
}

Returned getupvalue(Thread& thread, Arguments arguments) {
  UpvalueReference upvalue = TRY(check_upvalue(thread, arguments, 0));
  if (!upvalue.exists()) return Returned::none();
  return arguments.results(TRY(make_string(thread, upvalue.name())), upvalue.box()->get());
}

Returned setupvalue(Thread& thread, Arguments arguments) {
  Value value = TRY(check_any(thread, arguments, 2));
  UpvalueReference upvalue = TRY(check_upvalue(thread, arguments, 0));
  if (!upvalue.exists()) return Returned::none();
  upvalue.box()->set(*thread.runtime, value);
  return make_string(thread, upvalue.name());
}

Returned upvalueid(Thread& thread, Arguments arguments) {
  UpvalueReference upvalue = TRY(check_upvalue(thread, arguments, 0));
  return upvalue.exists() ? Value::pointer(upvalue.box()) : Value::nil();
}

Result<UpvalueReference> check_joinable(Thread& thread, Arguments arguments, size_t first) {
  UpvalueReference upvalue = TRY(check_upvalue(thread, arguments, first));
  if (!upvalue.exists()) return raise_argument_error(thread, first + 1, "invalid upvalue index");
  if (!upvalue.function->executable->is_script()) return raise_argument_error(thread, first, "Lua function expected");
  return upvalue;
}

Returned upvaluejoin(Thread& thread, Arguments arguments) {
  UpvalueReference target = TRY(check_joinable(thread, arguments, 0));
  UpvalueReference source = TRY(check_joinable(thread, arguments, 2));
  target.function->replace_capture(*thread.runtime, target.index, source.box());
  return Returned::none();
}

Returned getregistry(Thread& thread, Arguments) { return Value(Realm::of(thread).registry); }

Returned getmetatable(Thread& thread, Arguments arguments) {
  Object* metatable = thread.runtime->metatable_of(TRY(check_any(thread, arguments, 0)));
  return metatable ? Value(metatable) : Value::nil();
}

Returned setmetatable(Thread& thread, Arguments arguments) {
  Value metatable = arguments[1];
  if (arguments.size() < 2 || !(metatable.is_nil() || metatable.is_object())) {
    return raise_argument_type_error(thread, arguments, 1, "nil or table");
  }
  thread.runtime->set_metatable_of(arguments[0], metatable.is_nil() ? nullptr : metatable.as_object());
  return arguments[0];
}

Returned getuservalue(Thread& thread, Arguments arguments) {
  const Slot* slot = find_user_value(arguments[0], TRY(optional_integer(thread, arguments, 1, 1)));
  return slot ? arguments.results(slot->get(), Value::boolean(true)) : Returned(Value::nil());
}

Returned setuservalue(Thread& thread, Arguments arguments) {
  Slot* slot = find_user_value(arguments[0], TRY(optional_integer(thread, arguments, 2, 1)));
  if (!arguments[0].is_userdata()) return raise_argument_type_error(thread, arguments, 0, "userdata");
  Value value = TRY(check_any(thread, arguments, 1));
  if (!slot) return Value::nil();
  slot->set(thread.runtime->heap, *arguments[0].as_cell(), value);
  return arguments[0];
}

// Deprecated since Lua 5.4.3: it reports the limit, and changes nothing.
Returned setcstacklimit(Thread& thread, Arguments arguments) {
  TRY(check_integer(thread, arguments, 0));
  return Value::integer(Thread::kMaxNativeDepth);
}

std::optional<std::string> read_command() {
  write_text(stderr, "lua_debug> ");
  std::FILE* input = standard_input();
  std::string line;
  for (int byte = std::getc(input); byte != '\n'; byte = std::getc(input)) {
    if (byte == EOF) return line.empty() ? std::nullopt : std::optional(line);
    line += static_cast<char>(byte);
  }
  return line;
}

// Returns its error, if it has one.
std::optional<Value> run_command(Thread& thread, std::string command) {
  Loaded loaded = load_chunk(thread, std::move(command), "=(debug command)");
  Catcher catcher(thread);
  Result<Value> result = loaded.function ? call(thread, loaded.function, {}) : raise_message(thread, loaded.error);
  return result.threw() ? std::optional(catcher.recover()) : std::nullopt;
}

Returned prompt(Thread& thread, Arguments) {
  for (auto command = read_command(); command && *command != "cont"; command = read_command()) {
    if (std::optional<Value> error = run_command(thread, std::move(*command))) {
      write_text(stderr, std::string(TRY(to_display_string(thread, *error)).as_string()->data()) + '\n');
    }
  }
  return Returned::none();
}

constexpr Builtin kBuiltins[] = {
    {"debug.debug", prompt},
    {"debug.getmetatable", getmetatable},
    {"debug.getregistry", getregistry},
    {"debug.getupvalue", getupvalue},
    {"debug.getuservalue", getuservalue},
    {"debug.setcstacklimit", setcstacklimit},
    {"debug.setmetatable", setmetatable},
    {"debug.setupvalue", setupvalue},
    {"debug.setuservalue", setuservalue},
    {"debug.upvalueid", upvalueid},
    {"debug.upvaluejoin", upvaluejoin},
};

}  // namespace

std::string_view UpvalueReference::name() const {
  const Code* code = script_of(*function);
  if (code == nullptr) return "";
  return code->description.hides_debug_info ? "(no name)" : std::string_view(code->description.captures[index].name);
}

Slot* find_user_value(Value value, int64_t number) {
  bool exists = value.is_userdata() && number >= 1 && number <= value.as_userdata()->value_count;
  return exists ? &value.as_userdata()->values()[number - 1] : nullptr;
}

Object* open_debug(Thread& thread) {
  Object* library = new_library(thread, kBuiltins, debug_frame_builtins().size() + debug_hook_builtins().size());
  register_builtins(thread, *library, debug_frame_builtins());
  register_builtins(thread, *library, debug_hook_builtins());
  return library;
}

}  // namespace weft::lua
