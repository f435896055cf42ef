#include "vm/node/system/stream.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <climits>
#include <cstring>
#include <forward_list>

#include "vm/node/bytes/encodings.h"
#include "vm/node/fs/open_files.h"
#include "vm/node/host.h"
#include "vm/node/system/broken_pipes.h"
#include "vm/node/system/system.h"

namespace weft::js::node {

constexpr size_t kSliceSize = 64 << 10;

void lend_read_buffer(uv_handle_t*, size_t, uv_buf_t* buffer) {
  static thread_local std::unique_ptr<char[]> space = std::make_unique_for_overwrite<char[]>(kSliceSize);
  *buffer = uv_buf_init(space.get(), kSliceSize);
}

int Stream::start_reading() {
  wants_input_ = true;
  uv_stream()->data = this;
  auto on_chunk = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
    if (count != 0) static_cast<Stream*>(stream->data)->on_read(count, *buffer);
  };
  int failure = uv_read_start(uv_stream(), lend_read_buffer, on_chunk);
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

int64_t Stream::write_now(std::span<iovec> parts, int passed) {
  if (!on_done_.is_nil()) return UV_EBUSY;
  msghdr message{};
  message.msg_iov = parts.data();
  message.msg_iovlen = std::min<size_t>(parts.size(), IOV_MAX);
  alignas(cmsghdr) char rights[CMSG_SPACE(sizeof passed)] = {};
  if (passed >= 0) {
    message.msg_control = rights;
    message.msg_controllen = sizeof rights;
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof passed);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), &passed, sizeof passed);
  }
  ssize_t count = is_socket_ ? sendmsg(descriptor(), &message, MSG_NOSIGNAL | MSG_DONTWAIT) : -1;
  if (!is_socket_ || (count < 0 && errno == ENOTSOCK)) {
    is_socket_ = false;
    count = writev(descriptor(), message.msg_iov, static_cast<int>(message.msg_iovlen));
  }
  if (count >= 0) return count;
  return errno == EAGAIN || errno == EINTR || errno == ENOBUFS ? 0 : -errno;
}

int64_t Stream::write(Bytes bytes, Value done) {
  iovec whole{bytes.data(), bytes.size()};
  int64_t count = bytes.empty() ? 0 : write_now({&whole, 1});
  if (count < 0 || static_cast<size_t>(count) == bytes.size()) return count;

  slice_ = text_of(part_of(bytes, count, count + kSliceSize));
  uv_buf_t buffer = uv_buf_init(slice_.data(), slice_.size());
  write_.data = this;
  BrokenPipesIgnored ignored;
  int failure = uv_write(&write_, uv_stream(), &buffer, 1, [](uv_write_t* request, int status) {
    auto* self = static_cast<Stream*>(request->data);
    self->report_done(status < 0 ? status : static_cast<int64_t>(self->slice_.size()));
    self->slice_.clear();
    self->slice_.shrink_to_fit();
  });
  if (failure != 0) return failure;
  on_done_ = done;
  return count;
}

int Stream::shut_down(Value done) {
  if (!on_done_.is_nil()) return UV_EBUSY;
  shutdown_.data = this;
  int failure = uv_shutdown(&shutdown_, uv_stream(), [](uv_shutdown_t* request, int status) {
    static_cast<Stream*>(request->data)->report_done(status);
  });
  if (failure == 0) on_done_ = done;
  return failure;
}

void Stream::report_done(int64_t outcome) {
  post([this, outcome](Thread& thread) {
    return call_back(thread, std::exchange(on_done_, Value()), {Value::integer(outcome)});
  });
}

bool Stream::keeps_alive() { return Handle::keeps_alive() && (wants_input_ || !on_done_.is_nil()); }

void Stream::visit_roots(gc::RootVisitor& visitor) const {
  Handle::visit_roots(visitor);
  visit_root(visitor, on_done_);
}

namespace {

// Anything that can be polled: a pipe, a socket that is connected, or a terminal.
struct Pipe final : Stream {
  uv_stream_t* uv_stream() override { return reinterpret_cast<uv_stream_t*>(&pipe); }
  std::string_view name() const override { return "PipeWrap"; }

