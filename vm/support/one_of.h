#pragma once

namespace weft {

// Names each member of a group, so that an enum's order means nothing. It compiles to a test of a range or of a bit.
template <class Enum, class... Others>
[[gnu::always_inline]] constexpr bool is_one_of(Enum value, Others... others) {
  return ((value == others) || ...);
}

}  // namespace weft
