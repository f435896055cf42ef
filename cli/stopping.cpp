#include "cli/stopping.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/exit_status.h"
#include "cli/timers.h"
#include "vm/js/runtime/errors.h"
#include "vm/lua/errors.h"
#include "vm/lua/state.h"
#include "vm/node/host.h"
#include "vm/node/system/standard_streams.h"
#include "vm/stack/runtime.h"

namespace weft::cli {
namespace {

constexpr size_t kMaxFramesShown = 20;
constexpr double kSecondsOfGrace = 1;  // For reaching a poll.

// A signal's handler has no other way to find these.
struct {
  Runtime* runtime;
  ExitObserver* observer;
  char time_is_up[80];
  volatile std::sig_atomic_t signal, alarms;
  bool is_finishing;
} pending;

std::string traceback(Thread& thread) {
  if (!thread.runtime->has(lua::kLanguage)) return js::format_stack(js::capture_stack(thread, kMaxFramesShown));
  std::string text;
  for (Thread* subject = &thread; subject != nullptr; subject = subject->resumer)
    text += '\n' + lua::traceback(*subject, 0);
  return text;
}

void print_where(Thread& thread, std::string_view message) {
  std::string text = fmt::format("{}{}\n", message, traceback(thread));
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void finish(Thread& thread, int status) {
  pending.is_finishing = true;
  for (Timer timer : {Timer::TimeLimit, Timer::Grace})
    std::signal(signal_of(timer), SIG_IGN);             // A large report may take long to write.
  (void)pending.observer->before_exit(thread, status);  // The status is a failure already.
  std::fflush(nullptr);
}

Result<void> die_of_signal(Thread& thread) {
  if (pending.signal == SIGINT) print_where(thread, "weft: interrupted!");
  die_of(thread, pending.signal);
  return {};
}

// Only Lua writes through C's streams.
Result<void> die_if_lua_wrote(Thread& thread) {
  if (std::ferror(stdout) != 0 || std::ferror(stderr) != 0) die_of(thread, SIGPIPE);
  return {};
}

Result<void> end_for_time(Thread& thread) {
  print_where(thread, pending.time_is_up);
  finish(thread, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

// The first alarm asks for a poll. A second means that the program is where nothing polls, as when it waits for a child
// process. Flushing is not safe in a handler, but the process is ending anyway; if the flush hangs, the third alarm
// exits without it.
void on_alarm(int) {
  pending.alarms = pending.alarms + 1;
  if (pending.alarms == 1) return pending.runtime->interrupt(end_for_time);
  js::node::restore_terminal();
  if (pending.alarms == 2) {
    std::fflush(stdout);
    dprintf(STDERR_FILENO, "%s\n", pending.time_is_up);
  }
  std::_Exit(EXIT_FAILURE);
}

// Whoever sends a signal expects the process to end, even if it is where nothing polls.
void start_grace() {
  handle_signal(signal_of(Timer::Grace), 0, [](int) {
    std::signal(pending.signal, SIG_DFL);
    std::raise(pending.signal);
  });
  start_timer(Timer::Grace, CLOCK_MONOTONIC, kSecondsOfGrace, 0);
}

void on_signal(int received) {
  if (pending.signal == 0) start_grace();
  pending.signal = received;
  pending.runtime->interrupt(die_of_signal);
}

void stop_at(int signal, unsigned flags) {
  struct sigaction before{};
  if (sigaction(signal, nullptr, &before) != 0 || before.sa_handler != SIG_DFL) return;
  handle_signal(signal, flags, on_signal);
}

}  // namespace

void prepare_to_stop(Runtime& runtime, ExitObserver& observer) {
  pending.runtime = &runtime;
  pending.observer = &observer;
}

void stop_at_signals() {
  for (int signal : {SIGINT, SIGTERM}) stop_at(signal, SA_RESETHAND);
}

void stop_for_reports() {
  stop_at_signals();
  stop_at(SIGPIPE, 0);  // The handler stays, since each flush raises SIGPIPE again.
}

void leave_closed_pipes_to_javascript() {
  handle_signal(SIGPIPE, SA_RESTART, [](int) {
    if (pending.signal == 0 && pending.alarms == 0) pending.runtime->interrupt(die_if_lua_wrote);
  });
}

void die_of(Thread& thread, int signal) {
  finish(thread, kSignalled + signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool is_being_stopped() { return pending.is_finishing; }

bool ask_to_end() {
  struct sigaction action{};
  sigaction(SIGTERM, nullptr, &action);
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || action.sa_handler == on_signal) return false;
  return kill(getpid(), SIGTERM) == 0;
}

void clean_up(Thread& thread) {
  Catcher catcher(thread);
  (void)call_native(thread, [](Thread& own) {
    if (own.runtime->has(js::kLanguage) && js::node::Host::of(own).prepare_exit(own, Value::undefined()).threw())
      (void)js::node::Host::of(own).handle_uncaught(own, own.catcher->recover());
    if (own.runtime->has(lua::kLanguage)) own.runtime->finalize_all(own);
  });
}

void stop_after(double seconds) {
  fmt::format_to_n(pending.time_is_up, sizeof pending.time_is_up - 1, "weft: stopped, since --max-time={} has run out",
                   seconds);
  // A system call that failed for the alarm would look to the script like the end of its input or of its child.
  handle_signal(signal_of(Timer::TimeLimit), SA_NODEFER | SA_RESTART, on_alarm);
  start_timer(Timer::TimeLimit, CLOCK_MONOTONIC, seconds, kSecondsOfGrace);
}

}  // namespace weft::cli
