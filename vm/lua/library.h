// The standard library.
#pragma once

#include "vm/stack/exit_observer.h"
#include "vm/stack/thread.h"

namespace weft::lua {

// Opens all of it into the globals and package.loaded. With `ignore_environment`, LUA_PATH and its kin are not read.
void open_libraries(Thread& thread, bool ignore_environment, ExitObserver* exit_observer = nullptr);

struct BacktraceEntry {
  std::string_view name, file, language, kind;
  int line;  // Or -1.
};

// For weft.backtrace: innermost first, from the caller of the running built-in. It needs no State.
std::vector<BacktraceEntry> list_frames(Thread& thread);

// Each returns its table.
Object* open_debug(Thread& thread);
Object* open_weft_module(Thread& thread);  // The part of it that needs no JavaScript.
Object* open_test_hooks(Thread& thread);   // The global `hooks`, with --test-hooks.

// As `tostring`.
Result<Value> to_display_string(Thread& thread, Value value);

}  // namespace weft::lua
