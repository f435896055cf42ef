// How a value is packed into one word, to lie in the heap. Registers and the stack hold whole Values.
//
// A float is its own bits. Any other value hides in a NaN that no arithmetic makes. To read one, *turn* the word:
// rotate it left by 17 places. The exponent and the top of the fraction are then its low 16 bits, which are a code, and
// the other 48 bits are the payload, with a sign. So a test compares with a small constant, and a shift gives the
// payload.
//
//   code            value
//   up to fff0      a float
//   fff1 to fff7    an integer, a raw pointer, null, undefined, true, false or nil
//   fff8 to fffe    a common kind of cell
//   ffff            a rare cell; the low three bits of its address say what it is
//
// From fff1 to fffe a word is plain: its tag is its code with some bits flipped. An integer or a raw pointer that needs
// more than 48 bits is kept in a small cell of its own, and is said to be wide.
//
// A NaN is stored with the low four bits of its code cleared. No arithmetic on such floats sets those bits.
#pragma once

#include "vm/object/value.h"

namespace weft::packing {

inline constexpr int kCodeBits = gc::Slot::kCodeBits;
inline constexpr int kTurn = 64 - gc::Slot::kCodeShift;

inline constexpr uint16_t kLastFloatCode = 0xfff0, kRareCode = 0xffff;
inline constexpr uint16_t kFlippedBits = 0xfff7;

inline constexpr uint64_t kBitsClearedInNan = uint64_t{kRareCode - kLastFloatCode} << gc::Slot::kCodeShift;

constexpr uint64_t turned(uint64_t word) { return std::rotl(word, kTurn); }
constexpr uint64_t turned_back(uint64_t turned_word) { return std::rotr(turned_word, kTurn); }
constexpr uint16_t code_in(uint64_t word) { return static_cast<uint16_t>(word >> gc::Slot::kCodeShift); }
constexpr uint64_t payload_in(uint64_t word) {
  return static_cast<uint64_t>(static_cast<int64_t>(turned(word)) >> kCodeBits);
}
constexpr uint16_t code_of(Tag plain) { return static_cast<uint16_t>(plain) ^ kFlippedBits; }
constexpr uint64_t plain_word(Tag tag, uint64_t payload) { return turned_back(payload << kCodeBits | code_of(tag)); }

inline constexpr TagSet kPlainTags = [] {
  TagSet tags = 0;
  for (uint16_t code = kLastFloatCode + 1; code < kRareCode; code++) tags |= 1U << (code ^ kFlippedBits);
  return tags;
}();
static_assert(code_of(Tag::Float) == kLastFloatCode && code_of(Tag::Absent) == kRareCode &&
              code_of(Tag::Nil) + 1 == gc::Slot::kFirstCellCode && code_of(Tag::String) + 1 == kRareCode);

// The low three bits of a rare word's payload give its tag: 0 and 1 are the wide tags, and the rest Thread onwards.
inline constexpr uint64_t kRareBitsMask = 7, kWideTags = 2;
inline constexpr uint64_t kFirstWideTag = static_cast<uint64_t>(Tag::Pointer);
inline constexpr uint64_t kRareTagBias = static_cast<uint64_t>(Tag::Thread) - kWideTags;
static_assert(static_cast<uint64_t>(Tag::Integer) == kFirstWideTag + 1 &&
              kTagLimit - 1 - kRareTagBias <= kRareBitsMask);

constexpr uint64_t rare_word(Tag tag, uint64_t address) {
  uint64_t bits = static_cast<uint64_t>(tag) - (tag >= Tag::Thread ? kRareTagBias : kFirstWideTag);
  return turned_back((address | bits) << kCodeBits | kRareCode);
}

struct Wide : gc::Cell {
  uint64_t payload;
};

// False for a value that is rare, or is a NaN.
WEFT_INLINE constexpr bool try_pack(Value value, uint64_t& word) {
  if (!value.is_float()) [[likely]] {
    word = plain_word(value.tag(), value.payload());
    return payload_in(word) == value.payload() && value.tag() < Tag::Thread;
  }
  word = value.payload();
  return !__builtin_isnan(value.as_float());
}

// False for a rare word, and then the value is left as it was.
WEFT_INLINE bool try_unpack(uint64_t word, Value& value) {
  uint16_t code = code_in(word);
  if (code > kLastFloatCode && code != kRareCode) [[likely]] {
    value = {static_cast<Tag>(code ^ kFlippedBits), payload_in(word)};
    return true;
  }
  if (code == kRareCode) [[unlikely]]
    return false;
  value = {Tag::Float, word};
  return true;
}

WEFT_INLINE Value unpack(uint64_t word) {
  if (Value value; try_unpack(word, value)) [[likely]]
    return value;
  uint64_t address = payload_in(word) & ~kRareBitsMask, bits = payload_in(word) & kRareBitsMask;
  if (bits < kWideTags) return {static_cast<Tag>(kFirstWideTag + bits), std::bit_cast<const Wide*>(address)->payload};
  return {static_cast<Tag>(kRareTagBias + bits), address};
}

}  // namespace weft::packing
