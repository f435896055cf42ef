#include "vm/object/slot.h"

#include <cmath>
#include <limits>

namespace weft {

uint64_t Slot::pack_slowly(gc::Heap& heap, Value value) {
  // Lua shows the sign of a NaN.
  if (value.is_float())
    return std::bit_cast<uint64_t>(std::copysign(std::numeric_limits<double>::quiet_NaN(), value.as_float()));
  if (value.is_cell()) return packing::rare_pattern(value.tag()) | value.payload();
  WEFT_ASSERT(value.is_integer() || value.is_pointer());
  auto* wide =
      new (heap.allocate_unfilled(sizeof(packing::Wide))) packing::Wide{new_header(CellKind::Wide), value.payload()};
  return packing::rare_pattern(value.tag()) | std::bit_cast<uint64_t>(wide);
}

}  // namespace weft
