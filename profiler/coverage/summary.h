// The counts as every report shows them: by lines, choices and functions.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/coverage/counts.h"

namespace weft::profiler::coverage {

struct Share {
  void add(uint64_t count) {
    total++;
    if (count > 0) reached++;
  }
  std::string as_text() const;  // Such as "2/3 66.6%". It is rounded down, so that only all is 100%.

  size_t reached = 0, total = 0;
};

struct Shares {
  Share lines, branches, functions;
};

struct Line {
  struct Function {
    std::string name;  // Printable, and no other in its file has it.
    uint64_t calls;
  };
  using Choice = std::vector<uint64_t>;  // How often it went each way.

  // The highest count among the line's statements. If it has none, the highest among its functions and choices.
  uint64_t count = 0;
  std::vector<Function> functions;
  std::vector<Choice> choices;
};

struct CoveredFile {
  std::string_view path, text;
  std::string name;  // Printable, and relative if the file is below the folder in which weft began.
  std::map<int, Line> lines;
  Shares shares;
};

struct Summary {
  Summary(const Counts& counts, std::string_view folder);  // It points into the counts.

  std::vector<CoveredFile> files;
  Shares shares;
};

}  // namespace weft::profiler::coverage
