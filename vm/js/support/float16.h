// IEEE 754 half precision. Going through `float` would round twice.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace weft::js {

inline double from_float16(uint16_t bits) {
  int exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
  if (exponent == 0x1F && fraction != 0) return NAN;
  double magnitude = exponent == 0x1F ? INFINITY
                     : exponent == 0  ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 0x400, exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

inline uint16_t to_float16(double number) {
  if (std::isnan(number)) return 0x7E00;
  uint16_t sign = std::signbit(number) ? 0x8000 : 0;
  double magnitude = std::abs(number);
  if (magnitude >= 0x1p16) return sign | 0x7C00;
  int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // The hidden bit, and any carry from rounding, add into the exponent's field.
  return sign | (((exponent + 14) << 10) + int(std::nearbyint(std::ldexp(magnitude, 10 - exponent))));
}

}  // namespace weft::js
