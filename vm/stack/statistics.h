// The figures that --stats and weft.stats() report.
#pragma once

#include <string_view>
#include <vector>

#include "vm/object/value.h"

namespace weft {

class Runtime;
struct JitStatistics;
namespace gc {
struct Statistics;
}

struct Statistic {
  std::string_view group, key;
  Value number;  // An integer for a count, a float for a time.
};

// Those of one group are adjacent.
std::vector<Statistic> gather_statistics(const Runtime& runtime);
std::vector<Statistic> gather_statistics(const JitStatistics& jit, const gc::Statistics& heap);

}  // namespace weft
