// Timers and immediates, on libuv. Its callbacks only queue tasks, so a task may itself run the loop.
#pragma once

#include <map>
#include <memory>

#include "vm/js/runtime/realm.h"

struct uv_loop_s;

namespace weft::js::node {

class EventLoop {
 public:
  using Id = uint64_t;

  EventLoop();
  ~EventLoop();

  Id add_timer(const Job& task, uint64_t milliseconds, bool repeats);
  Id add_immediate(const Job& task);
  // These ignore an id that has run or was cancelled.
  void cancel(Id id);
  void set_keeps_alive(Id id, bool keeps_alive);

  std::optional<Job> next_task();  // Waits for one. Nothing if none can come.
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Timer;
  struct Entry {
    Job task;
    Timer* timer;  // Null for an immediate. libuv frees it when it has closed.
    bool repeats;
  };

  bool turn();

  std::unique_ptr<uv_loop_s> loop_;  // Made for the first timer.
  std::map<Id, Entry> entries_;
  std::deque<Id> ready_, immediates_;
  Id last_id_ = 0;
  bool was_interrupted_ = false;
  bool timers_went_last_ = false;
};

}  // namespace weft::js::node
