// Lua's UTF-8, in which a sequence may have six bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace weft::lua {

inline constexpr uint32_t kMaxCodePoint = 0x7fffffff;

// Two bytes hold 11 bits, and each further one 5 more.
inline int encoded_length(uint32_t code) { return code < 0x80 ? 1 : static_cast<int>(std::bit_width(code) + 3) / 5; }

inline void append_utf8(std::string& text, uint32_t code) {
  int rest = encoded_length(code) - 1;
  text.push_back(static_cast<char>(rest == 0 ? code : 0xff80 >> rest | code >> 6 * rest));
  while (rest-- > 0) text.push_back(static_cast<char>(0x80 | (code >> 6 * rest & 0x3f)));
}

}  // namespace weft::lua
