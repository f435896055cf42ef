// A stable merge sort that stays sound whatever a script's comparator answers.
#pragma once

#include "vm/js/builtins/builtins.h"

namespace weft::js {

// The comparator is callable.
Result<void> sort_values(Thread& thread, ValueList& values, Value comparator);

}  // namespace weft::js
