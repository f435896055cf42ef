// Toy's built-ins.
#include <fmt/core.h>

#include <algorithm>

#include "tests/toy/toy.h"
#include "vm/lua/library.h"
#include "vm/lua/load.h"
#include "vm/lua/state.h"
#include "vm/stack/builtin.h"
#include "vm/stack/call.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::toy {
namespace {

Result<void> expect_integers(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer() && arguments[1].is_integer()) return {};
  return raise_error(thread, "two integers are expected");
}

// These two wrap around.
Returned add(Thread& thread, Arguments arguments) {
  TRY(expect_integers(thread, arguments));
  return Value(Tag::Integer, arguments[0].payload() + arguments[1].payload());
}

Returned subtract(Thread& thread, Arguments arguments) {
  TRY(expect_integers(thread, arguments));
  return Value(Tag::Integer, arguments[0].payload() - arguments[1].payload());
}

Returned is_less(Thread& thread, Arguments arguments) {
  TRY(expect_integers(thread, arguments));
  return arguments[0].as_integer() < arguments[1].as_integer() ? Value::boolean(true) : Value::nil();
}

Returned print(Thread& thread, Arguments arguments) {
  std::string line;
  for (Value value : arguments.from(0))
    line += (line.empty() ? "" : " ") + inspection::to_text(thread, value, thread.language());
  fmt::print("{}\n", line);
  return Returned::none();
}

// Which tier its caller is running in.
Returned tier(Thread& thread, Arguments) {
  StackWalker walker(thread);
  walker.advance();
  return Value(thread.runtime->string(name_of(walker.frame().kind())));
}

// Runs a chunk of Lua, and gives what it returns. Lua joins the runtime when it is first needed.
Returned run_lua(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_string()) return raise_error(thread, "a text is expected");
  if (!thread.runtime->has(lua::kLanguage)) {
    lua::State::install(*thread.runtime);
    lua::open_libraries(thread, true);
  }
  lua::Loaded chunk = lua::load_chunk(thread, std::string(arguments[0].as_string()->view()), "=(lua)");
  if (chunk.function == nullptr) return raise_error(thread, chunk.error);
  return call(thread, chunk.function, {});
}

constexpr Builtin kBuiltins[] = {{"+", add},       {"-", subtract}, {"<", is_less},
                                 {"print", print}, {"tier", tier},  {"lua", run_lua}};

}  // namespace

void add_builtins(Runtime& runtime, Object& globals) {
  for (const Builtin& builtin : kBuiltins)
    globals.set_name(runtime, runtime.string(builtin.name), Function::create(runtime, &builtin, 0));
}

bool is_builtin(const Executable& executable) {
  return std::ranges::any_of(kBuiltins, [&](const Builtin& builtin) { return &builtin == &executable; });
}

}  // namespace weft::toy
