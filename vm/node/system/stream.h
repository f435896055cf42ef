// A stream of libuv's, as lib/internal/socket.js uses it. A subclass says which kind it is: a pipe, or a TCP socket.
//
// Both ways have back-pressure. What is read waits here only until its task runs, and a write takes no more than the
// system does, plus one slice. So the bytes that wait in any number are the script's, and count towards --max-heap.
#pragma once

#include "vm/node/binding.h"
#include "vm/node/resources.h"

namespace weft::js::node {

// Its `callback` is given an ArrayBuffer for each chunk, and then null at the end, or a negative errno.
class Stream : public Handle {
 public:
  virtual uv_stream_t* uv_stream() = 0;
  uv_handle_t* uv_handle() final { return reinterpret_cast<uv_handle_t*>(uv_stream()); }

  int start_reading();
  void stop_reading();
  // Gives the number of bytes that went at once, or a negative errno. If that is not all, `done` is called later with
  // the number that have gone since, or with an errno. One write or shutdown runs at a time.
  int64_t write(Bytes bytes, Value done);
  int shut_down(Value done);

  bool keeps_alive() override;
  void visit_roots(gc::RootVisitor& visitor) const override;

  bool may_block = false;  // Then a second read for one event might wait.

 private:
  static constexpr size_t kSliceSize = 64 << 10;
  static constexpr size_t kMaxWaitingChunks = 4;

  void on_read(ssize_t count, const uv_buf_t& buffer);
  void report_sent(int64_t outcome);

  uv_write_t write_{};
  uv_shutdown_t shutdown_{};
  std::string slice_;
  Value on_sent_;  // Nil unless a write or a shutdown is running.
  size_t waiting_chunk_count_ = 0;
  bool wants_input_ = false;
};

}  // namespace weft::js::node
