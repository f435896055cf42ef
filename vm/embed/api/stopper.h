// Ends a call from the host before its script is done: when its time is up, when it is interrupted, or at an exit.
// No script can catch that. C++ code that takes the error and goes on meets it again at the next poll.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "vm/embed/api/weft.h"
#include "vm/stack/runtime.h"

namespace weft::embed {

class Stopper {
 public:
  explicit Stopper(weft::Runtime& runtime) : runtime_(runtime) {}
  Stopper(const Stopper&) = delete;
  Stopper& operator=(const Stopper&) = delete;
  ~Stopper();

  // Around each outermost call. 0 seconds is no limit. False if the system has no thread to keep the time.
  [[nodiscard]] bool begin(double seconds);
  void end();

  bool request(weft_error_kind cause);  // From any thread, or a signal's handler. False if there is no call.
  void request_exit(int status);
  Result<void> stop_if_requested(Thread& thread);
  int alarm_descriptor();  // For the event loop, just before it sleeps. -1 if the system has none to give.

  weft_error_kind cause() const { return has_stopped_ ? state_.load() : WEFT_ERROR_NONE; }
  std::string message() const;
  const std::string& traceback() const { return traceback_; }
  int exit_status() const { return exit_status_; }

 private:
  friend class Timekeeper;

  static constexpr weft_error_kind kIdle = WEFT_ERROR_ARGUMENT, kRunning = WEFT_ERROR_NONE;

  weft::Runtime& runtime_;
  std::atomic<weft_error_kind> state_ = kIdle;  // kIdle, kRunning, or the cause that was requested.
  std::atomic<int> alarm_ = -1;
  bool has_stopped_ = false;
  int exit_status_ = 0;
  double seconds_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  std::string traceback_;
};

}  // namespace weft::embed
