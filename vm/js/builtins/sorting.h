// The sort of array_sort.cpp, for typed arrays to use too.
#pragma once

#include <vector>

#include "vm/js/builtins/builtins.h"

namespace weft::js {

// The positions of the keys, in the order that a comparator gives them.
Result<std::vector<uint32_t>> sorted_order(Thread& thread, Value comparator, const ValueList& keys);

}  // namespace weft::js
