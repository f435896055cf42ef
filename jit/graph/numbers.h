// Arithmetic that several front ends build in the same way.
#pragma once

#include "jit/graph/builder.h"

namespace weft::jit {

Node* exact_integer(Builder& builder, Node* number);                         // Exits for a float that is not whole.
Node* float_to_exact_integer(Builder& builder, Node* number, Node* unless);  // Likewise, unless the condition holds.

// Languages differ only where an operand is negative, so that and the other rare cases are left to `in_general`.
Node* float_remainder(Assembler& assembler, Node* left, Node* right, const Assembler::Arm& in_general);

}  // namespace weft::jit
