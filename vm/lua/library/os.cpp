// The os library, but for dates and times (os_time.cpp).
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>

#include "vm/lua/library/c_modules.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/surroundings.h"
#include "vm/support/written_files.h"

namespace weft::lua {
namespace {

Value text_or_nil(Thread& thread, const char* text) { return text ? literal(thread, text) : Value::nil(); }

Returned os_execute(Thread& thread, Arguments arguments) {
  const char* command = TRY(optional_text(thread, arguments, 0, {})).data();
  int status = run_shell_command(command);
  return command ? process_outcome(thread, arguments, status) : Value::boolean(status != 0);
}

// Its upvalue holds the ExitObserver, which may be null.
Returned os_exit(Thread& thread, Arguments arguments) {
  int64_t status = is_true(arguments[0]) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (!arguments[0].is_boolean()) status = TRY(optional_integer(thread, arguments, 0, EXIT_SUCCESS));
  auto* observer = upvalue_data<ExitObserver*>(arguments, 0);
  if (is_true(arguments[1])) thread.runtime->finalize_all(thread);
  api::end_process(observer ? observer->before_exit(thread, static_cast<int>(status)) : static_cast<int>(status));
}

Returned os_getenv(Thread& thread, Arguments arguments) {
  std::optional<std::string> text = environment_variable(TRY(check_text(thread, arguments, 0)).data());
  return text ? literal(thread, *text) : Value::nil();
}

Returned os_remove(Thread& thread, Arguments arguments) {
  const char* name = TRY(check_text(thread, arguments, 0)).data();
  return std::remove(name) == 0 ? Value::boolean(true) : system_failure(thread, arguments, name);
}

Returned os_rename(Thread& thread, Arguments arguments) {
  const char* from = TRY(check_text(thread, arguments, 0)).data();
  const char* to = TRY(check_text(thread, arguments, 1)).data();
  if (std::rename(from, to) != 0) return system_failure(thread, arguments);
  written_files::note_renamed(from, to);
  return Value::boolean(true);
}

Returned os_setlocale(Thread& thread, Arguments arguments) {
  constexpr std::string_view kNames[] = {"all", "collate", "ctype", "monetary", "numeric", "time"};
  constexpr int kCategories[] = {LC_ALL, LC_COLLATE, LC_CTYPE, LC_MONETARY, LC_NUMERIC, LC_TIME};
  const char* locale = TRY(optional_text(thread, arguments, 0, {})).data();
  return text_or_nil(thread,
                     std::setlocale(kCategories[TRY(check_option(thread, arguments, 1, kNames, "all"))], locale));
}

Returned os_tmpname(Thread& thread, Arguments /*arguments*/) {
  char name[] = "/tmp/lua_XXXXXX";
  int descriptor = mkstemp(name);
  if (descriptor < 0) return raise_error(thread, "unable to generate a unique filename");
  close(descriptor);
  return literal(thread, name);
}

constexpr Builtin kFunctions[] = {
    {"os.execute", os_execute}, {"os.getenv", os_getenv},       {"os.remove", os_remove},
    {"os.rename", os_rename},   {"os.setlocale", os_setlocale}, {"os.tmpname", os_tmpname},
};
constexpr Builtin kExit[] = {{"os.exit", os_exit}};

}  // namespace

Object* open_os(Thread& thread, ExitObserver* exit_observer) {
  Object* os = new_library(thread, kFunctions, 5);
  register_builtins(thread, *os, kExit, {new_userdata(thread, exit_observer)});
  add_os_time(thread, *os);
  return os;
}

}  // namespace weft::lua
