#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"

namespace weft::lua {

void open_libraries(Thread& thread, bool ignore_environment, ExitObserver* exit_observer) {
  Realm& realm = Realm::of(thread);
  Object& globals = *realm.globals().as_object();
  auto install = [&](std::string_view name, Object* library) {
    set_field(thread, globals, name, library);
    set_field(thread, *realm.loaded, name, library);
  };

  set_field(thread, *realm.registry, "_CLIBS", new_table(thread));  // Modules expect it, though nothing is unloaded.
  if (ignore_environment) set_field(thread, *realm.registry, "LUA_NOENV", Value::boolean(true));

  install("_G", &globals);
  add_base(thread, globals);
  add_loading(thread, globals);
  add_collectgarbage(thread, globals);

  install("package", open_package(thread, *new_table(thread, 1), ignore_environment));
  install("coroutine", open_coroutine(thread));
  install("table", open_table(thread));
  install("io", open_io(thread));
  install("os", open_os(thread, exit_observer));
  install("string", open_string(thread));
  install("math", open_math(thread));
  install("utf8", open_utf8(thread));
  install("debug", open_debug(thread));
  if (thread.runtime->options.test_hooks) set_field(thread, globals, "hooks", open_test_hooks(thread));
}

}  // namespace weft::lua
