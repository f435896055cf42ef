// Stops a script of the `vm` module at its `timeout`, or at Ctrl-C. No `catch` or `finally` in that script runs.
#pragma once

#include <csignal>
#include <ctime>
#include <optional>

#include "vm/stack/runtime.h"

namespace weft::js::node {

// A Watchdog watches from its construction to its destruction. Watchdogs nest.
class Watchdog {
 public:
  enum Cause : std::sig_atomic_t { kNone, kTimeout, kInterrupt };

  Watchdog(Thread& thread, uint32_t milliseconds, bool breaks_on_interrupt);  // 0 milliseconds is no limit.
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  static int timer_signal() { return SIGRTMAX - 1; }  // The command's own timers count up from SIGRTMIN.
  // False if the system had no timer to give.
  bool is_watching() const { return milliseconds_ == 0 || timer_.has_value(); }
  // Call this when the script has ended. It throws again if it was an outer watchdog that stopped the script.
  Result<Cause> finish();

 private:
  static Result<void> stop_script(Thread& thread);
  void fire(Cause cause);

  // Static, since a signal handler has no other way to find the watchdog.
  static inline constinit thread_local Watchdog* innermost_ = nullptr;
  Thread& thread_;
  Watchdog* outer_;
  uint32_t milliseconds_;
  volatile Cause cause_ = kNone;
  std::optional<timer_t> timer_;
  std::optional<struct sigaction> earlier_interrupt_action_;
};

}  // namespace weft::js::node
