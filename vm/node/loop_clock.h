// How long the event loop of this system thread has run and waited, for `eventLoopUtilization`. libuv cannot tell,
// since the loop does not wait inside it. Any thread may read the clock.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace weft::js::node {

class LoopClock {
 public:
  struct Reading {
    double waited, lived;  // In milliseconds.
  };

  static LoopClock& of_this_thread() {
    static constinit thread_local LoopClock clock;
    return clock;
  }

  void start() {
    if (start_ == 0) start_ = now();
  }
  void begin_wait() { waited_ -= now(); }
  void end_wait() { waited_ += now(); }

  std::optional<Reading> read() const {
    int64_t start = start_, waited = waited_, time = now();
    if (start == 0) return std::nullopt;
    return Reading{static_cast<double>(waited < 0 ? waited + time : waited) / 1e6,
                   static_cast<double>(time - start) / 1e6};
  }

 private:
  static int64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

  std::atomic<int64_t> start_ = 0;
  std::atomic<int64_t> waited_ = 0;  // During a wait it is negative, since the time of its beginning is taken off.
};

}  // namespace weft::js::node
