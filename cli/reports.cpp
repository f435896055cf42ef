#include "cli/reports.h"

#include "cli/named_files.h"
#include "cli/stopping.h"
#include "jit/jit.h"
#include "vm/node/system/standard_streams.h"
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
  std::string error = find_clash(command_line);
  if (error.empty() && command_line.profile) error = profiler.prepare_profile(*command_line.profile);
  if (error.empty() && command_line.heap_snapshot_file)
    error = profiler.prepare_final_snapshot(*command_line.heap_snapshot_file);
  if (!error.empty() || !command_line.statistics_file) return error;
  return statistics_.emplace().open(*command_line.statistics_file);
}

void Reports::begin(Thread& thread) {
  profiler.on_work = stop_for_reports;
  if (statistics_ || thread.runtime->options.explains) stop_for_reports();
  profiler.begin(thread);
}

void Reports::write(Thread& thread) {
  profiler.finish(thread);
  if (thread.runtime->options.explains) print_explanation(*thread.runtime);
  if (statistics_) statistics_->write(thread);
}

void Reports::before_exit(Thread& thread, int status) {
  js::node::restore_terminal();
  write(thread);
  if (on_exit) on_exit(status);
}

}  // namespace weft::cli
