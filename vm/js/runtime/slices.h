// A long substring need not be copied. Parsers that keep cutting the head off their input would take quadratic time.
//
// A slice is a rope whose two parts are one flat string, longer than the slice itself; it flattens like any other.
// It is at least half as long as that string, which bounds the memory that it keeps alive.
#pragma once

#include "vm/js/runtime/strings.h"

namespace weft::js {

struct Slice : Rope {
  static constexpr size_t kMinLength = 1024;

  // Null for any other string, and once it has been flattened.
  static const Slice* from(const String* string) {
    if (!is_rope(string)) return nullptr;
    auto* rope = static_cast<const Rope*>(string);
    return rope->right && rope->length < rope->right->length ? static_cast<const Slice*>(rope) : nullptr;
  }

  StringView units() const { return StringView(*left).slice(offset, offset + length); }

  uint32_t offset;
  uint32_t last_wide_unit;  // If `left` is wide: the position in it of a wide unit that this slice contains.
};

// As view_of, but leaves a slice as it is.
inline StringView units_of(Thread& thread, String* string) {
  const Slice* slice = Slice::from(string);
  return slice ? slice->units() : view_of(thread, string);
}

}  // namespace weft::js
