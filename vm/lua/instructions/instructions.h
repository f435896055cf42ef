// The instructions that are Lua's own.
#pragma once

#include "vm/lua/instructions/arithmetic.h"
#include "vm/lua/instructions/comparison.h"
#include "vm/lua/instructions/loops.h"
