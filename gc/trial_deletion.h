// Finds dead cycles without looking at the whole heap, after Bacon and Rajan. It takes away the counts that the cells
// within reach of the candidates give each other. A cell that still has a count is held from outside, and restores what
// it reaches; the rest is garbage. The search stops at roots and at acyclic cells.
#pragma once

#include "gc/counter.h"

namespace weft::gc {

struct CycleYield {
  size_t freed, survived;  // In cells.
};

// All counts must be up to date.
CycleYield collect_cycles(Counter& counter);

}  // namespace weft::gc
