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
    for (int i = 0; i < kWordCount; i++) set.words_[i] = bits_below(last + 1 - 64 * i) & ~bits_below(first - 64 * i);
    return set;
  }

  // Unlike `add`, this indexes no word, so the set can stay in registers.
  static constexpr ByteSet of(char member) {
    auto byte = static_cast<uint8_t>(member);
    ByteSet set;
    for (int i = 0; i < kWordCount; i++) set.words_[i] = static_cast<uint64_t>(byte / 64 == i) << (byte % 64);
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
  static constexpr int kWordCount = 4;

  static constexpr uint64_t bits_below(int bit) {
    if (bit >= 64) return UINT64_MAX;
    return bit <= 0 ? 0 : (uint64_t{1} << bit) - 1;
  }

  std::array<uint64_t, kWordCount> words_{};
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
