#include "cli/statistics_report.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "vm/stack/statistics.h"

namespace weft::cli {
namespace {

std::string figure(Value number) {
  return number.is_integer() ? std::to_string(number.as_integer()) : fmt::format("{:.3f}", number.as_float());
}

std::string as_table(std::span<const Statistic> statistics) {
  std::string text;
  for (const auto& [group, key, number] : statistics)
    text += fmt::format("{:<28}{:>14}\n", fmt::format("{}.{}", group, key), figure(number));
  return text;
}

std::string as_json(std::span<const Statistic> statistics) {
  std::string text = "{";
  std::string_view open_group;
  for (const auto& [group, key, number] : statistics) {
    text += group == open_group ? "," : fmt::format("{}\n  \"{}\": {{", open_group.empty() ? "" : "\n  },", group);
    text += fmt::format("\n    \"{}\": {}", key, figure(number));
    open_group = group;
  }
  return text + "\n  }\n}\n";
}

}  // namespace

void StatisticsReport::write(Thread& thread) {
  std::vector<Statistic> statistics = gather_statistics(*thread.runtime);
  std::fflush(stdout);
  if (!json_file_) {
    std::fputs(as_table(statistics).c_str(), stderr);
  } else if (std::fputs(as_json(statistics).c_str(), json_file_) == EOF || std::fflush(json_file_) == EOF) {
    std::fprintf(stderr, "weft: cannot write the statistics: %s\n", std::strerror(errno));
  }
}

}  // namespace weft::cli
