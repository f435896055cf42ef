#include "vm/embed/api/lua_grants.h"

#include <algorithm>
#include <cstdlib>

#include "vm/embed/api/embedding.h"
#include "vm/lua/library/support.h"

namespace weft::embed {
namespace {

struct Exception {
  std::string_view name;
  Grants needed = 0;
};

// Any other function needs the grant of its library.
constexpr Exception kExceptions[] = {
    {"debug.traceback"},
    {"file:close"},
    {"file:flush"},
    {"file:lines", kGrantFiles | kGrantProcesses},
    {"file:read", kGrantFiles | kGrantProcesses},
    {"file:write"},
    {"io.close"},
    {"io.flush"},
    {"io.output"},  // It checks for itself if it is given a name.
    {"io.popen", kGrantProcesses},
    {"io.type"},
    {"io.write"},
    {"os.clock"},
    {"os.date"},
    {"os.difftime"},
    {"os.execute", kGrantProcesses},
    {"os.getenv", kGrantEnvironment},
    {"os.remove", kGrantFiles},
    {"os.rename", kGrantFiles},
    {"os.time"},
    {"os.tmpname", kGrantFiles},
};

enum RefusalUpvalue : uint8_t { kName, kNeeded };

Returned refuse(Thread& thread, Arguments arguments) {
  return lua::raise_error(thread,
                          missing_grant(lua::upvalue(arguments, kName).get().as_string()->view(),
                                        static_cast<Grants>(lua::upvalue(arguments, kNeeded).get().as_integer())));
}

Returned exit_script(Thread& thread, Arguments arguments) {
  int64_t status = lua::is_true(arguments[0]) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (!arguments[0].is_boolean()) status = TRY(lua::optional_integer(thread, arguments, 0, EXIT_SUCCESS));
  Stopper& stopper = Embedding::current().stopper;
  stopper.request_exit(static_cast<int>(status));
  TRY(stopper.stop_if_requested(thread));
  return Returned::none();
}

constexpr Builtin kRefuse("", refuse), kExit("os.exit", exit_script);

Value new_refusal(Thread& thread, std::string_view name, Grants needed) {
  return lua::new_builtin(thread, kRefuse, {lua::literal(thread, name), Value::integer(needed)});
}

Object& table_in(Thread& thread, const Object& holder, std::string_view name) {
  return *lua::get_field(thread, holder, name).as_object();
}

void confine(Thread& thread, Object& library, Grants needed) {
  Value key, value;
  for (Object::Cursor cursor = 0; library.next(cursor, key, value);) {
    if (!value.is_function()) continue;
    std::string_view name = static_cast<const Builtin*>(value.as_function()->executable)->name;
    const Exception* exception = std::ranges::find(kExceptions, name, &Exception::name);
    Grants its_own = exception != std::end(kExceptions) ? exception->needed : needed;
    if (is_granted(its_own)) continue;
    // Libraries ask whether these exist, since many hosts remove them, and do without.
    Value replacement = its_own == kGrantDebug ? Value::nil() : new_refusal(thread, name, its_own);
    library.set_name(*thread.runtime, key.as_string(), replacement);
  }
}

}  // namespace

void confine_lua(Thread& thread) {
  lua::Realm& realm = lua::Realm::of(thread);
  Object &io = table_in(thread, *realm.loaded, "io"), &os = table_in(thread, *realm.loaded, "os");
  confine(thread, io, kGrantFiles);
  confine(thread, table_in(thread, table_in(thread, *realm.registry, "FILE*"), "__index"), kGrantFiles);
  confine(thread, os, kGrantSystem);
  confine(thread, table_in(thread, *realm.loaded, "debug"), kGrantDebug);
  lua::set_field(thread, os, "exit", lua::new_builtin(thread, kExit));
  if (is_granted(kGrantFiles)) return;

  Object *input = lua::new_table(thread), *metatable = lua::new_table(thread);
  lua::set_field(thread, *metatable, "__index", new_refusal(thread, "io.stdin", kGrantFiles));
  input->set_metatable(*thread.runtime, metatable);
  lua::set_field(thread, io, "stdin", input);
}

}  // namespace weft::embed
