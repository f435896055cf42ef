// Sets of bytes, and the character classes of the C locale.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft::lua {

class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view members) {
    for (char byte : members) add(byte);
  }
  static constexpr ByteSet range(uint8_t first, uint8_t last) {
    ByteSet set;
    for (unsigned byte = first; byte <= last; byte++) set.add(static_cast<char>(byte));
    return set;
  }

  constexpr void add(char member) {
    auto byte = static_cast<uint8_t>(member);
    words_[byte / 64] |= uint64_t{1} << (byte % 64);
  }
  constexpr bool contains(char member) const {
    auto byte = static_cast<uint8_t>(member);
    return (words_[byte / 64] >> (byte % 64) & 1) != 0;
  }
  constexpr bool is_empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }

  constexpr ByteSet operator~() const {
    ByteSet set = *this;
    for (uint64_t& word : set.words_) word = ~word;
    return set;
  }
  constexpr ByteSet operator|(ByteSet other) const {
    for (size_t i = 0; i < words_.size(); i++) other.words_[i] |= words_[i];
    return other;
  }
  constexpr ByteSet operator&(const ByteSet& other) const { return ~(~*this | ~other); }

 private:
  std::array<uint64_t, 4> words_{};
};

inline constexpr ByteSet kDigits = ByteSet::range('0', '9');
inline constexpr ByteSet kHexDigits = kDigits | ByteSet("abcdefABCDEF");
inline constexpr ByteSet kLowerCase = ByteSet::range('a', 'z');
inline constexpr ByteSet kUpperCase = ByteSet::range('A', 'Z');
inline constexpr ByteSet kLetters = kLowerCase | kUpperCase;
inline constexpr ByteSet kAlphanumerics = kLetters | kDigits;
inline constexpr ByteSet kSpaces{" \t\n\v\f\r"};
inline constexpr ByteSet kControls = ByteSet::range(0, 31) | ByteSet("\x7f");
inline constexpr ByteSet kGraphics = ByteSet::range('!', '~');
inline constexpr ByteSet kPunctuation = kGraphics & ~kAlphanumerics;

}  // namespace weft::lua
