// The remainder of two floats. The languages differ only where an operand is negative, so that is left to each.
#pragma once

#include "jit/graph/assembler.h"

namespace weft::jit {

// With a whole divisor and a dividend below 2^52, the product and the difference are exact. If the quotient was rounded
// up to an integer the difference is negative.
inline Node* float_remainder(Assembler& as, Node* left, Node* right, const Assembler::Arm& in_general) {
  Node* quotient = as.floating(Op::FloatFloor, {as.floating(Op::FloatDivide, {left, right})});
  Node* remainder = as.floating(Op::FloatSubtract, {left, as.floating(Op::FloatMultiply, {quotient, right})});
  Node* is_exact = as.boolean(true);
  for (Node* condition :
       {as.test(Op::FloatLessEqual, as.floating(1), right),
        as.test(Op::FloatEqual, as.floating(Op::FloatFloor, {right}), right),
        as.test(Op::FloatLess, as.floating(0), left), as.test(Op::FloatLess, left, as.floating(0x1p52)),
        as.test(Op::FloatLessEqual, as.floating(0), remainder)})
    is_exact = as.both(is_exact, condition);
  return as.if_else(is_exact, [&] { return remainder; }, in_general);
}

}  // namespace weft::jit
