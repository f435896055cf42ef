// The instructions that are Lua's own.
#pragma once

#include "vm/ops/lua_arithmetic.h"
#include "vm/ops/lua_comparison.h"
#include "vm/ops/lua_loops.h"
