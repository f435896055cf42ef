// Blackman and Vigna's xoshiro256**.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace weft::lua {

class RandomGenerator {
 public:
  RandomGenerator(uint64_t seed, uint64_t second_seed) : state_{seed, 0xff, second_seed, 0} {
    for (int i = 0; i < 16; i++) next();
  }

  uint64_t next() {
    auto [a, b, c, d] = state_;
    state_ = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), std::rotl(b ^ d, 45)};
    return std::rotl(b * 5, 7) * 9;
  }

  double next_float() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // A uniform integer from `low` to `high`. It masks `bits` to the range's width, and redraws while that is too large.
  int64_t reduce(uint64_t bits, int64_t low, int64_t high) {
    uint64_t range = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    uint64_t mask = range == 0 ? 0 : UINT64_MAX >> std::countl_zero(range);
    while ((bits & mask) > range) bits = next();
    return static_cast<int64_t>(static_cast<uint64_t>(low) + (bits & mask));
  }

 private:
  std::array<uint64_t, 4> state_;
};

}  // namespace weft::lua
