// Stops a script of the `vm` module at its `timeout`, or at Ctrl-C. No `catch` or `finally` in that script runs.
#pragma once

#include <csignal>
#include <ctime>
#include <optional>

#include "vm/stack/runtime.h"

namespace weft::js::node {

// It watches for as long as it lives. They nest.
class Watchdog {
 public:
  enum Cause : std::sig_atomic_t { kNone, kTimeout, kInterrupt };

  Watchdog(Thread& thread, uint32_t milliseconds, bool breaks_on_interrupt);  // 0 milliseconds is no limit.
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  static int timer_signal() { return SIGRTMAX - 1; }  // The command's own timers count up from SIGRTMIN.
  bool is_watching() const { return milliseconds_ == 0 || timer_.has_value(); }  // False if there was no timer to have.
  // For when the script has ended. Throws on if an outer watchdog has stopped it.
  Result<Cause> finish();

 private:
  static Result<void> stop_script(Thread& thread);
  void fire(Cause cause);

  static inline constinit thread_local Watchdog* innermost_ =
      nullptr;  // A signal's handler has no other way to find it.
  Thread& thread_;
  Watchdog* outer_;
  uint32_t milliseconds_;
  volatile Cause cause_ = kNone;
  std::optional<timer_t> timer_;
  std::optional<struct sigaction> earlier_interrupt_action_;
};

}  // namespace weft::js::node
