// Runs the Lua files that JavaScript's loader has found by their paths. Both give a value of JavaScript's.
#pragma once

#include <span>
#include <string>

#include "vm/stack/thread.h"

namespace weft::polyglot {

// As Lua's `require` would, and only if that has not.
Result<Value> require_lua_file(Thread& thread, const std::string& path);
// As a worker's script. The words are those of `process.argv`.
Result<Value> run_lua_program(Thread& thread, const std::string& path, std::span<const std::string> words);

}  // namespace weft::polyglot
