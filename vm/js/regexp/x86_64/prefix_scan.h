// Finds where a literal may begin, sixteen bytes at a step.
#pragma once

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

namespace weft::js::regexp {

// The first place from `at` on that has the literal's first unit, and its last one at the right distance. Two units
// rule out nearly as much as all would. Beyond the text's end if there is none.
template <class Unit>
int32_t scan_for_prefix(std::span<const Unit> text, int32_t at, std::u16string_view literal) {
  constexpr int32_t kLanes = sizeof(__m128i) / sizeof(Unit);
  const int32_t length = text.size(), distance = literal.size() - 1;
  if (std::max(literal.front(), literal.back()) > std::numeric_limits<Unit>::max()) return length + 1;
  auto equal_lanes = [&](int32_t from, char16_t unit) {
    __m128i lanes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[from]));
    return sizeof(Unit) == 1 ? _mm_cmpeq_epi8(lanes, _mm_set1_epi8(char(unit)))
                             : _mm_cmpeq_epi16(lanes, _mm_set1_epi16(short(unit)));
  };
  for (; at <= length - distance - kLanes; at += kLanes) {
    __m128i both = _mm_and_si128(equal_lanes(at, literal.front()), equal_lanes(at + distance, literal.back()));
    if (unsigned bytes = _mm_movemask_epi8(both)) return at + std::countr_zero(bytes) / sizeof(Unit);
  }
  for (; at < length - distance; ++at) {
    if (text[at] == literal.front() && text[at + distance] == literal.back()) return at;
  }
  return length + 1;
}

}  // namespace weft::js::regexp
