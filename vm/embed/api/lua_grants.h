#pragma once

#include "vm/stack/thread.h"

namespace weft::embed {

// Removes the functions that are not granted from Lua's libraries, before any script has seen them, and makes `os.exit`
// end only the script. The functions that load files and C modules stay, since they check the grants themselves.
void confine_lua(Thread& thread);

}  // namespace weft::embed
