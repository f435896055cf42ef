#include "cli/reports.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/named_files.h"
#include "cli/stopping.h"
#include "vm/node/system/standard_streams.h"
#include "vm/stack/runtime.h"
#include "vm/support/written_files.h"

namespace weft::cli {
namespace {

std::string print_explanation(const std::string& text) {
  std::fflush(stdout);
  return std::fputs(text.c_str(), stderr) == EOF ? "cannot write the explanation" : "";
}

struct {
  Reports* reports;
  Runtime* runtime;
  pid_t system_thread;
} unwritten;

// Writes the reports when a C module calls `exit`. If the call comes from the module's own thread or child process, the
// runtime cannot safely be read.
void report_at_exit(int status, void*) {
  if (unwritten.reports == nullptr) return;
  if (gettid() != unwritten.system_thread) return unwritten.reports->finish_coverage();
  int corrected = unwritten.reports->before_exit(*unwritten.runtime->current_thread, status);
  if (corrected != status) std::exit(corrected);  // glibc goes on with the handlers that are left.
}

}  // namespace

std::string Reports::open(const CommandLine& command_line) {
  std::string error = find_clash(command_line);
  if (error.empty() && command_line.profile) error = engine_.profiler.prepare_profile(*command_line.profile);
  if (error.empty() && command_line.heap_snapshot_file)
    error = engine_.profiler.prepare_final_snapshot(*command_line.heap_snapshot_file);
  if (error.empty() && !command_line.written_list.empty() &&
      !written_files::begin_journal(command_line.written_list.c_str()))
    error = fmt::format("cannot write {}: {}", command_line.written_list, std::strerror(errno));
  if (error.empty()) error = open_coverage(command_line);
  if (!error.empty() || !command_line.statistics_file) return error;
  return statistics_.emplace().open(*command_line.statistics_file);
}

std::string Reports::open_coverage(const CommandLine& command_line) {
  using profiler::coverage::Coverage;
  if (command_line.coverage_files.empty() && !Coverage::is_asked_by_parent()) return {};
  // Where npm, LuaRocks and Debian put what they install.
  [[clang::no_destroy]] static Coverage coverage({"/node_modules/", "/lua_modules/", "/share/lua/"});
  coverage_ = &coverage;
  return coverage.open(command_line.coverage_files);
}

void Reports::finish_coverage() {
  if (coverage_ == nullptr) return;
  for (const std::string& error : coverage_->finish()) note(error);
}

void Reports::abandon_coverage() {
  if (coverage_ != nullptr) coverage_->abandon();
}

void Reports::begin(Thread& thread) {
  engine_.profiler.on_work = stop_for_reports;
  if (statistics_ || thread.runtime->options.explains) stop_for_reports();
  if (coverage_ != nullptr) stop_for_reports();
  engine_.profiler.begin(thread);
  unwritten = {this, thread.runtime, gettid()};
  ::on_exit(report_at_exit, nullptr);
}

void Reports::note(const std::string& error) {
  if (error.empty()) return;
  std::fprintf(stderr, "weft: %s\n", error.c_str());
  has_failed_ = true;
}

void Reports::finish_profiles(Thread& thread) {
  engine_.debugger.visits.finish(thread);
  for (const std::string& error : engine_.profiler.finish(thread)) note(error);
}

bool Reports::write(Thread& thread) {
  unwritten = {};
  finish_profiles(thread);
  finish_coverage();
  if (thread.runtime->options.explains) note(print_explanation(engine_.compilers.explain(*thread.runtime->jit)));
  for (const std::string& error : engine_.compilers.file_errors()) note(error);
  if (statistics_)
    note(statistics_->write(gather_statistics(engine_.compilers.statistics(), thread.runtime->heap.statistics())));
  return !has_failed_;
}

int Reports::before_exit(Thread& thread, int status) {
  js::node::restore_terminal();
  bool reads_as_success = static_cast<uint8_t>(status) == EXIT_SUCCESS;
  if (!write(thread) && reads_as_success) status = EXIT_FAILURE;
  if (on_exit) on_exit(status);
  return status;
}

}  // namespace weft::cli
