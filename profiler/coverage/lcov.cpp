// The trace file of lcov, as the manual of its `geninfo` describes it.
#include <algorithm>
#include <cstdio>

#include "profiler/coverage/formats.h"
#include "vm/support/files.h"

namespace weft::profiler::coverage {
namespace {

void write_functions(const CoveredFile& file, Output& output) {
  for (const auto& [number, line] : file.lines) {
    for (const Line::Function& function : line.functions) output.print("FN:{},{}\n", number, function.name);
  }
  for (const auto& [number, line] : file.lines) {
    for (const Line::Function& function : line.functions) output.print("FNDA:{},{}\n", function.calls, function.name);
  }
  output.print("FNF:{}\nFNH:{}\n", file.shares.functions.total, file.shares.functions.reached);
}

// The ways of a choice that was never reached have a dash for their count.
void write_branches(const CoveredFile& file, Output& output) {
  for (const auto& [number, line] : file.lines) {
    for (size_t choice = 0; choice < line.choices.size(); choice++) {
      const Line::Choice& ways = line.choices[choice];
      bool was_reached = std::ranges::max(ways) > 0;
      for (size_t way = 0; way < ways.size(); way++)
        output.print("BRDA:{},{},{},{}\n", number, choice, way, was_reached ? std::to_string(ways[way]) : "-");
    }
  }
  output.print("BRF:{}\nBRH:{}\n", file.shares.branches.total, file.shares.branches.reached);
}

}  // namespace

void write_lcov(const Summary& summary, Output& output) {
  for (const CoveredFile& file : summary.files) {
    // One such file would make genhtml give up.
    if (!is_file(std::string(file.path)) || file.path.find_first_of("\r\n") != file.path.npos) {
      std::fprintf(stderr, "weft: the lcov file leaves out %s, which its readers could not open\n", file.name.c_str());
      continue;
    }
    output.print("TN:\nSF:{}\n", file.path);
    write_functions(file, output);
    write_branches(file, output);
    for (const auto& [number, line] : file.lines) output.print("DA:{},{}\n", number, line.count);
    output.print("LF:{}\nLH:{}\nend_of_record\n", file.shares.lines.total, file.shares.lines.reached);
  }
}

}  // namespace weft::profiler::coverage
