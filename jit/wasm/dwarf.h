// The lines of a module's DWARF. This compiles nothing, but lies here because LLVM does the reading.
#pragma once

#include "vm/wasm/source_lines.h"

namespace weft::jit {

wasm::LineTable read_dwarf_lines(const wasm::Module& module);  // Without whatever is damaged.

}  // namespace weft::jit
