// A stream of libuv's, as lib/internal/net/handle.js uses it. A subclass says which kind it is.
//
// Reading and writing both have back-pressure. A chunk that was read waits here only until its task runs, and a write
// takes only what the system accepts, plus one slice. So any large backlog is held by the script, and counts towards
// --max-heap.
#pragma once

#include <sys/uio.h>

#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/node/resources.h"

namespace weft::js::node {

// Its `callback` is given an ArrayBuffer for each chunk, and then null at the end, or a negative errno.
class Stream : public Handle {
 public:
  virtual uv_stream_t* uv_stream() = 0;
  uv_handle_t* uv_handle() final { return reinterpret_cast<uv_handle_t*>(uv_stream()); }

  int start_reading();
  void stop_reading();
  // Writes as much as the system accepts at once, which may be nothing. Gives that number of bytes, or a negative
  // errno. `passed` is a descriptor to send with them, or -1.
  int64_t write_now(std::span<iovec> parts, int passed = -1);
  // Gives the number of bytes that went at once, or a negative errno. If that is not all, `done` is called later with
  // the number that have gone since, or with an errno. One write or shutdown runs at a time.
  int64_t write(Bytes bytes, Value done);
  int shut_down(Value done);

  bool keeps_alive() override;
  void visit_roots(gc::RootVisitor& visitor) const override;

  bool may_block = false;  // The descriptor is blocking, so a second read for one event might wait.

 protected:
  void report_done(int64_t outcome);

  Value on_done_;  // Nil unless a write, a shutdown or an attempt to connect is running.

 private:
  static constexpr size_t kMaxWaitingChunks = 4;

  void on_read(ssize_t count, const uv_buf_t& buffer);

  uv_write_t write_{};
  uv_shutdown_t shutdown_{};
  std::string slice_;
  size_t waiting_chunk_count_ = 0;
  bool wants_input_ = false;
  bool is_socket_ = true;  // Until a write finds otherwise.
};

void lend_read_buffer(uv_handle_t* handle, size_t wanted, uv_buf_t* buffer);  // Always lends the same buffer.

// Runs `action` on the handle with that id, and gives its result. A script can pass any id, so a handle that is closed
// or of another kind gives EBADF.
template <class Kind, class Action>
Value with_handle(Thread& thread, EventLoop::Id id, Action action) {
  EventLoop& loop = Host::of(thread).loop;
  auto* handle = dynamic_cast<Kind*>(loop.find(id));
  if (!handle || handle->is_closing()) return Value::integer(UV_EBADF);
  loop.uv();
  return Value::integer(action(*handle));
}

}  // namespace weft::js::node
