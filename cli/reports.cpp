#include "cli/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>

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

// Opening a file empties it, so none may be the script, or another option's.
std::string find_clash(const CommandLine& command_line) {
  std::set<std::string> names;
  if (command_line.profile) names.insert(command_line.profile->files.begin(), command_line.profile->files.end());
  std::vector<std::string> files(names.begin(), names.end());
  if (command_line.heap_snapshot_file) files.emplace_back(*command_line.heap_snapshot_file);
  if (command_line.statistics_file) files.emplace_back(*command_line.statistics_file);
  for (const std::string& file : files) {
    if (file.empty() || file.starts_with("/dev/")) continue;
    if (std::ranges::count(files, file) > 1) return fmt::format("two options would write {}", file);
    std::error_code missing;
    if (command_line.has_script() &&
        std::filesystem::equivalent(file, command_line.words[command_line.script_index], missing))
      return fmt::format("{} is the script, and would be overwritten", file);
  }
  return {};
}

}  // namespace

std::string Reports::open(const CommandLine& command_line) {
  std::string error = find_clash(command_line);
  if (error.empty() && command_line.profile) error = profiler.prepare_profile(*command_line.profile);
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
  write(thread);
  if (on_exit) on_exit(status);
}

}  // namespace weft::cli
