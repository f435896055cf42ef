// Lua's values as a person wants to see them: strings in quotes, and tables as constructors.
#pragma once

#include "vm/stack/thread.h"

namespace weft::cli {

Function* new_readable_printer(Thread& thread, bool has_colors);  // A function like `print`.

}  // namespace weft::cli
