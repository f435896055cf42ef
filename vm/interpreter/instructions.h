// The definition of every instruction: the common ones, and those of each language in vm/languages.h.
#pragma once

#include "vm/js/instructions/instructions.h"
#include "vm/lua/instructions/instructions.h"
#include "vm/ops/control.h"
#include "vm/ops/objects.h"
#include "vm/ops/properties.h"
#include "vm/ops/variables.h"
#include "vm/wasm/instructions/instructions.h"
