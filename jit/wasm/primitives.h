// WebAssembly's operators in the graph. The variant of each is the code of a row of vm/wasm/operators.h.
#pragma once

#include "jit/graph/primitive.h"

namespace weft::jit::wasm_primitive {

extern const Primitive kCompute;     // Of the operands. A comparison may give a boolean.
extern const Primitive kCanCompute;  // Whether that would not trap.
extern const Primitive kLoad;        // The address of Memory::data, the address in the memory, and the offset.
extern const Primitive kStore;       // The same, and the value.

bool can_lower_vectors();

}  // namespace weft::jit::wasm_primitive
