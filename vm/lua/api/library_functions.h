// A host expects the standard library's built-ins to be C functions. So when C first asks for a built-in, it is given a
// *stand-in*: a real C function, the same for every state, that calls it. Pushing a stand-in pushes the built-in.
#pragma once

#include "vm/lua/api/bridge.h"

namespace weft::lua::api {

CFunction stand_in_for(const Builtin& builtin);
const Builtin* builtin_behind(CFunction function);  // Null unless it is a stand-in.

Function* function_of(Thread& thread, const Builtin& builtin);  // With the hidden captures that it needs.

}  // namespace weft::lua::api
