// A row for each file, with the first of its lines that never ran.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "profiler/coverage/formats.h"

namespace weft::profiler::coverage {
namespace {

constexpr size_t kMaxRanges = 6;

using Row = std::array<std::string, 5>;

// A range goes on over lines that have no code.
std::string lines_not_run(const CoveredFile& file) {
  std::vector<std::pair<int, int>> ranges;
  bool is_in_range = false;
  for (const auto& [number, line] : file.lines) {
    if (line.count == 0 && !is_in_range) ranges.emplace_back(number, number);
    is_in_range = line.count == 0;
    if (is_in_range) ranges.back().second = number;
  }
  std::string text;
  for (size_t index = 0; index < std::min(ranges.size(), kMaxRanges); index++) {
    auto [first, last] = ranges[index];
    text += fmt::format("{}{}", index == 0 ? "" : ", ", first);
    if (last != first) text += fmt::format("-{}", last);
  }
  return ranges.size() > kMaxRanges ? text + ", ..." : text;
}

Row row_for(std::string name, const Shares& shares, std::string not_run) {
  return {std::move(name), shares.lines.as_text(), shares.branches.as_text(), shares.functions.as_text(),
          std::move(not_run)};
}

}  // namespace

void write_table(const Summary& summary, Output& output) {
  if (summary.files.empty()) return output.write("No file was covered: none was loaded, apart from libraries.\n");
  std::vector<Row> rows{{"file", "lines", "branches", "functions", "not run"}};
  for (const CoveredFile& file : summary.files) rows.push_back(row_for(file.name, file.shares, lines_not_run(file)));
  if (summary.files.size() > 1) rows.push_back(row_for("all", summary.shares, ""));

  std::array<size_t, 4> widths{};
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); column++)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const Row& row : rows) {
    output.print("{:<{}}   {:>{}}   {:>{}}   {:>{}}{}{}\n", row[0], widths[0], row[1], widths[1], row[2], widths[2],
                 row[3], widths[3], row[4].empty() ? "" : "   ", row[4]);
  }
}

}  // namespace weft::profiler::coverage
