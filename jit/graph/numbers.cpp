#include "jit/graph/numbers.h"

namespace weft::jit {

Node* float_to_exact_integer(Builder& builder, Node* number, Node* unless) {
  Compilation& assembler = builder.assembler;
  Node* whole = assembler.emit(Op::Truncate, {number});
  builder.guard(assembler.either(unless, assembler.emit(Op::FloatEqual, {assembler.to_float(whole), number})));
  return whole;
}

Node* exact_integer(Builder& builder, Node* number) {
  Compilation& assembler = builder.assembler;
  if (number->is(type::kInteger)) return number;
  Node* is_integer = assembler.has_type(number, type::kInteger);
  Node* converted = float_to_exact_integer(builder, assembler.cast(number, type::kFloat), is_integer);
  return assembler.select(is_integer, assembler.cast(number, type::kInteger), converted);
}

// With a whole divisor and a dividend below 2^52, the product and the difference are exact. If the quotient was rounded
// up to an integer the difference is negative.
Node* float_remainder(Assembler& assembler, Node* left, Node* right, const Assembler::Arm& in_general) {
  Node* quotient = assembler.emit(Op::FloatFloor, {assembler.emit(Op::FloatDivide, {left, right})});
  Node* remainder = assembler.emit(Op::FloatSubtract, {left, assembler.emit(Op::FloatMultiply, {quotient, right})});
  Node* is_exact = assembler.boolean(true);
  for (Node* condition : {assembler.emit(Op::FloatLessEqual, {assembler.floating(1), right}),
                          assembler.emit(Op::FloatEqual, {assembler.emit(Op::FloatFloor, {right}), right}),
                          assembler.emit(Op::FloatLess, {assembler.floating(0), left}),
                          assembler.emit(Op::FloatLess, {left, assembler.floating(0x1p52)}),
                          assembler.emit(Op::FloatLessEqual, {assembler.floating(0), remainder})})
    is_exact = assembler.both(is_exact, condition);
  return assembler.if_else(is_exact, [&] { return remainder; }, in_general);
}

}  // namespace weft::jit
