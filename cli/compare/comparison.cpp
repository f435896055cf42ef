#include "cli/compare/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "vm/bytecode/source_text.h"

namespace weft::cli {
namespace {

constexpr size_t kMaxFunctionsListed = 10, kMaxFilesListed = 5, kMaxPlacesListed = 10;

// The run of median time gives the other figures too.
struct Summary {
  explicit Summary(std::vector<Run> runs) {
    std::ranges::sort(runs, {}, &Run::seconds);
    median = runs[(runs.size() - 1) / 2];
    fastest = runs.front().seconds;
    slowest = runs.back().seconds;
  }

  Run median;
  double fastest, slowest;
};

bool has_compiled(const Comparison::Row& row) {
  // A run that has died left no figures.
  return std::ranges::any_of(row.runs,
                             [](const Run& run) { return run.baseline_functions > 0 || run.peak_bytes == 0; });
}

std::string describe(const Comparison::Fault& fault) {
  const auto& [place, expected, actual] = fault.difference;
  std::string text = fmt::format("The results DIFFER, first in {}:\n  --jit={:<9} {}\n  --jit={:<9} {}\n", place, "off",
                                 expected, setting_of(fault.tier), actual);
  size_t count = fault.functions.size();
  if (count == 0) return text + "No function's compilation could be shown to cause it.\n";
  if (count == 1) return text + fmt::format("Compiling this function alone causes it:\n  {}\n", fault.functions[0]);
  text += fmt::format("Compiling these {} functions causes it:\n", count);
  for (size_t index = 0; index < std::min(count, kMaxFunctionsListed); index++)
    text += fmt::format("  {}\n", fault.functions[index]);
  return count > kMaxFunctionsListed ? text + "  ...\n" : text;
}

std::string describe_files(const std::vector<std::string>& names) {
  std::string text = names.empty() ? "Files compared: none" : "Files compared: ";
  for (size_t index = 0; index < std::min(names.size(), kMaxFilesListed); index++)
    text += (index == 0 ? "" : ", ") + printable(names[index]);
  if (names.size() > kMaxFilesListed) text += fmt::format(" and {} more", names.size() - kMaxFilesListed);
  return text + ". What C modules and child processes write is not compared.\n";
}

std::string describe_unsteady(const std::vector<std::string>& places) {
  std::string text;
  for (size_t index = 0; index < std::min(places.size(), kMaxPlacesListed); index++)
    text += fmt::format("Not compared, because it also differs between runs with the JIT off: {}.\n", places[index]);
  if (places.size() <= kMaxPlacesListed) return text;
  return text +
         fmt::format("Nor are {} more such places, which --stats=FILE lists.\n", places.size() - kMaxPlacesListed);
}

}  // namespace

std::string Comparison::as_text() const {
  constexpr std::string_view kColumns = "{:<9}{:>10}  {:<20}{:>9}{:>13}{:>10}{:>11}{:>8}\n";
  std::string text = '\n' + fmt::format(kColumns, "--jit", "time", "(fastest, slowest)", "speed-up", "peak memory",
                                        "baseline", "optimized", "deopts");
  double interpreted = Summary(rows[0].runs).median.seconds;
  for (const Row& row : rows) {
    auto [run, fastest, slowest] = Summary(row.runs);
    text += fmt::format(kColumns, setting_of(row.tier), fmt::format("{:.3f} s", run.seconds),
                        fmt::format("({:.3f}, {:.3f})", fastest, slowest),
                        fmt::format("{:.2f}x", interpreted / run.seconds),
                        fmt::format("{:.1f} MB", static_cast<double>(run.peak_bytes) / (1 << 20)),
                        run.baseline_functions, run.optimized_functions, run.deopts);
  }
  size_t count = rows[0].runs.size();
  text += fmt::format("{}, with --seed={}.\n",
                      count == 1 ? "One run of each" : fmt::format("Medians of {} runs", count), seed);
  text += describe_files(files) + describe_unsteady(unsteady_places);
  if (fault) return text + describe(*fault);
  if (std::ranges::none_of(rows, has_compiled))
    text += "No function ran for long enough to be compiled; --stress=jit compiles at once.\n";
  if (!unsteady_places.empty()) return text + "All else is the same under each setting.\n";
  return text + (files.empty() ? "Output" : "Files, output") + " and exit status are the same under each setting.\n";
}

std::string Comparison::as_json() const {
  using Json = nlohmann::ordered_json;
  Json json{{"seed", seed}, {"runs", rows[0].runs.size()}};
  double interpreted = Summary(rows[0].runs).median.seconds;
  for (const Row& row : rows) {
    auto [run, fastest, slowest] = Summary(row.runs);
    json["jit"][std::string(setting_of(row.tier))] = {{"seconds", run.seconds},
                                                      {"fastest_seconds", fastest},
                                                      {"slowest_seconds", slowest},
                                                      {"speed_up", interpreted / run.seconds},
                                                      {"peak_bytes", run.peak_bytes},
                                                      {"baseline_functions", run.baseline_functions},
                                                      {"optimized_functions", run.optimized_functions},
                                                      {"deopts", run.deopts}};
  }
  json["files"] = files;
  json["unsteady"] = unsteady_places;
  json["difference"] = nullptr;
  if (fault) {
    json["difference"] = {{"jit", setting_of(fault->tier)},
                          {"place", fault->difference.place},
                          {"expected", fault->difference.expected},
                          {"actual", fault->difference.actual},
                          {"functions", fault->functions}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::cli
