// The counts of one or more processes, by place in the original source files.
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

// The form in which a child process hands its counts to the parent.
std::string encode(const Counts& counts);
std::optional<Counts> decode(std::string_view bytes);

}  // namespace weft::profiler::coverage
