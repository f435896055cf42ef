// The counts of one or more processes, by the places in people's files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "vm/bytecode/counting.h"

namespace weft::profiler::coverage {

struct Tally {
  uint64_t count = 0;
  std::string name = {};  // Of a function.
};

using Tallies = std::map<CountedSite, Tally>;

// Here a site's `function` is 0, and its `number` counts the earlier sites of its kind at its place. So equal sites
// stand for the same code, however the file was loaded.
struct FileCounts {
  std::string text;
  Tallies tallies;
};

using Counts = std::map<std::string, FileCounts>;  // By real path, or by the URL that a source map gives.

void add(Counts& sum, Counts more);

// From one process of weft to another.
std::string encode(const Counts& counts);
std::optional<Counts> decode(std::string_view bytes);

}  // namespace weft::profiler::coverage
