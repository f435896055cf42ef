// The standard library's built-ins as the C functions that a host expects them to be. Each is given a *stand-in* when
// C first asks for it: a real C function, the same for every state, that calls it. To push that pushes the built-in.
#pragma once

#include "vm/lua/api/bridge.h"

namespace weft::lua::api {

CFunction stand_in_for(const Builtin& builtin);
const Builtin* builtin_behind(CFunction function);  // Null unless it is a stand-in.

Function* function_of(Thread& thread, const Builtin& builtin);  // With the hidden captures that it needs.

}  // namespace weft::lua::api
