#include "cli/reports.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "cli/stopping.h"
#include "jit/jit.h"
#include "vm/stack/runtime.h"

namespace weft::cli {
namespace {

void print_explanation(Runtime& runtime) {
  std::string text = runtime.options.highest_tier != Tier::Optimized
                         ? "weft: there is nothing to explain, since only --jit=on optimizes\n"
                         : jit::explain(*runtime.jit);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

}  // namespace

std::string Reports::open(const CommandLine& command_line) {
  std::string error;
  if (command_line.profile) error = profiler.prepare_profile(*command_line.profile);
  if (error.empty() && command_line.heap_snapshot_file)
    error = profiler.prepare_final_snapshot(*command_line.heap_snapshot_file);
  if (!error.empty() || !command_line.statistics_file) return error;
  std::string_view path = *command_line.statistics_file;
  std::FILE* file = path.empty() ? nullptr : std::fopen(path.data(), "we");
  if (!file && !path.empty()) return fmt::format("cannot open {} for --stats: {}", path, std::strerror(errno));
  statistics_.emplace(file);
  return {};
}

void Reports::begin(Thread& thread) {
  profiler.on_work = stop_at_signals;
  if (statistics_ || thread.runtime->options.explains) stop_at_signals();
  profiler.begin(thread);
}

void Reports::write(Thread& thread) {
  profiler.finish(thread);
  if (thread.runtime->options.explains) print_explanation(*thread.runtime);
  if (statistics_) statistics_->write(thread);
}

void Reports::before_exit(Thread& thread, int status) {
  write(thread);
  if (on_exit) on_exit(status);
}

}  // namespace weft::cli
