// How a value is packed into one word, to lie in the heap. Registers and the stack hold whole Values.
//
// A float is its own bits. Of all the NaNs only two are ever stored, one of each sign, which leaves free every word
// whose top 17 bits, its prefix, are above 0x1fff0. The other 47 bits are then the payload.
//
//   prefix              value
//   up to 1fff0         a float
//   1fff1               a rare cell; the low three bits of its address say what it is
//   1fff2 to 1fff7      a string, table, function, userdata, instance or symbol
//   1fff8 to 1fffd      nil, false, true, undefined, null or a raw pointer
//   1fffe and 1ffff     an integer of 48 bits; a negative one is its own bits too
//
// From 1fff2 to 1fffe a word is plain: its tag is its prefix with some bits flipped. An integer or a raw pointer that
// does not fit is kept in a small cell of its own, and is said to be wide.
#pragma once

#include "vm/object/value.h"

namespace weft::packing {

inline constexpr int kPayloadBits = gc::Slot::kPayloadBits;
inline constexpr uint64_t kPayloadMask = (uint64_t{1} << kPayloadBits) - 1;

inline constexpr uint64_t kRarePrefix = gc::Slot::kFirstCellPrefix;
inline constexpr uint64_t kFirstPlainPrefix = kRarePrefix + 1, kPlainPrefixes = 13;
inline constexpr uint64_t kNegativePrefix = kFirstPlainPrefix + kPlainPrefixes;
inline constexpr uint64_t kFlippedBits = 0x1fff8;

// Of a plain word, in its place.
constexpr uint64_t prefix_of(Tag tag) { return (static_cast<uint64_t>(tag) ^ kFlippedBits) << kPayloadBits; }
constexpr bool has_plain_tag(uint64_t word, Tag tag) { return word >> kPayloadBits == prefix_of(tag) >> kPayloadBits; }

inline constexpr TagSet kPlainTags = [] {
  TagSet tags = 0;
  for (uint64_t prefix = kFirstPlainPrefix; prefix < kNegativePrefix; prefix++) tags |= 1U << (prefix ^ kFlippedBits);
  return tags;
}();
static_assert(prefix_of(Tag::String) >> kPayloadBits == kFirstPlainPrefix &&
              prefix_of(Tag::Nil) >> kPayloadBits == kRarePrefix + gc::Slot::kCellPrefixes &&
              prefix_of(Tag::Integer) == uint64_t{0xffff} << 48);

// The low bits of a rare word count the two wide tags, and then those that are beyond the plain ones.
inline constexpr uint64_t kRareBitsMask = 7, kWideTags = 2;
inline constexpr uint64_t kFirstWideTag = static_cast<uint64_t>(Tag::Pointer);
inline constexpr uint64_t kRareTagBias = static_cast<uint64_t>(Tag::Thread) - kWideTags;
static_assert(static_cast<uint64_t>(Tag::Integer) == kFirstWideTag + 1 &&
              kTagLimit - 1 - kRareTagBias <= kRareBitsMask);

// A rare word without its address.
constexpr uint64_t rare_pattern(Tag tag) {
  return kRarePrefix << kPayloadBits |
         (static_cast<uint64_t>(tag) - (tag >= Tag::Thread ? kRareTagBias : kFirstWideTag));
}

struct Wide : gc::Cell {
  uint64_t payload;
};

// False for a value that is rare, or is a NaN.
WEFT_INLINE constexpr bool try_pack(Value value, uint64_t& word) {
  word = value.payload();
  if (word >> kPayloadBits == 0 && (tag_bit(value.tag()) & kPlainTags) != 0) [[likely]] {
    word |= prefix_of(value.tag());
    return true;
  }
  if (value.is_float()) return !__builtin_isnan(value.as_float());
  return value.is_integer() && word >> kPayloadBits == kNegativePrefix;
}

// False for a rare word, and then the value is left as it was.
WEFT_INLINE bool try_unpack(uint64_t word, Value& value) {
  uint64_t prefix = word >> kPayloadBits;
  if (prefix - kFirstPlainPrefix < kPlainPrefixes) [[likely]] {
    value = {static_cast<Tag>(prefix ^ kFlippedBits), word & kPayloadMask};
    return true;
  }
  if (prefix == kRarePrefix) [[unlikely]]
    return false;
  value = {prefix == kNegativePrefix ? Tag::Integer : Tag::Float, word};
  return true;
}

WEFT_INLINE Value unpack(uint64_t word) {
  if (Value value; try_unpack(word, value)) [[likely]]
    return value;
  uint64_t address = word & gc::Slot::kAddressMask, bits = word & kRareBitsMask;
  if (bits < kWideTags) return {static_cast<Tag>(kFirstWideTag + bits), std::bit_cast<const Wide*>(address)->payload};
  return {static_cast<Tag>(kRareTagBias + bits), address};
}

}  // namespace weft::packing
