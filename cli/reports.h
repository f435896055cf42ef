// What the command line asks to have written by the end: statistics, an explanation, profiles and a heap snapshot.
#pragma once

#include <optional>

#include "cli/command_line.h"
#include "profiler/coverage/coverage.h"
#include "vm/embed/engine.h"
#include "vm/embed/statistics_report.h"
#include "vm/stack/exit_observer.h"

namespace weft::cli {

class Reports final : public ExitObserver {
 public:
  std::string open(const CommandLine& command_line);  // An error's text, or nothing.
  void begin(Thread& thread);
  void finish_profiles(Thread& thread);
  CoverageProbe* coverage() const { return coverage_; }  // Null if nothing is to be counted.
  void finish_coverage();
  void abandon_coverage();     // For when the program cannot be started.
  bool write(Thread& thread);  // Writes the remaining reports. Gives whether all could be written.
  int before_exit(Thread& thread, int status) override;

  std::function<void(int status)> on_exit;  // After all has been written. May be empty.

 private:
  std::string open_coverage(const CommandLine& command_line);
  void note(const std::string& error);  // Reports the error, unless it is empty.

  embed::Engine& engine_ = embed::Engine::get();
  bool has_failed_ = false;
  profiler::coverage::Coverage* coverage_ = nullptr;
  std::optional<embed::StatisticsReport> statistics_;
};

}  // namespace weft::cli
