#include "profiler/coverage/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <numeric>
#include <set>

#include "profiler/text.h"

namespace weft::profiler::coverage {
namespace {

// Readers of lcov know a function by its name alone, and end that at a comma.
std::string distinct_name(std::string_view given, int line, std::set<std::string>& taken) {
  std::string plain = given.empty() ? "(anonymous)" : printable(given);
  std::ranges::replace(plain, ',', ' ');
  std::string name = given.empty() || taken.contains(plain) ? fmt::format("{}:{}", plain, line) : plain;
  if (taken.contains(name)) name += fmt::format("#{}", taken.size() + 1);
  taken.insert(name);
  return name;
}

uint64_t count_without_statement(const Line& line) {
  uint64_t most = 0;
  for (const Line::Function& function : line.functions) most = std::max(most, function.calls);
  for (const Line::Choice& ways : line.choices) most = std::max(most, std::reduce(ways.begin(), ways.end()));
  return most;
}

std::map<int, Line> lines_of(const Tallies& tallies) {
  std::map<int, Line> lines;
  std::set<int> with_statement;
  std::set<std::string> names;
  for (const auto& [site, tally] : tallies) {
    Line& line = lines.try_emplace(lines.end(), site.line)->second;
    if (site.kind == CountedSite::kStatement) {
      line.count = std::max(line.count, tally.count);
      with_statement.insert(with_statement.end(), site.line);
    } else if (site.kind == CountedSite::kFunction) {
      line.functions.push_back({distinct_name(tally.name, site.line, names), tally.count});
    } else {
      if (site.way == 0 || line.choices.empty()) line.choices.emplace_back();
      line.choices.back().push_back(tally.count);
    }
  }
  for (auto& [number, line] : lines) {
    if (!with_statement.contains(number)) line.count = count_without_statement(line);
  }
  return lines;
}

void add_line(Shares& shares, const Line& line) {
  shares.lines.add(line.count);
  for (const Line::Function& function : line.functions) shares.functions.add(function.calls);
  for (const Line::Choice& ways : line.choices) {
    for (uint64_t count : ways) shares.branches.add(count);
  }
}

}  // namespace

std::string Share::as_text() const {
  if (total == 0) return "-";
  size_t tenths = reached * 1000 / total;
  return fmt::format("{}/{} {:3}.{}%", reached, total, tenths / 10, tenths % 10);
}

Summary::Summary(const Counts& counts, std::string_view folder) {
  std::string prefix = std::string(folder) + '/';
  for (const auto& [path, counted] : counts) {
    std::string name = printable(path.substr(path.starts_with(prefix) ? prefix.size() : 0), PATH_MAX);
    files.push_back({path, counted.text, std::move(name), lines_of(counted.tallies), {}});
    for (const auto& [number, line] : files.back().lines) {
      add_line(files.back().shares, line);
      add_line(shares, line);
    }
  }
}

}  // namespace weft::profiler::coverage
