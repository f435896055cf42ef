// For a stripped dump: the same function, in a text that says no more than PUC Lua's stripped bytecode does.
#pragma once

#include "vm/lua/compiler/compiler.h"

namespace weft::lua {

// Leaves out comments and layout, and renames variables and labels. Each token stays on its line, since a stripped
// function still knows where it was defined. The unit must be one that has compiled.
CompilationUnit strip(Runtime& runtime, const CompilationUnit& unit);

}  // namespace weft::lua
