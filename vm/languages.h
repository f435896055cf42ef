// The list of the languages that have instructions of their own. vm/interpreter/instructions.h has their definitions.
//
// Opcodes are numbered across all languages, so this is the one file through which the core includes a header from
// above itself. Those headers hold only tables, in the forms that vm/bytecode/instruction_table.h explains.
#pragma once

#include "vm/js/instructions/table.h"
#include "vm/lua/instructions/table.h"
#include "vm/wasm/instructions/table.h"

// Applies X to each row of one table of every language.
#define WEFT_ROWS_OF_LANGUAGES(table, X) WEFT_LUA_##table(X) WEFT_JS_##table(X) WEFT_WASM_##table(X)
