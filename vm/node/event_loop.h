// Timers and signals, on libuv, with immediates and descriptors. An event only queues a task, so a task may itself run
// the loop.
#pragma once

#include <map>
#include <memory>

#include "vm/js/runtime/realm.h"

struct uv_loop_s;

namespace weft::js::node {

class EventLoop {
 public:
  using Id = uint64_t;  // Never 0.

  EventLoop();
  ~EventLoop();

  Id add_timer(const Job& task, uint64_t milliseconds, bool repeats);
  Id add_immediate(const Job& task);
  Id add_watch(const Job& task, int descriptor, int16_t events);  // For once. The events are those of `poll`.
  std::optional<Id> add_signal(const Job& task, int signal);      // Nothing if it cannot be caught.
  // These ignore an id that has run or was cancelled.
  void cancel(Id id);
  void cancel_timer(Id id);  // Nor anything else: the id is a script's guess.
  void set_keeps_alive(Id id, bool keeps_alive);

  bool is_idle() const { return awaited_count_ == 0 && immediates_.empty() && ready_.empty(); }
  std::optional<Job> next_task();  // Waits for one. Nothing if none can come.
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Handle;
  struct Entry {
    Job task;
    Handle* handle = nullptr;  // For a timer or a signal. libuv frees it when it has closed.
    bool repeats = false;
    bool keeps_alive = false;
  };
  struct Watch {
    int descriptor;
    int16_t events;
  };

  Id add(const Entry& entry);
  Handle* add_handle(const Job& task, bool repeats);
  bool turn();
  void poll_descriptors(bool waits);

  std::unique_ptr<uv_loop_s> loop_;  // Made for the first handle.
  std::map<Id, Entry> entries_;
  std::map<Id, Watch> watches_;
  std::deque<Id> ready_, immediates_;
  Id last_id_ = 0;
  size_t awaited_count_ = 0;  // Of the entries that keep the program alive.
  bool was_interrupted_ = false;
  bool events_went_last_ = false;
};

}  // namespace weft::js::node
