// A full run frees every cell that it has not marked, except the acyclic ones, which a table may still give back to the
// program. So all that an acyclic cell refers to must be acyclic too.
#pragma once

#include "gc/base.h"
#include "gc/cell.h"

namespace weft::gc {

// For a new cell whose kind is not acyclic, but which will only ever refer to acyclic cells.
inline void declare_acyclic(Cell& cell) {
  WEFT_ASSERT((cell.state & Cell::kOld) == 0);
  cell.add_state(Cell::kAcyclic);
}

}  // namespace weft::gc
