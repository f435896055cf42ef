#include "cli/timers.h"

#include <cstdio>
#include <cstdlib>

namespace weft::cli {
namespace {

timespec to_timespec(double seconds) {
  constexpr int64_t kBillion = 1'000'000'000;
  auto nanoseconds = static_cast<int64_t>(seconds * kBillion);
  return {nanoseconds / kBillion, nanoseconds % kBillion};
}

// In proportion to the work that was done since the last time.
void waste_time(int) {
  static std::clock_t resumed = 0;
  std::clock_t now = std::clock();
  std::clock_t end = now + (now - resumed) * (kSlowMotionFactor - 1);
  while ((resumed = std::clock()) < end) continue;
}

}  // namespace

void handle_signal(int signal, unsigned flags, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_flags = static_cast<int>(flags);
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void start_timer(Timer timer, clockid_t clock, double first_seconds, double later_seconds) {
  sigevent event{.sigev_signo = signal_of(timer), .sigev_notify = SIGEV_SIGNAL};
  itimerspec times{.it_interval = to_timespec(later_seconds), .it_value = to_timespec(first_seconds)};
  timer_t id{};
  if (timer_create(clock, &event, &id) == 0 && timer_settime(id, 0, &times, nullptr) == 0) return;
  std::perror("weft: cannot start a timer");
  std::_Exit(EXIT_FAILURE);
}

void start_slow_motion() {
  constexpr double kPeriod = 0.002;
  handle_signal(signal_of(Timer::SlowMotion), SA_RESTART, waste_time);
  start_timer(Timer::SlowMotion, CLOCK_PROCESS_CPUTIME_ID, kPeriod, kPeriod);
}

}  // namespace weft::cli
