// A C module may fork and go on running script in both processes. The child has only the thread that forked, so what
// the engine shares between threads must be at rest at that moment.
#pragma once

#include <mutex>

namespace weft {

// Before a fork, the newest observer is told first. After it, the oldest is.
class ForkObserver {
 public:
  ForkObserver(const ForkObserver&) = delete;
  ForkObserver& operator=(const ForkObserver&) = delete;

  virtual void before_fork() = 0;
  virtual void after_fork(bool is_child) = 0;

 protected:
  ForkObserver();
  ~ForkObserver();
};

// No other thread holds it across a fork. Whoever holds it must not fork, nor wait for another such mutex.
class ForkSafeMutex final : public std::mutex, ForkObserver {
  void before_fork() override { lock(); }
  void after_fork(bool /*is_child*/) override { unlock(); }
};

}  // namespace weft
