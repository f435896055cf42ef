// A handle through which any thread can wake the event loop.
#pragma once

#include "vm/node/host.h"
#include "vm/node/resolver.h"
#include "vm/node/resources.h"

namespace weft::js::node {

// Rings may be merged. Whoever can ring it must be stopped from that before it is closed.
class Bell : public Handle {
 public:
  template <class Kind, class... Details>
  static Result<Kind*> open(Thread& thread, Details&&... details) {
    EventLoop& loop = Host::of(thread).loop;
    if (int failure = loop.prepare()) return throw_with_code(thread, uv_err_name(failure), uv_strerror(failure));
    Kind& bell = loop.add<Kind>(std::forward<Details>(details)...);
    auto on_ring = [](uv_async_t* handle) { static_cast<Bell*>(handle->data)->on_ring(); };
    WEFT_CHECK(uv_async_init(loop.uv(), &bell.async, on_ring) == 0);  // The loop has the descriptor already.
    bell.async.data = static_cast<Bell*>(&bell);
    return &bell;
  }

  uv_handle_t* uv_handle() final { return reinterpret_cast<uv_handle_t*>(&async); }
  virtual void on_ring() = 0;  // Inside libuv, so it may only post a task.

  uv_async_t async{};
};

}  // namespace weft::js::node
