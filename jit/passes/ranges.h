// The values that an integer may have, and how each operation changes them.
#pragma once

#include <functional>

#include "jit/graph/graph.h"

namespace weft::jit {

struct Range {
  static constexpr Range of_bits(int bits) { return {-(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1}; }

  bool is_within(Range other) const { return low >= other.low && high <= other.high; }
  Range operator&(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  Range operator|(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }

  int64_t low = INT64_MIN, high = INT64_MAX;  // Both are included. Of an int32, as a signed one.
};

inline constexpr Range kExactIntegers{-(int64_t{1} << 53), int64_t{1} << 53};  // A float holds each of them.

using RangeOfInput = std::function<Range(size_t index)>;

Range range_of_result(const Node& node, const RangeOfInput& input);               // For any operation but a Phi.
std::optional<bool> answer_of_test(const Node& node, const RangeOfInput& input);  // If the ranges settle it.

}  // namespace weft::jit
