#include "vm/object/slot.h"

#include <limits>

namespace weft {

uint64_t Slot::pack_slowly(gc::Heap& heap, Value value) {
  // The quiet bit keeps it a NaN, whatever else is cleared.
  constexpr auto kQuietNan = std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN());
  if (value.is_float()) return (value.payload() | kQuietNan) & ~packing::kBitsClearedInNan;
  if (value.is_cell()) return packing::rare_word(value.tag(), value.payload());
  WEFT_ASSERT(value.is_integer() || value.is_pointer());
  auto* wide =
      new (heap.allocate_unfilled(sizeof(packing::Wide))) packing::Wide{new_header(CellKind::Wide), value.payload()};
  return packing::rare_word(value.tag(), std::bit_cast<uint64_t>(wide));
}

}  // namespace weft
