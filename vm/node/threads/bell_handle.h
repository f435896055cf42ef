#pragma once

#include "vm/node/host.h"
#include "vm/node/resources.h"
#include "vm/node/threads/bell.h"

namespace weft::js::node {

// A handle that has an event when its bell has been rung.
class BellHandle : public Handle {
 public:
  template <class Kind, class... Details>
  static Result<Kind*> open(Thread& thread, Details&&... details) {
    std::shared_ptr<Doorbell> doorbell = TRY(find_doorbell(thread));
    Kind& handle = Host::of(thread).loop.add<Kind>(std::forward<Details>(details)...);
    handle.start(std::move(doorbell));
    return &handle;
  }

  uv_handle_t* uv_handle() final { return reinterpret_cast<uv_handle_t*>(&anchor_); }
  virtual void on_ring() = 0;  // Inside libuv, so it may only post a task.

  Bell bell;

 private:
  static Result<std::shared_ptr<Doorbell>> find_doorbell(Thread& thread);
  void start(std::shared_ptr<Doorbell> doorbell);

  uv_async_t anchor_{};  // Never signalled: it only keeps the loop alive.
};

}  // namespace weft::js::node
