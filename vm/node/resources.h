// What waits in the event loop: a request, which completes once, or a handle, which has events until it is closed.
//
//   struct Sum : Work {                      // Off the script's thread, and then back on it.
//     void run() override { total = ...; }
//     Result<void> complete(Thread& thread) override { return notify(thread, {number_value(total)}); }
//   };
//   Sum& sum = loop.add<Sum>();
//   sum.callback = callback;
//   sum.keep(buffer);
//   sum.start();
//
// A Request of libuv's own does likewise, with `uv_fs_open(loop.uv(), &request, ..., on_done)` in place of `start`,
// where `on_done` finds it through `request.data` and calls `finish`. A Handle's callbacks call `post`.
#pragma once

#include <uv.h>

#include "vm/node/event_loop.h"

namespace weft::js::node {

class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  EventLoop::Id id() const { return id_; }  // What a script knows it by.
  EventLoop& loop() const { return *loop_; }
  // The value lives as long as the resource. That does not stop a script from detaching or resizing an ArrayBuffer.
  void keep(Value value) { kept_.push_back(value); }
  Result<void> notify(Thread& thread, std::initializer_list<Value> arguments) const;  // Calls `callback`.
  // Every call from a resource into a script comes through here.
  Result<void> call_back(Thread& thread, Value function, std::initializer_list<Value> arguments) const;

  virtual std::string_view name() const = 0;  // Node's, for process.getActiveResourcesInfo.
  virtual bool keeps_alive() { return true; }
  virtual void set_keeps_alive(bool) {}
  virtual void cancel() = 0;
  virtual void visit_roots(gc::RootVisitor& visitor) const;

  Value callback;       // Kept alive too.
  Value async_context;  // The context for its callbacks. It starts as the one in which the resource was added.

 private:
  friend class EventLoop;

  virtual bool uses_thread_pool() const { return false; }

  EventLoop* loop_ = nullptr;
  EventLoop::Id id_ = 0;
  std::vector<Value> kept_;
};

// A job for libuv's thread pool. Once it has been added, `finish` must be called, even if it could not be started.
class Request : public Resource {
 public:
  void finish();                                      // Queues `complete`, after which the request is destroyed.
  virtual Result<void> complete(Thread& thread) = 0;  // A task: it may run scripts.

  std::string_view name() const override { return "FSReqCallback"; }
  void cancel() override { uv_cancel(uv_request()); }  // If it was in time, libuv reports UV_ECANCELED.

 private:
  friend class EventLoop;

  virtual uv_req_t* uv_request() = 0;
  bool uses_thread_pool() const final { return true; }

  bool is_finished_ = false;
  bool is_orphan_ = false;
};

class Work : public Request {
 public:
  void start();
  virtual void run() = 0;  // On another thread: it may use the bytes of a kept buffer, and nothing else of the heap.

  bool was_cancelled = false;  // Then `complete` is called, but `run` was not.

 private:
  uv_req_t* uv_request() final { return reinterpret_cast<uv_req_t*>(&work_); }

  uv_work_t work_{};
};

// After adding a Handle to the loop, initialize its uv handle. The subclass may use that handle's `data`.
class Handle : public Resource {
 public:
  virtual uv_handle_t* uv_handle() = 0;

  void post(Task task);          // Queues a task, which is dropped if the handle is closed before its turn.
  void close(Task closed = {});  // The task runs in the closing phase, and then the handle is destroyed.
  int descriptor();              // Or a negative errno.
  bool is_closing() { return uv_is_closing(uv_handle()) != 0; }

  bool keeps_alive() override;
  void set_keeps_alive(bool keeps_alive) override;
  void cancel() override { close(); }

 private:
  Task closed_;
};

}  // namespace weft::js::node
