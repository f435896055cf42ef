// Hash functions for machine words. Every bit of the result is good.
#pragma once

#include "gc/base.h"

namespace weft {

inline constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

WEFT_INLINE uint64_t folded_product(uint64_t a, uint64_t b) {
  __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

WEFT_INLINE uint32_t hash_word(uint64_t word) {
  uint64_t mixed = folded_product(word, kGoldenRatio);
  return static_cast<uint32_t>(mixed ^ (mixed >> 32));
}

// Secret, and different in each process, so that nobody can prepare keys that all collide.
extern const uint64_t kFirstSalt, kSecondSalt;

WEFT_INLINE uint32_t hash_number(uint64_t bits) { return hash_word(folded_product(bits ^ kFirstSalt, kSecondSalt)); }

WEFT_INLINE uint32_t hash_addresses(const void* first, const void* second, uint64_t extra = 0) {
  return hash_word(reinterpret_cast<uint64_t>(first) + (reinterpret_cast<uint64_t>(second) + extra) * kGoldenRatio);
}

}  // namespace weft
