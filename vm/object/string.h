// An immutable run of bytes, followed by a NUL. Short ones are interned, so they are equal only if they are the same.
// What the bytes mean is for a language to say. Wide strings, ropes and symbols begin with this header too.
#pragma once

#include <bit>
#include <string_view>

#include "vm/object/value.h"

namespace weft {

class String : public gc::Cell {
 public:
  static constexpr size_t kMaxInternedLength = 40;
  static constexpr size_t kMaxLength = 0x7fffffff;

  bool is_interned() const { return length <= kMaxInternedLength; }
  const char* data() const { return reinterpret_cast<const char*>(this + 1); }
  char* data() { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() const { return {data(), length}; }
  bool is_wide() const { return is_kind(*this, CellKind::WideString); }
  std::string_view bytes() const { return {data(), size_t{length} << is_wide()}; }

  bool equals(const String& other) const { return this == &other || (!is_interned() && view() == other.view()); }
  static uint32_t hash_of(std::string_view text);  // Never 0.
  uint32_t hash() { return cached_hash != 0 ? cached_hash : cached_hash = hash_of(bytes()); }

  // The bits of `detail`. They are only ever set.
  enum Mark : uint8_t {
    kOverrideNumber = 7,  // A mask for 1 + the Override that this string names, or 0 if it names none.
    kRawBytes = 0x20,     // It was decoded from bytes that were no UTF-8, and some of its units stand for those.
    kKnownAscii = 0x40,
    kSpelled = 0x80,  // A program has spelled it out as a field.
  };
  bool has(Mark mark) const { return (detail & mark) != 0; }
  void set(Mark mark) { detail |= mark; }

  uint8_t override_bit() const { return static_cast<uint8_t>((1U << (name_bits() & kOverrideNumber)) >> 1); }
  void set_override_bit(uint8_t bit) { detail = name_bits() | static_cast<uint8_t>(std::bit_width(bit)); }
  bool is_spelled() const { return has(kSpelled); }
  void mark_spelled() { detail = name_bits() | kSpelled; }

  uint32_t length;
  uint32_t cached_hash;  // Computed on first use for a long string.

 private:
  uint8_t name_bits() const {
    WEFT_ASSERT(!is_kind(*this, CellKind::Rope));
    return detail;
  }
};

}  // namespace weft
