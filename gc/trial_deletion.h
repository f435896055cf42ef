// Finds dead cycles without looking at the whole heap, after Bacon and Rajan. It takes away the counts that the cells
// within reach of the candidates give each other. A cell that still has a count is held from outside, and restores what
// it reaches; the rest is garbage.
//
// Any set of cells can be tried, if all others are taken to be live. So the search stops at roots, at acyclic and
// tenured cells, and when its budget is spent. It goes breadth first, so that garbage comes before the live data that
// it points to.
#pragma once

#include "gc/counter.h"

namespace weft::gc {

struct CycleBudget {
  size_t candidates;  // Any beyond these wait for another run.
  size_t bytes;       // Of all the cells that are tried.
};

struct CycleYield {
  bool was_in_vain() const { return freed < survived / 16; }

  size_t freed, survived;  // In cells.
};

// All increments must have been applied. Leaves decrements for what the garbage held.
CycleYield collect_cycles(Counter& counter, CycleBudget budget);

}  // namespace weft::gc
