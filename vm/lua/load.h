// From source text or a dumped chunk to a function. None of these runs a script or raises an error.
#pragma once

#include <string>
#include <string_view>

#include "vm/stack/thread.h"

namespace weft::lua {

struct Loaded {
  Function* function = nullptr;  // Its first upvalue, if it has one, is the globals.
  std::string error;             // Why there is no function.
  bool is_unreadable = false;
};

Loaded load_chunk(Thread& thread, std::string bytes, std::string_view chunk_name, std::string_view mode = "bt");
// A null path is standard input. Skips a byte order mark and a first line that starts with '#'.
Loaded load_file(Thread& thread, const char* path, std::string_view mode = "bt");

bool can_dump(Function& function);  // Only if it is written in Lua.
std::string dump_function(Thread& thread, Function& function, bool strips);

}  // namespace weft::lua
