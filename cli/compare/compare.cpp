#include "cli/compare/compare.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/compare/comparison.h"
#include "cli/compare/narrowing.h"
#include "cli/exit_status.h"
#include "cli/named_files.h"
#include "vm/embed/statistics_report.h"

namespace weft::cli {
namespace {

constexpr double kNoticeableSeconds = 0.1;

// A line on the terminal that the next one overwrites.
void show_progress(std::string_view text) {
  if (isatty(STDERR_FILENO)) fmt::print(stderr, "\r\033[K{}", text);
}

class Comparer {
 public:
  Comparer(Runner& runner, Run first) : runner_(runner), reference_(first) {
    result_.seed = runner.seed();
    // No later run has to wait for the input, so such a wait would count as the JIT's gain.
    if (first.seconds_without_input < kNoticeableSeconds) record(result_.rows[0], std::move(first));
  }

  // The settings take turns, so that a change in the machine's load falls on them all.
  const Comparison& finish(size_t rounds) {
    for (size_t round = 1; round <= rounds; round++) {
      for (Comparison::Row& row : result_.rows) {
        if (row.runs.size() == round) continue;
        show_progress(fmt::format("round {} of {}: --jit={}", round, rounds, setting_of(row.tier)));
        record(row, runner_.run(row.tier));
      }
    }
    // A time that is rounded may read the same in any number of runs at one speed.
    for (const char* extra_option : {"--slow-motion", ""}) {
      if (!find_fault()) break;
      show_progress("checking whether the difference also comes with --jit=off");
      reference_.add(runner_.run(Tier::Interpreter, extra_option));
    }
    result_.unsteady_places = reference_.unsteady_places();
    result_.files = reference_.compared_files();
    result_.fault = find_fault();
    if (result_.fault) {
      result_.fault->functions = narrow(runner_, reference_, result_.fault->tier, [](size_t count) {
        show_progress(fmt::format("narrowing the difference down: compiling {} functions", count));
      });
    }
    show_progress("");
    return result_;
  }

 private:
  void record(Comparison::Row& row, Run run) {
    if (row.tier == Tier::Interpreter) {
      reference_.add(run);
    } else if (reference_.first_difference(run)) {
      suspects_[static_cast<size_t>(row.tier)].push_back(run);
    }
    run.streams = {};
    run.files = {};
    row.runs.push_back(std::move(run));
  }

  // In the lowest tier that has one.
  std::optional<Comparison::Fault> find_fault() const {
    for (Tier tier : {Tier::Baseline, Tier::Optimized}) {
      for (const Run& run : suspects_[static_cast<size_t>(tier)]) {
        if (std::optional<Difference> difference = reference_.first_difference(run)) return {{tier, *difference, {}}};
      }
    }
    return std::nullopt;
  }

  Runner& runner_;
  Reference reference_;
  Comparison result_;
  std::array<std::vector<Run>, 3> suspects_;  // By tier. A later run with the JIT off may yet clear them.
};

// Progress would overwrite a last line that has no end.
void end_open_line(const Run& shown) {
  auto is_open = [](const std::string& text) { return !text.empty() && !text.ends_with('\n'); };
  if (isatty(STDERR_FILENO) && (is_open(shown.streams[0]) || is_open(shown.streams[1]))) std::fputc('\n', stderr);
}

}  // namespace

int compare(const CommandLine& command_line) {
  embed::StatisticsReport statistics;
  std::string error = find_clash(command_line);
  if (error.empty()) error = statistics.open(command_line.statistics_file.value_or(""));
  if (!error.empty()) {
    std::fprintf(stderr, "weft: %s\n", error.c_str());
    return kWrongUsage;
  }

  Runner runner(command_line);
  Run first = runner.run_and_show(Tier::Interpreter);
  int status = first.status;
  end_open_line(first);
  if (command_line.max_seconds && first.seconds >= *command_line.max_seconds && status != EXIT_SUCCESS) {
    std::fputs("weft: nothing is compared, since the run with --jit=off did not end within --max-time\n", stderr);
    return status;
  }

  Comparer comparer(runner, std::move(first));
  const Comparison& result = comparer.finish(command_line.compared_runs);
  std::string text = result.as_text();
  std::fwrite(text.data(), 1, text.size(), stderr);
  error = statistics.write_json(result.as_json());
  if (error.empty() && (std::ferror(stdout) || std::ferror(stderr))) error = "cannot write the output of --compare";
  if (!error.empty()) {
    std::fprintf(stderr, "weft: %s\n", error.c_str());
    if (status == EXIT_SUCCESS) status = EXIT_FAILURE;
  }
  return result.fault ? kDifferenceFound : status;
}

}  // namespace weft::cli
