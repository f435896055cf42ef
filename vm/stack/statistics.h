// The figures that --stats and weft.stats() report.
#pragma once

#include <string_view>
#include <vector>

#include "vm/object/value.h"

namespace weft {

class Runtime;

struct Statistic {
  std::string_view group, key;
  Value number;  // An integer for a count, a float for a time.
};

std::vector<Statistic> gather_statistics(const Runtime& runtime);  // Those of one group are adjacent.

}  // namespace weft
