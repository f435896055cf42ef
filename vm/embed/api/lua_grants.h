#pragma once

#include "vm/stack/thread.h"

namespace weft::embed {

// Takes from Lua's libraries, before any script has seen them, the functions that are not granted, and makes `os.exit`
// end only the script. The functions that load files and C modules stay, since they mind the grants themselves.
void confine_lua(Thread& thread);

}  // namespace weft::embed
