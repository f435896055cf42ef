// Each operator on numbers or vectors as a function, by its code.
#pragma once

#include "vm/object/value.h"
#include "vm/wasm/operators.h"

namespace weft::wasm {

using ScalarComputation = uint64_t (*)(uint64_t left, uint64_t right);
// Replaces the operands in these registers with the result. A lane's index, or the two halves of a constant or of a
// shuffle's pattern, are further operands.
using VectorComputation = void (*)(Value* registers);

extern const std::array<ScalarComputation, kFirstVector> kScalarComputations;
extern const std::array<VectorComputation, kOperatorLimit - kFirstVector> kVectorComputations;

const char* trap_in(uint32_t code, uint64_t left, uint64_t right);  // Why the operator traps, or null.

}  // namespace weft::wasm
