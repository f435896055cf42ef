// What each of JavaScript's operator instructions computes, and how a program writes it. See find_operator.
#pragma once

#include <string_view>

#include "vm/js/instructions/arithmetic.h"

namespace weft::jit {

struct JsArithmetic {
  Opcode opcode;
  ops::JsOperator operation;
  std::string_view symbol;
};

inline constexpr JsArithmetic kJsArithmetic[] = {
    {Opcode::JsAdd, ops::JsOperator::Add, "+"},
    {Opcode::JsSubtract, ops::JsOperator::Subtract, "-"},
    {Opcode::JsMultiply, ops::JsOperator::Multiply, "*"},
    {Opcode::JsDivide, ops::JsOperator::Divide, "/"},
    {Opcode::JsRemainder, ops::JsOperator::Remainder, "%"},
    {Opcode::JsPower, ops::JsOperator::Power, "**"},
    {Opcode::JsAnd, ops::JsOperator::And, "&"},
    {Opcode::JsOr, ops::JsOperator::Or, "|"},
    {Opcode::JsXor, ops::JsOperator::Xor, "^"},
    {Opcode::JsShiftLeft, ops::JsOperator::ShiftLeft, "<<"},
    {Opcode::JsShiftRight, ops::JsOperator::ShiftRight, ">>"},
    {Opcode::JsShiftRightUnsigned, ops::JsOperator::ShiftRightUnsigned, ">>>"},
    {Opcode::JsIncrement, ops::JsOperator::Increment, "++"},
    {Opcode::JsDecrement, ops::JsOperator::Decrement, "--"},
    {Opcode::JsNegate, ops::JsOperator::Negate, "-"},
    {Opcode::JsComplement, ops::JsOperator::Complement, "~"},
    {Opcode::JsToNumber, ops::JsOperator::ToNumber, "+"},
    {Opcode::JsToNumeric, ops::JsOperator::ToNumeric, ""},
};

struct JsComparison {
  enum Test : uint8_t { kStrictEqual, kLooseEqual, kLess, kLessEqual };

  Opcode opcode;
  Test test;
  std::string_view symbol;
  bool swaps_operands = false;
};

inline constexpr JsComparison kJsComparisons[] = {
    {Opcode::JsIfStrictEqual, JsComparison::kStrictEqual, "==="},
    {Opcode::JsIfLooseEqual, JsComparison::kLooseEqual, "=="},
    {Opcode::JsIfLess, JsComparison::kLess, "<"},
    {Opcode::JsIfLessEqual, JsComparison::kLessEqual, "<="},
    {Opcode::JsIfGreater, JsComparison::kLess, ">", true},
    {Opcode::JsIfGreaterEqual, JsComparison::kLessEqual, ">=", true},
};

}  // namespace weft::jit
