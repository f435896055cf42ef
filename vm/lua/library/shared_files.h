// Lua requires a module by its name, and JavaScript may require the same file by its path. The file must run only once,
// so whichever loads it first leaves word here, and the other takes its value from that. Word is taken only once, so
// a program that clears either language's cache to reload a file does run it again.
#pragma once

#include <string>

#include "vm/stack/thread.h"

namespace weft::lua {

void note_required_by_name(Thread& thread, const std::string& path, Value name);
Value take_required_by_name(Thread& thread, const std::string& path);  // The module's value, or nil.

void note_required_by_path(Thread& thread, const std::string& path, Value module);
Value take_required_by_path(Thread& thread, const std::string& path);  // Likewise.

}  // namespace weft::lua
