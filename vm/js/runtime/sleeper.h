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

  static uint64_t wake(const void* place, uint64_t most);  // The oldest first. Says how many there were.

  // Joins the list if the test holds. No `wake` can come between the two.
  bool lie_down_if(const void* place, const std::function<bool()>& test);
  bool sleep_until(std::chrono::steady_clock::time_point deadline);  // Says whether it has been woken.
  // The action runs on the thread that wakes it, under the lock; or at once, if one has. It never runs after `get_up`.
  void on_waking(std::function<void()> action);
  bool get_up();  // Leaves the list, and says whether it had been woken.

 private:
  BufferMemoryHold memory_;  // So that no other memory comes to have its place.
  const void* place_ = nullptr;
  std::optional<std::list<Sleeper*>::iterator> entry_;
  bool is_woken_ = false;
  std::condition_variable woken_;
  std::function<void()> action_;
};

}  // namespace weft::js
