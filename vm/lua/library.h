// The standard library.
#pragma once

#include "vm/stack/thread.h"

namespace weft::lua {

// Opens all of it into the globals and package.loaded. With `ignore_environment`, LUA_PATH and its kin are not read.
void open_libraries(Thread& thread, bool ignore_environment);

// Each returns its table.
Object* open_debug(Thread& thread);
Object* open_weft_module(Thread& thread);  // For package.preload.
Object* open_test_hooks(Thread& thread);   // The global `hooks`, with --test-hooks.

// As `tostring`.
Result<Value> to_display_string(Thread& thread, Value value);

}  // namespace weft::lua
