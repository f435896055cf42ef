#include "vm/node/system/stream.h"

#include <fcntl.h>

#include "vm/node/fs/open_files.h"
#include "vm/node/host.h"
#include "vm/node/system/system.h"

namespace weft::js::node {

int Stream::start_reading() {
  wants_input_ = true;
  uv_stream()->data = this;
  auto lend_buffer = [](uv_handle_t*, size_t, uv_buf_t* buffer) {
    static thread_local std::unique_ptr<char[]> space = std::make_unique_for_overwrite<char[]>(kSliceSize);
    *buffer = uv_buf_init(space.get(), kSliceSize);
  };
  auto on_chunk = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
    if (count != 0) static_cast<Stream*>(stream->data)->on_read(count, *buffer);
  };
  int failure = uv_read_start(uv_stream(), lend_buffer, on_chunk);
  return failure == UV_EALREADY ? 0 : failure;
}

void Stream::stop_reading() {
  wants_input_ = false;
  uv_read_stop(uv_stream());
}

void Stream::on_read(ssize_t count, const uv_buf_t& buffer) {
  if (count < 0) {
    stop_reading();
    Value outcome = count == UV_EOF ? Value::null() : Value::integer(count);
    return post([this, outcome](Thread& thread) { return notify(thread, {outcome}); });
  }
  bool pauses = ++waiting_chunk_count_ >= kMaxWaitingChunks || (may_block && count == kSliceSize);
  if (pauses) uv_read_stop(uv_stream());
  post([this, pauses, chunk = std::string(buffer.base, count)](Thread& thread) -> Result<void> {
    waiting_chunk_count_--;
    if (pauses && wants_input_) start_reading();
    return notify(thread, {TRY(create_array_buffer(thread, chunk))});
  });
}

int64_t Stream::write(Bytes bytes, Value done) {
  constexpr size_t kMostAtOnce = 1 << 30;
  if (!on_sent_.is_nil()) return UV_EBUSY;
  if (bytes.empty()) return 0;
  uv_buf_t buffer = uv_buf_init(reinterpret_cast<char*>(bytes.data()), std::min(bytes.size(), kMostAtOnce));
  int count = uv_try_write(uv_stream(), &buffer, 1);
  if (count == UV_EAGAIN) count = 0;
  if (count < 0 || static_cast<size_t>(count) == bytes.size()) return count;

  slice_.assign(buffer.base + count, std::min(bytes.size() - count, kSliceSize));
  buffer = uv_buf_init(slice_.data(), slice_.size());
  write_.data = this;
  int failure = uv_write(&write_, uv_stream(), &buffer, 1, [](uv_write_t* request, int status) {
    auto* self = static_cast<Stream*>(request->data);
    self->report_sent(status < 0 ? status : static_cast<int64_t>(self->slice_.size()));
  });
  if (failure != 0) return failure;
  on_sent_ = done;
  return count;
}

int Stream::shut_down(Value done) {
  if (!on_sent_.is_nil()) return UV_EBUSY;
  shutdown_.data = this;
  int failure = uv_shutdown(&shutdown_, uv_stream(), [](uv_shutdown_t* request, int status) {
    static_cast<Stream*>(request->data)->report_sent(status);
  });
  if (failure == 0) on_sent_ = done;
  return failure;
}

void Stream::report_sent(int64_t outcome) {
  post([this, outcome](Thread& thread) -> Result<void> {
    TRY(call(thread, std::exchange(on_sent_, Value()), Value::undefined(), {Value::integer(outcome)}));
    return {};
  });
}

bool Stream::keeps_alive() { return Handle::keeps_alive() && (wants_input_ || !on_sent_.is_nil()); }

void Stream::visit_roots(gc::RootVisitor& visitor) const {
  Handle::visit_roots(visitor);
  visit_root(visitor, on_sent_);
}

namespace {

// Anything that can be polled: a pipe, a socket that is connected, or a terminal.
struct Pipe final : Stream {
  uv_stream_t* uv_stream() override { return reinterpret_cast<uv_stream_t*>(&pipe); }
  std::string_view name() const override { return "PipeWrap"; }

  uv_pipe_t pipe{};
};

// Standard input stays blocking, for the sake of Lua and of the other processes that share it. libuv never closes it.
Value open_pipe(Thread& thread, int descriptor, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  if (int failure = loop.prepare()) return Value::integer(failure);
  auto& pipe = loop.add<Pipe>();
  pipe.callback = callback;
  pipe.may_block = descriptor == STDIN_FILENO;
  uv_pipe_init(loop.uv(), &pipe.pipe, 0);
  int flags = fcntl(descriptor, F_GETFL);
  int failure = uv_pipe_open(&pipe.pipe, descriptor);
  if (pipe.may_block) fcntl(descriptor, F_SETFL, flags);
  failure != 0 ? pipe.close() : open_files::forget(descriptor);
  return failure != 0 ? Value::integer(failure) : index_value(pipe.id());
}

// Only the scripts of lib/ have these ids, so the kind is known. One that has been closed gives EBADF.
template <class Action>
Value with_stream(Thread& thread, EventLoop::Id id, Action action) {
  EventLoop& loop = Host::of(thread).loop;
  loop.uv();
  auto* stream = static_cast<Stream*>(loop.find(id));
  return Value::integer(stream && !stream->is_closing() ? action(*stream) : UV_EBADF);
}

Value set_reading(Thread& thread, EventLoop::Id id, bool reads) {
  return with_stream(thread, id, [&](Stream& stream) {
    if (reads) return stream.start_reading();
    stream.stop_reading();
    return 0;
  });
}

Value write_bytes(Thread& thread, EventLoop::Id id, Bytes bytes, Value done) {
  return with_stream(thread, id, [&](Stream& stream) { return stream.write(bytes, done); });
}

Value shut_down(Thread& thread, EventLoop::Id id, Value done) {
  return with_stream(thread, id, [&](Stream& stream) { return stream.shut_down(done); });
}

constexpr Native kFunctions[] = {
    {"openPipe", bound<open_pipe>},
    {"setStreamReading", bound<set_reading>},
    {"shutDownStream", bound<shut_down>},
    {"writeStream", bound<write_bytes>},
};

}  // namespace

std::span<const Native> stream_functions() { return kFunctions; }

}  // namespace weft::js::node
