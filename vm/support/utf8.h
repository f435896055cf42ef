// UTF-8, and the surrogates of UTF-16.
//
// Unicode allows sequences of up to four bytes, and none for a surrogate. Scripts need more than that: the first
// definition of UTF-8 went up to six bytes, and a string of UTF-16 may hold a surrogate alone. So the encoder writes
// anything, and each decoder says what it accepts.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

inline constexpr char32_t kMaxUnicode = 0x10ffff;
inline constexpr char32_t kMaxEncodable = 0x7fffffff;
inline constexpr char32_t kReplacementCharacter = 0xfffd;
inline constexpr char32_t kBadSequence = 0xffffffff;
inline constexpr size_t kMaxUtf8Length = 6;

constexpr bool is_lead_surrogate(char32_t unit) { return (unit & ~0x3ffU) == 0xd800; }
constexpr bool is_trail_surrogate(char32_t unit) { return (unit & ~0x3ffU) == 0xdc00; }
constexpr bool is_surrogate(char32_t unit) { return is_lead_surrogate(unit) || is_trail_surrogate(unit); }
constexpr char32_t join_surrogates(char32_t lead, char32_t trail) {
  return 0x10000 + ((lead - 0xd800) << 10) + (trail - 0xdc00);
}
constexpr char16_t lead_surrogate_of(char32_t code) { return static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10)); }
constexpr char16_t trail_surrogate_of(char32_t code) { return static_cast<char16_t>(0xdc00 + (code & 0x3ff)); }

constexpr bool is_continuation_byte(uint8_t byte) { return (byte & 0xc0) == 0x80; }  // Any but a sequence's first.

constexpr size_t utf8_length(char32_t code) {
  if (code < 0x10000) return code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
  return code < 0x200000 ? 4 : code < 0x4000000 ? 5 : 6;
}

// Calls `put` with each byte.
template <class Put>
[[gnu::always_inline]] inline void encode_utf8(char32_t code, Put put) {
  if (code < 0x80) return put(static_cast<uint8_t>(code));
  size_t rest = utf8_length(code) - 1;
  put(static_cast<uint8_t>(0xff80 >> rest | code >> 6 * rest));
  while (rest-- > 0) put(static_cast<uint8_t>(0x80 | (code >> 6 * rest & 0x3f)));
}

void append_utf8(std::string& text, char32_t code);

struct Utf8Sequence {
  char32_t code = 0;
  size_t length = 0;  // 0 if there is no such sequence.
};

// Accepts all that the encoder writes. It reads no byte after one that does not belong to the sequence.
[[gnu::always_inline]] inline Utf8Sequence read_any_utf8(const char* bytes, size_t available) {
  auto lead = static_cast<uint8_t>(bytes[0]);
  if (lead < 0x80) return {lead, 1};
  auto length = static_cast<size_t>(std::countl_one(lead));
  if (length < 2 || length > kMaxUtf8Length || length > available) return {};
  char32_t code = lead & (0x7f >> length);
  for (size_t i = 1; i < length; i++) {
    if (!is_continuation_byte(bytes[i])) return {};
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return utf8_length(code) == length ? Utf8Sequence{code, length} : Utf8Sequence{};
}

// Removes one sequence from a text that is not empty. Surrogates pass. A bad first byte goes alone, as kBadSequence.
char32_t take_utf8(std::string_view& text);

// Accepts only what Unicode allows, and gives kBadSequence for the rest, as the web does:
// https://encoding.spec.whatwg.org/#utf-8-decoder. A bad sequence is the longest start of a good one, or one byte.
[[gnu::always_inline]] inline char32_t take_strict_utf8(std::span<const uint8_t> bytes, size_t& next) {
  uint8_t lead = bytes[next++];
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return kBadSequence;
  int missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  char32_t code = lead & (0x3f >> missing);
  uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (; missing > 0; missing--) {
    if (next == bytes.size() || bytes[next] < lowest || bytes[next] > highest) return kBadSequence;
    code = code << 6 | (bytes[next++] & 0x3f);
    lowest = 0x80;
    highest = 0xbf;
  }
  return code;
}

// How many units at the start are ASCII. It looks at a block at a time, which the compiler does with vectors.
template <class Unit>
size_t count_ascii(std::span<const Unit> units) {
  constexpr size_t kBlock = 64;
  size_t count = 0;
  for (; count + kBlock <= units.size() && units[count] < 0x80; count += kBlock) {
    Unit all = 0;
    for (size_t index = 0; index < kBlock; index++) all |= units[count + index];
    if (all >= 0x80) break;
  }
  while (count < units.size() && units[count] < 0x80) count++;
  return count;
}

bool is_ascii(std::string_view text);
bool is_utf8(std::span<const uint8_t> bytes);  // As Unicode has it.
inline bool is_utf8(std::string_view text) {
  return is_utf8({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

}  // namespace weft
