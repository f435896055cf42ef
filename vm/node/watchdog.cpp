#include "vm/node/watchdog.h"

#include <unistd.h>

namespace weft::js::node {

Watchdog::Watchdog(Thread& thread, uint32_t milliseconds, bool breaks_on_interrupt)
    : thread_(thread), outer_(std::exchange(innermost_, this)), milliseconds_(milliseconds) {
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  if (breaks_on_interrupt) {
    action.sa_handler = [](int) {
      Watchdog* each = innermost_;
      while (each != nullptr && !each->earlier_interrupt_action_) each = each->outer_;
      if (each != nullptr) each->fire(kInterrupt);
    };
    sigaction(SIGINT, &action, &earlier_interrupt_action_.emplace());
  }
  if (milliseconds == 0) return;

  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t* details, void*) {
    for (Watchdog* each = innermost_; each != nullptr; each = each->outer_) {
      if (each == details->si_value.sival_ptr) each->fire(kTimeout);
    }
  };
  sigaction(timer_signal(), &action, nullptr);
  sigevent event{.sigev_value = {.sival_ptr = this}, .sigev_signo = timer_signal(), .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  itimerspec once{.it_value = {milliseconds / 1000, milliseconds % 1000 * 1'000'000L}};
  if (timer_t id{}; timer_create(CLOCK_MONOTONIC, &event, &id) == 0)
    timer_settime(timer_.emplace(id), 0, &once, nullptr);
}

Watchdog::~Watchdog() {
  if (timer_) timer_delete(*timer_);
  if (earlier_interrupt_action_) sigaction(SIGINT, &*earlier_interrupt_action_, nullptr);
  innermost_ = outer_;
}

void Watchdog::fire(Cause cause) {
  cause_ = cause;
  thread_.runtime->interrupt(stop_script);
}

// C++ code, such as a promise's job, may catch the error and go on, so it is raised again at each poll.
Result<void> Watchdog::stop_script(Thread& thread) {
  for (Watchdog* each = innermost_; each != nullptr; each = each->outer_) {
    if (each->cause_ == kNone) continue;
    thread.runtime->interrupt(stop_script);
    return thread.terminate(Value::undefined());
  }
  return {};
}

Result<Watchdog::Cause> Watchdog::finish() {
  innermost_ = outer_;
  thread_.end_termination();
  TRY(stop_script(thread_));
  return Cause{cause_};
}

}  // namespace weft::js::node
