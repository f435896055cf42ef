// Child processes: starting one, and waiting for it in the event loop or, for `spawnSync`, apart from it.
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/node/fs/open_files.h"
#include "vm/node/host.h"
#include "vm/node/resources.h"
#include "vm/node/system/launch.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/system/system.h"

namespace weft::js::node {
namespace {

using Words = std::vector<std::string>;

// The process and its descriptor, or a negative errno.
Value start_child(Thread& thread, Words& candidates, Words& arguments, Words& variables, std::string& directory,
                  std::vector<int>& descriptors, int64_t user, int64_t group, bool is_detached) {
  if (int failure = Host::of(thread).loop.prepare()) return Value::integer(failure);
  Launched child = launch({std::move(candidates), std::move(arguments), std::move(variables), std::move(directory),
                           std::move(descriptors), user, group, is_detached});
  return child.failure != 0 ? Value::integer(-child.failure) : array_of(thread, child.process, child.descriptor);
}

// For one that has ended: its exit code and its signal, or a negative errno if other code has taken its status.
Value reap(Thread& thread, pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) <= 0) return Value::integer(-ECHILD);
  return WIFSIGNALED(status) ? array_of(thread, 0, WTERMSIG(status)) : array_of(thread, WEXITSTATUS(status), 0);
}

struct ChildWatch final : Handle {
  explicit ChildWatch(int descriptor) : watched(descriptor) {}
  ~ChildWatch() override { ::close(watched); }
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&watch); }
  std::string_view name() const override { return "ProcessWrap"; }

  uv_poll_t watch{};
  int watched;
};

// Takes over the descriptor, and calls back once, when the process has ended.
EventLoop::Id watch_child(Thread& thread, int descriptor, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  auto& child = loop.add<ChildWatch>(descriptor);
  child.callback = callback;
  WEFT_CHECK(uv_poll_init(loop.uv(), &child.watch, descriptor) == 0);
  child.watch.data = &child;
  uv_poll_start(&child.watch, UV_READABLE, [](uv_poll_t* handle, int, int) {
    auto* self = static_cast<ChildWatch*>(handle->data);
    self->post([self](Thread& later) {
      self->close();
      return self->notify(later, {});
    });
  });
  return child.id();
}

Value create_socket_pair(Thread& thread) {
  StandardNumbersHeld held;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return last_failure();
  return array_of(thread, ends[0], ends[1]);
}

// Says which descriptors are ready: the readers, and then the writers. One that is negative never is.
Result<Value> wait_until_ready(Thread& thread, const std::vector<int>& readers, const std::vector<int>& writers,
                               int milliseconds) {
  std::vector<pollfd> polled;
  for (int descriptor : readers) polled.push_back({descriptor, POLLIN, 0});
  for (int descriptor : writers) polled.push_back({descriptor, POLLOUT, 0});
  TRY(js::poll(thread));
  ::poll(polled.data(), polled.size(), milliseconds);
  Array* answers = Array::create(thread);
  for (const pollfd& entry : polled) answers->append(thread, Value::boolean(entry.revents != 0));
  return answers;
}

// Neither of these waits. An empty chunk is the end.
Result<Value> receive_now(Thread& thread, int socket) {
  std::string chunk(64 << 10, '\0');
  ssize_t count = recv(socket, chunk.data(), chunk.size(), MSG_DONTWAIT);
  if (count < 0) return last_failure();
  return create_array_buffer(thread, std::string_view(chunk).substr(0, count));
}

ssize_t send_now(int socket, Bytes bytes) {
  return send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

int close_descriptor(int descriptor) {
  open_files::forget(descriptor);
  return close(descriptor);
}

int end_sending(int socket) { return shutdown(socket, SHUT_WR); }

constexpr Native kFunctions[] = {
    {"closeDescriptor", bound<close_descriptor>}, {"createSocketPair", bound<create_socket_pair>},
    {"endSending", bound<end_sending>},           {"reapChild", bound<reap>},
    {"receiveNow", bound<receive_now>},           {"sendNow", bound<send_now>},
    {"startChild", bound<start_child>},           {"waitUntilReady", bound<wait_until_ready>},
    {"watchChild", bound<watch_child>},
};

}  // namespace

std::span<const Native> child_functions() { return kFunctions; }

}  // namespace weft::js::node
