#include "vm/embed/statistics_report.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <span>

namespace weft::embed {
namespace {

std::string figure(Value number) {
  return number.is_integer() ? std::to_string(number.as_integer()) : fmt::format("{:.3f}", number.as_float());
}

// Unlike getrusage's figure, this leaves out the process that started weft.
int64_t peak_resident_bytes() {
  std::FILE* file = std::fopen("/proc/self/status", "re");
  if (!file) return 0;
  long kilobytes = 0;
  for (char line[256]; kilobytes == 0 && std::fgets(line, sizeof line, file);)
    std::sscanf(line, "VmHWM: %ld", &kilobytes);
  std::fclose(file);
  return kilobytes << 10;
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

std::string write_to(std::FILE* file, const std::string& text) {
  if (std::fputs(text.c_str(), file) != EOF && std::fflush(file) != EOF) return {};
  return fmt::format("cannot write the statistics: {}", std::strerror(errno));
}

}  // namespace

std::string StatisticsReport::open(std::string_view path) {
  if (path.empty()) return {};
  json_file_ = std::fopen(std::string(path).c_str(), "we");
  return json_file_ ? "" : fmt::format("cannot open {} for --stats: {}", path, std::strerror(errno));
}

std::string StatisticsReport::write(std::vector<Statistic> statistics) {
  statistics.push_back({"process", "peak_resident_bytes", Value::integer(peak_resident_bytes())});
  std::fflush(stdout);
  if (json_file_) return write_json(as_json(statistics));
  return write_to(stderr, as_table(statistics));
}

std::string StatisticsReport::write_json(const std::string& text) {
  return json_file_ ? write_to(json_file_, text) : "";
}

}  // namespace weft::embed
