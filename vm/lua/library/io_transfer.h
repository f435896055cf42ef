// Reading and writing values on a C stream, for both io.* and the methods of files.
#pragma once

#include <cstdio>
#include <span>

#include "vm/lua/library/c_modules.h"
#include "vm/stack/builtin.h"
#include "vm/stack/thread.h"

namespace weft::lua {

// Laid out as luaL_Stream.
struct Stream {
  std::FILE* file;
  api::CFunction close;  // Null once it is closed.
};

// Pushes a value for each format, or one line if there is none. Stops after the first that fails, which gives nil.
// Errors number the formats from `first_index`. False means that the system failed: see errno.
Result<bool> read_values(Thread& thread, const Stream& stream, Arguments formats, size_t first_index);

// Writes the arguments from `first_index` on. False as above.
Result<bool> write_values(Thread& thread, std::FILE* file, Arguments arguments, size_t first_index);

}  // namespace weft::lua
