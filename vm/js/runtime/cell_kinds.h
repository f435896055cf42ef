// How the collector sees JavaScript's cells.
#pragma once

#include "gc/heap.h"

namespace weft::js {

void register_cell_kinds(gc::Heap& heap);

}  // namespace weft::js