  uv_pipe_t pipe{};
};

// Standard input stays blocking, for the sake of Lua and of the other processes that share it. libuv never closes it.
Value open_pipe(Thread& thread, int descriptor, bool carries_descriptors) {
  EventLoop& loop = Host::of(thread).loop;
  if (int failure = loop.prepare()) return Value::integer(failure);
  auto& pipe = loop.add<Pipe>();
  pipe.may_block = descriptor == STDIN_FILENO;
  uv_pipe_init(loop.uv(), &pipe.pipe, carries_descriptors);
  int flags = fcntl(descriptor, F_GETFL);
  int failure = uv_pipe_open(&pipe.pipe, descriptor);
  if (pipe.may_block) fcntl(descriptor, F_SETFL, flags);
  failure != 0 ? pipe.close() : open_files::forget(descriptor);
  return failure != 0 ? Value::integer(failure) : index_value(pipe.id());
}

// Gives its descriptor too.
Value set_callback(Thread& thread, EventLoop::Id id, Value callback) {
  return with_handle<Handle>(thread, id, [&](Handle& handle) {
    handle.callback = callback;
    return handle.descriptor();
  });
}

// `done` is called in the closing phase.
Value close_handle(Thread& thread, EventLoop::Id id, Value done) {
  return with_handle<Handle>(thread, id, [&](Handle& handle) {
    handle.callback = done;
    handle.close([&handle](Thread& later) { return handle.notify(later, {}); });
    return 0;
  });
}

// The next descriptor that has come with the bytes of a pipe, or a negative errno. libuv yields it only to a handle.
Value take_descriptor(Thread& thread, EventLoop::Id id) {
  return with_handle<Stream>(thread, id, [](Stream& stream) {
    auto& holder = stream.loop().add<Pipe>();
    uv_pipe_init(stream.loop().uv(), &holder.pipe, 0);
    int outcome = uv_accept(stream.uv_stream(), holder.uv_stream());
    if (outcome == 0 && (outcome = fcntl(holder.descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0) outcome = -errno;
    holder.close();
    return outcome;
  });
}

Value set_reading(Thread& thread, EventLoop::Id id, bool reads) {
  return with_handle<Stream>(thread, id, [&](Stream& stream) {
    if (reads) return stream.start_reading();
    stream.stop_reading();
    return 0;
  });
}

Value write_bytes(Thread& thread, EventLoop::Id id, Bytes bytes, Value done) {
  return with_handle<Stream>(thread, id, [&](Stream& stream) { return stream.write(bytes, done); });
}

// `list` has a chunk and then its Encoding, again and again. A chunk is bytes or a string. If all went at once, this gives
// the number of bytes. If not, it gives an Array with the number that did. A failure is a negative errno.
Value write_chunks(Thread& thread, EventLoop::Id id, Value list, int passed) {
  Array* chunks = as<Array>(list);
  std::vector<iovec> parts;
  std::forward_list<std::string> encoded;
  parts.reserve(chunks->length / 2);
  int64_t total = 0;
  for (uint32_t index = 0; index + 1 < chunks->length; index += 2) {
    Bytes bytes;
    StringView text;
    Encoding encoding = Encoding::Utf8;
    if (from_script(thread, chunks->get_integer(index), text)) {
      from_script(thread, chunks->get_integer(index + 1), encoding);
      if (is_verbatim(text, encoding)) {
        bytes = {reinterpret_cast<uint8_t*>(const_cast<char*>(text.narrow().data())), text.size()};
      } else {
        std::string& space = encoded.emplace_front(encoded_size(text, encoding), '\0');
        bytes = {reinterpret_cast<uint8_t*>(space.data()), space.size()};
        bytes = bytes.first(encode_into(text, encoding, bytes).bytes_written);
      }
    } else {
      bytes_of(chunks->get_integer(index), bytes);
    }
    if (!bytes.empty()) parts.push_back({bytes.data(), bytes.size()});
    total += static_cast<int64_t>(bytes.size());
  }
  Value sent = with_handle<Stream>(thread, id, [&](Stream& stream) { return total == 0 ? 0 : stream.write_now(parts, passed); });
  return sent.as_integer() < 0 || sent.as_integer() == total ? sent : array_of(thread, sent);
}

uint64_t loop_time() { return Timers::now(); }

Value shut_down(Thread& thread, EventLoop::Id id, Value done) {
  return with_handle<Stream>(thread, id, [&](Stream& stream) { return stream.shut_down(done); });
}

constexpr Native kFunctions[] = {
    {"closeHandle", bound<close_handle>},
    {"loopTime", bound<loop_time>},
    {"openPipe", bound<open_pipe>},
    {"setHandleCallback", bound<set_callback>},
    {"setStreamReading", bound<set_reading>},
    {"shutDownStream", bound<shut_down>},
    {"takeDescriptor", bound<take_descriptor>},
    {"writeChunks", bound<write_chunks>},
    {"writeStream", bound<write_bytes>},
};

}  // namespace

std::span<const Native> stream_functions() { return kFunctions; }

}  // namespace weft::js::node
