// Every instruction's definition.
#pragma once

#include "vm/ops/control.h"
#include "vm/ops/js_instructions.h"
#include "vm/ops/lua_instructions.h"
#include "vm/ops/objects.h"
#include "vm/ops/properties.h"
#include "vm/ops/variables.h"
