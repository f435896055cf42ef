// The event loop: libuv's, with Node's timers and immediates.
//
// No script runs inside libuv. A callback of libuv's only queues a task, and whoever drives the loop takes the tasks
// one at a time. So a task may itself drive the loop, as Lua's `weft.await` does, and an error leaves nothing half
// done. What waits in the loop is a resource: resources.h tells how to write one.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "vm/node/timers.h"

struct uv_loop_s;

namespace weft::js::node {

class Resource;

// The collector does not look into a task, so the values that it needs must be kept by a resource or a timer.
using Task = std::function<Result<void>(Thread&)>;

class EventLoop {
 public:
  using Id = uint64_t;  // Never 0, and never used again.

  EventLoop();
  ~EventLoop();

  uv_loop_s* uv();  // Made on first use. Do not keep the pointer: this call also repairs the loop after a fork.
  // Makes libuv's loop, and gives 0 or a negative errno. `uv` ends the process if it cannot make the loop, which a
  // guest or a worker must not do, so call this first.
  int prepare();

  // Makes a resource, which the loop owns until it has completed or closed.
  template <class Kind, class... Details>
  Kind& add(Details&&... details) {
    auto resource = std::make_shared<Kind>(std::forward<Details>(details)...);
    adopt(resource);
    return *resource;
  }
  Resource* find(Id id) const;  // Null once it has completed or closed.
  void cancel(Id id);           // Closes a handle, or withdraws a request that has not begun. Ignores one that is gone.
  std::vector<std::string_view> active_names() const;  // Of all that keeps the program alive.

  // Waits for a task, and gives nothing if none can come. An interactive prompt passes the descriptors that it reads:
  // the loop then waits even if it is idle, and gives nothing as soon as one of them is readable.
  std::optional<Task> next_task(std::span<const int> prompt = {}) { return find_task(prompt, true); }
  // For an embedder that has a loop of its own. This gives nothing after each time that it has polled for events.
  std::optional<Task> next_task_without_waiting() { return find_task({}, false); }
  int milliseconds_to_wait();  // How long that embedder may wait on libuv's descriptor. -1 is for ever.
  bool is_alive() const;
  void shut_down();  // Closes all, and waits for the thread pool, which may be using the heap.
  void visit_roots(gc::RootVisitor& visitor) const;

  Timers timers;
  Id doorbell = 0;  // The handle through which other threads wake it, once there is one: see threads/bell.h.
  // A guest is not woken by signals. This gives a descriptor that becomes readable when it should wake, or -1.
  std::function<int()> alarm_descriptor;

 private:
  friend class Handle;
  friend class Request;

  // One turn is from Poll to Timers. Before the first, the timers that are already due have a phase of their own.
  enum class Phase : uint8_t { Stopped, FirstTimers, Poll, Immediates, Closing, Timers };
  struct Event {
    Id source;
    Task task;
  };
  struct Core;

  int start();
  void adopt(std::shared_ptr<Resource> resource);
  void start_thread_pool();
  std::optional<Task> find_task(std::span<const int> prompt, bool waits);
  bool has_work() const;
  std::optional<Task> take_from_phase();
  std::optional<Task> take_event(std::deque<Event>& events);
  bool poll(std::span<const int> prompt, bool waits);
  bool sleep(std::span<const int> prompt, int milliseconds);

  std::unique_ptr<Core> core_;
  std::map<Id, std::shared_ptr<Resource>> resources_;
  std::deque<Event> events_, closings_;
  Id last_id_ = 0;
  Phase phase_ = Phase::Stopped;
  unsigned orphan_count_ = 0;  // Requests that will never complete, because a fork left their threads behind.
};

}  // namespace weft::js::node
