// What each action of operators.h does to one number or one lane, for the two lower tiers.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "gc/base.h"
#include "vm/wasm/operators.h"

namespace weft::wasm {

template <Lane kLane>
using NumberFor =
    std::tuple_element_t<static_cast<size_t>(kLane), std::tuple<int32_t, int8_t, uint8_t, int16_t, uint16_t, int32_t,
                                                                uint32_t, int64_t, uint64_t, float, double>>;

// A number as a register holds it. 32 bits have their sign extended, whatever they mean.
template <class Number>
WEFT_INLINE uint64_t to_bits(Number number) {
  if constexpr (sizeof(Number) == 8)
    return std::bit_cast<uint64_t>(number);
  else if constexpr (sizeof(Number) == 4)
    return static_cast<int64_t>(std::bit_cast<int32_t>(number));
  else
    return static_cast<int64_t>(number);
}

template <class Number>
WEFT_INLINE Number from_bits(uint64_t bits) {
  if constexpr (sizeof(Number) == 8)
    return std::bit_cast<Number>(bits);
  else if constexpr (sizeof(Number) == 4)
    return std::bit_cast<Number>(static_cast<uint32_t>(bits));
  else
    return static_cast<Number>(bits);
}

template <class Out>
Out saturate(int64_t number) {
  return static_cast<Out>(
      std::clamp<int64_t>(number, std::numeric_limits<Out>::min(), std::numeric_limits<Out>::max()));
}

// A float fits an integer, without its fraction, if it lies between these two.
constexpr double last_float_below(Lane integer) {
  if (!is_signed(integer)) return -1;
  return bytes_of(integer) == 4 ? -0x1p31 - 1 : -0x1p63 - 0x1p11;
}
constexpr double first_float_above(Lane integer) {
  return (bytes_of(integer) == 4 ? 0x1p31 : 0x1p63) * (is_signed(integer) ? 1 : 2);
}

template <Action kAction, Lane kIn, Lane kOut>
WEFT_INLINE NumberFor<kOut> compute_unary(NumberFor<kIn> x) {
  using enum Action;
  using In = NumberFor<kIn>;
  using Out = NumberFor<kOut>;
  if constexpr (kAction == Reinterpret) {
    return std::bit_cast<Out>(x);
  } else if constexpr (kAction == Convert && is_float(kIn) && !is_float(kOut)) {
    if (x <= last_float_below(kOut)) return std::numeric_limits<Out>::min();
    return x >= first_float_above(kOut) ? std::numeric_limits<Out>::max() : std::isnan(x) ? 0 : static_cast<Out>(x);
  } else if constexpr (kAction >= Convert) {
    return static_cast<Out>(x);
  } else if constexpr (is_float(kIn)) {
    if (kAction == Absolute) return std::fabs(x);
    if (kAction == Negate) return -x;
    if (std::isnan(x)) return x + x;  // This makes a signalling NaN quiet, which the C library may not.
    if (kAction == Ceiling) return std::ceil(x);
    if (kAction == Floor) return std::floor(x);
    if (kAction == Truncate) return std::trunc(x);
    return kAction == Nearest ? std::nearbyint(x) : std::sqrt(x);
  } else {
    auto bits = static_cast<std::make_unsigned_t<In>>(x);
    if (kAction == IsZero) return x == 0;
    if (kAction == LeadingZeros) return static_cast<Out>(std::countl_zero(bits));
    if (kAction == TrailingZeros) return static_cast<Out>(std::countr_zero(bits));
    if (kAction == CountOnes) return static_cast<Out>(std::popcount(bits));
    if (kAction == Not) return static_cast<Out>(~bits);
    return kAction == Absolute && std::cmp_greater_equal(x, 0) ? x : static_cast<Out>(0 - bits);
  }
}

template <Action kAction, class Number>
WEFT_INLINE bool compare(Number x, Number y) {
  using enum Action;
  if (kAction == Equal || kAction == NotEqual) return (x == y) == (kAction == Equal);
  if (kAction == Less || kAction == LessEqual) return kAction == Less ? x < y : x <= y;
  return kAction == Greater ? x > y : x >= y;
}

template <Action kAction, std::floating_point Number>
WEFT_INLINE Number compute_binary(Number x, Number y) {
  using enum Action;
  if (kAction == Add) return x + y;
  if (kAction == Subtract) return x - y;
  if (kAction == Multiply) return x * y;
  if (kAction == Divide) return x / y;
  if (kAction == CopySign) return std::copysign(x, y);
  if (kAction == PseudoMin) return y < x ? y : x;
  if (kAction == PseudoMax) return x < y ? y : x;
  if (std::isunordered(x, y)) return x + y;
  bool is_less = x == y ? std::signbit(x) : x < y;
  return is_less == (kAction == Min) ? x : y;
}

template <Action kAction, std::integral Number>
WEFT_INLINE Number compute_binary(Number x, Number y) {
  using enum Action;
  auto left = static_cast<uint64_t>(x), right = static_cast<uint64_t>(y);
  auto bits = static_cast<std::make_unsigned_t<Number>>(x);
  int count = static_cast<int>(right & (8 * sizeof x - 1));
  switch (kAction) {
    case Add: return static_cast<Number>(left + right);
    case Subtract: return static_cast<Number>(left - right);
    case Multiply: return static_cast<Number>(left * right);
    case Divide: return static_cast<Number>(x / y);
    case Remainder: return std::cmp_equal(y, -1) ? 0 : static_cast<Number>(x % y);
    case And: return static_cast<Number>(left & right);
    case AndNot: return static_cast<Number>(left & ~right);
    case Or: return static_cast<Number>(left | right);
    case Xor: return static_cast<Number>(left ^ right);
    case ShiftLeft: return static_cast<Number>(left << count);
    case ShiftRight: return static_cast<Number>(x >> count);
    case RotateLeft: return static_cast<Number>(std::rotl(bits, count));
    case RotateRight: return static_cast<Number>(std::rotr(bits, count));
    case Min: return std::min(x, y);
    case Max: return std::max(x, y);
    case Average: return static_cast<Number>((left + right + 1) / 2);
    case AddSaturating: return saturate<Number>(static_cast<int64_t>(left + right));
    case SubtractSaturating: return saturate<Number>(static_cast<int64_t>(left - right));
    default:  // MultiplyFractions
      return saturate<Number>(static_cast<int64_t>(left * right + 0x4000) >> 15);
  }
}

// The action on operands as registers hold them. A unary one ignores `right`.
template <Action kAction, Lane kIn, Lane kOut = kIn>
WEFT_INLINE uint64_t compute(uint64_t left, uint64_t right) {
  auto x = from_bits<NumberFor<kIn>>(left), y = from_bits<NumberFor<kIn>>(right);
  if constexpr (is_unary(kAction))
    return to_bits(compute_unary<kAction, kIn, kOut>(x));
  else if constexpr (is_comparison(kAction))
    return compare<kAction>(x, y);
  else
    return to_bits(compute_binary<kAction>(x, y));
}

}  // namespace weft::wasm
