// One wait of Atomics.wait or Atomics.waitAsync, at a place in shared memory. #sec-waiter-record
// All the runtimes of a process have one list of these, under one lock.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>

#include "vm/js/runtime/buffer_memory.h"

namespace weft::js {

class Sleeper {
 public:
  explicit Sleeper(BufferMemoryHold memory) : memory_(std::move(memory)) {}
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;
  ~Sleeper() { get_up(); }

  static uint64_t wake(const void* place, uint64_t most);  // Wakes the oldest first, and gives how many it woke.

  // Joins the list if the test holds. No `wake` can come between the two.
  bool lie_down_if(const void* place, const std::function<bool()>& test);
  bool sleep_until(std::chrono::steady_clock::time_point deadline);  // Says whether it has been woken.
  // The action runs under the lock, on the thread that wakes the sleeper; or at once, if it has been woken already. It
  // never runs after `get_up`.
  void on_waking(std::function<void()> action);
  bool get_up();  // Leaves the list, and says whether it had been woken.

 private:
  BufferMemoryHold memory_;  // Keeps the address from being reused for other memory.
  const void* place_ = nullptr;
  std::optional<std::list<Sleeper*>::iterator> entry_;
  bool is_woken_ = false;
  std::condition_variable woken_;
  std::function<void()> action_;
};

}  // namespace weft::js
