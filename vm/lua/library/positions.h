// Positions in a string as the library takes them: from 1, and from the end if negative.
#pragma once

#include <algorithm>
#include <cstdint>

namespace weft::lua {

// The offset at which a range starts. It may lie beyond the end.
inline size_t start_offset(int64_t position, size_t length) {
  if (position > 0) return position - 1;
  return position == 0 ? 0 : std::max<int64_t>(static_cast<int64_t>(length) + position, 0);
}

// The offset just past a range that ends with this position.
inline size_t end_offset(int64_t position, size_t length) {
  if (position >= 0) return std::min<size_t>(position, length);
  return std::max<int64_t>(static_cast<int64_t>(length) + position + 1, 0);
}

}  // namespace weft::lua
