// An immutable run of bytes, followed by a NUL. Short ones are interned, so they are equal only if they are the same.
// JavaScript reads the bytes as Latin-1, and has other kinds of cell with this header: see vm/js/runtime/strings.h.
#pragma once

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
  bool is_wide() const { return kind == static_cast<uint8_t>(CellKind::WideString); }
  std::string_view bytes() const { return {data(), size_t{length} << is_wide()}; }

  bool equals(const String& other) const { return this == &other || (!is_interned() && view() == other.view()); }
  static uint32_t hash_of(std::string_view text);  // Never 0.
  uint32_t hash() { return cached_hash != 0 ? cached_hash : cached_hash = hash_of(bytes()); }

  uint32_t length;
  uint32_t cached_hash;  // Computed on first use for a long string.
};

}  // namespace weft
