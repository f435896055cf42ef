#include <algorithm>

#include "vm/js/builtins/sorting.h"
#include "vm/js/builtins/typed_array.h"
#include "vm/js/runtime/memory.h"

namespace weft::js {
namespace {

// Elements are mapped to unsigned integers that have the same order, sorted as those, and mapped back.
template <class Bits>
void sort_as_bits(TypedArray& array, bool is_signed, Bits infinity = 0) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  std::span elements(reinterpret_cast<Bits*>(array.data), array.length);
  bool is_float = infinity != 0;
  for (Bits& bits : elements) {
    if (is_float && (bits & ~kSign) > infinity) bits &= ~kSign;  // Every NaN comes last.
    bits = is_float && (bits & kSign) ? ~bits : is_signed ? bits ^ kSign : bits;
  }
  std::ranges::sort(elements);
  for (Bits& bits : elements) bits = is_float && !(bits & kSign) ? ~bits : is_signed ? bits ^ kSign : bits;
}

void sort_numerically(TypedArray& array) {
  switch (array.element_kind) {
    case ElementKind::Int8: return sort_as_bits<uint8_t>(array, true);
    case ElementKind::Uint8:
    case ElementKind::Uint8Clamped: return sort_as_bits<uint8_t>(array, false);
    case ElementKind::Int16: return sort_as_bits<uint16_t>(array, true);
    case ElementKind::Uint16: return sort_as_bits<uint16_t>(array, false);
    case ElementKind::Int32: return sort_as_bits<uint32_t>(array, true);
    case ElementKind::Uint32: return sort_as_bits<uint32_t>(array, false);
    case ElementKind::Float16: return sort_as_bits<uint16_t>(array, true, 0x7c00);
    case ElementKind::Float32: return sort_as_bits(array, true, std::bit_cast<uint32_t>(HUGE_VALF));
    case ElementKind::Float64: return sort_as_bits(array, true, std::bit_cast<uint64_t>(HUGE_VAL));
    case ElementKind::BigInt64: return sort_as_bits<uint64_t>(array, true);
    case ElementKind::BigUint64: return sort_as_bits<uint64_t>(array, false);
  }
}

}  // namespace

Result<Value> sort_typed_array(Thread& thread, TypedArray& array, Value comparator) {
  if (comparator.is_undefined()) {
    sort_numerically(array);
    return &array;
  }
  ValueList values;
  for (uint64_t index = 0; index < array.length; ++index)
    TRY(append_within_limit(thread, values, array.get_element(thread, index)));
  uint64_t index = 0;
  for (uint32_t position : TRY(sorted_order(thread, comparator, values)))
    TRY(array.set_element(thread, index++, values[position]));
  return &array;
}

}  // namespace weft::js
