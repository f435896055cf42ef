// Lua's operators on numbers, for every tier and for constant folding.
#pragma once

#include <cmath>

#include "vm/lua/state.h"
#include "vm/support/one_of.h"

namespace weft::lua {

constexpr bool is_bitwise(Metamethod operation) {
  using enum Metamethod;
  return is_one_of(operation, And, Or, Xor, ShiftLeft, ShiftRight, Complement);
}
constexpr bool is_always_float(Metamethod operation) {
  return operation == Metamethod::Divide || operation == Metamethod::Power;
}
constexpr bool fails_on_zero(Metamethod operation) {
  return operation == Metamethod::Modulo || operation == Metamethod::FloorDivide;
}

WEFT_INLINE int64_t shift_left(int64_t value, int64_t count) {
  if (count <= -64 || count >= 64) return 0;
  auto bits = static_cast<uint64_t>(value);
  return static_cast<int64_t>(count >= 0 ? bits << count : bits >> -count);
}

// The operator is not always float, and a divisor is not zero.
WEFT_INLINE int64_t integer_arithmetic(Metamethod operation, int64_t left, int64_t right) {
  auto a = static_cast<uint64_t>(left);
  auto b = static_cast<uint64_t>(right);
  switch (operation) {
    case Metamethod::Add: return static_cast<int64_t>(a + b);
    case Metamethod::Subtract: return static_cast<int64_t>(a - b);
    case Metamethod::Multiply: return static_cast<int64_t>(a * b);
    case Metamethod::Negate: return static_cast<int64_t>(0 - a);
    case Metamethod::Modulo: {
      int64_t remainder = right == -1 ? 0 : left % right;
      return remainder != 0 && (remainder ^ right) < 0 ? remainder + right : remainder;
    }
    case Metamethod::FloorDivide:
      if (right == -1) return static_cast<int64_t>(0 - a);
      return left / right - (left % right != 0 && (left ^ right) < 0 ? 1 : 0);
    case Metamethod::And: return left & right;
    case Metamethod::Or: return left | right;
    case Metamethod::Xor: return left ^ right;
    case Metamethod::Complement: return ~left;
    case Metamethod::ShiftLeft: return shift_left(left, right);
    case Metamethod::ShiftRight: return shift_left(left, static_cast<int64_t>(0 - b));
    default: __builtin_unreachable();
  }
}

double float_modulo(double left, double right);
double float_power(double left, double right);
double float_floor(double number);

// The operator is not bitwise.
WEFT_INLINE double float_arithmetic(Metamethod operation, double left, double right) {
  switch (operation) {
    case Metamethod::Add: return left + right;
    case Metamethod::Subtract: return left - right;
    case Metamethod::Multiply: return left * right;
    case Metamethod::Divide: return left / right;
    case Metamethod::Negate: return -left;
    case Metamethod::Modulo: return float_modulo(left, right);
    case Metamethod::FloorDivide: return float_floor(left / right);
    case Metamethod::Power: return float_power(left, right);
    default: __builtin_unreachable();
  }
}

// Whether a number becomes a float with no rounding, so that it can be compared as one.
WEFT_INLINE bool is_exact_as_float(Value number) {
  constexpr uint64_t kLimit = uint64_t{1} << 53;
  return number.is_float() || (number.is_integer() && number.payload() + kLimit <= 2 * kLimit);
}

}  // namespace weft::lua
