// What the standard library needs of the C API. vm/lua/api defines these: it is built on the library, and lies above
// it.
#pragma once

#include <string>

#include "vm/stack/thread.h"

struct lua_State;

namespace weft::lua::api {

using CFunction = int (*)(lua_State*);

Function* function_for(Thread& thread, CFunction function);

struct Symbol {
  enum Outcome : uint8_t { kFound, kNoLibrary, kNoFunction };

  Outcome outcome;
  Value value = {};
  std::string error = {};
};

// A C function of a shared library. The name "*" only makes the library's symbols global, and gives true.
Symbol load_symbol(Thread& thread, const char* path, const std::string& name);

void note_foreign_code();  // Records that the process has a C module or a host.
// If the process has such code, its `atexit` handlers and destructors run first, as do those of its libraries.
[[noreturn]] void end_process(int status);

// How the io library's files close. A module may call these through a luaL_Stream.
int close_file(lua_State* state);
int close_pipe(lua_State* state);
int refuse_to_close(lua_State* state);
inline constexpr const char* kCannotClose = "cannot close standard file";

}  // namespace weft::lua::api
