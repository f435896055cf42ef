#include "cli/reports.h"

#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "vm/stack/runtime.h"

namespace weft::cli {
namespace {

constexpr int kSignalled = 128;  // As a shell reports it.

// A signal's handler has no other way to find them.
Reports* active_reports = nullptr;
Runtime* active_runtime = nullptr;
volatile std::sig_atomic_t received_signal = 0;

Result<void> report_and_die(Thread& thread) {
  active_reports->before_exit(thread, kSignalled + received_signal);
  std::fflush(nullptr);
  std::raise(received_signal);
  return {};
}

// The signal ends the process as it would have, but at the next poll. A second one does so at once.
void report_before(int signal) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  action.sa_handler = [](int received) {
    received_signal = received;
    active_runtime->interrupt(report_and_die);
  };
  sigaction(signal, &action, nullptr);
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
  active_reports = this;
  active_runtime = thread.runtime;
  profiler.on_work = [] {
    for (int signal : {SIGINT, SIGTERM}) report_before(signal);
  };
  if (statistics_) profiler.on_work();
  profiler.begin(thread);
}

void Reports::write(Thread& thread) {
  profiler.finish(thread);
  if (statistics_) statistics_->write(thread);
}

void Reports::before_exit(Thread& thread, int status) {
  write(thread);
  if (on_exit) on_exit(status);
}

}  // namespace weft::cli
