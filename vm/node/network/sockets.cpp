// Sockets of TCP and of the Unix domain: making, connecting and accepting. To read and write, they are Streams.
#include <netinet/tcp.h>
#include <unistd.h>

#include <algorithm>

#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/network/address.h"
#include "vm/node/network/network.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/system/stream.h"

namespace weft::js::node {
namespace {

// The `callback` of one that listens is given the id of each connection, or a negative errno. A connection has no
// callback until the script gives it one.
class Socket final : public Stream {
 public:
  uv_stream_t* uv_stream() override { return &handle_.stream; }
  std::string_view name() const override {
    if (is_local()) return "PipeWrap";
    return is_listening_ ? "TCPServerWrap" : "TCPSocketWrap";
  }
  bool keeps_alive() override { return Handle::keeps_alive() && !callback.is_nil(); }

  bool is_local() const { return handle_.stream.type == UV_NAMED_PIPE; }

  void initialize(bool is_of_unix) {
    is_of_unix ? uv_pipe_init(loop().uv(), &handle_.pipe, 0) : uv_tcp_init(loop().uv(), &handle_.tcp);
    handle_.stream.data = static_cast<Stream*>(this);
  }

  int open(int descriptor) {
    return is_local() ? uv_pipe_open(&handle_.pipe, descriptor) : uv_tcp_open(&handle_.tcp, descriptor);
  }

  int connect(Address& address, Value done) {
    if (!on_done_.is_nil() || is_listening_) return UV_EBUSY;
    if (is_local()) {  // This never waits.
      if (::connect(descriptor(), address.get(), address.size) < 0) return -errno;
      report_done(0);
    } else {
      connection_.data = this;
      int failure = uv_tcp_connect(&connection_, &handle_.tcp, address.get(), [](uv_connect_t* request, int status) {
        static_cast<Socket*>(request->data)->report_done(status);
      });
      if (failure != 0) return failure;
    }
    on_done_ = done;
    return 0;
  }

  int listen(int backlog) {
    if (!on_done_.is_nil()) return UV_EBUSY;
    is_listening_ = true;
    return uv_listen(uv_stream(), backlog, [](uv_stream_t* stream, int status) {
      static_cast<Socket*>(static_cast<Stream*>(stream->data))->accept(status);
    });
  }

 private:
  void accept(int status) {
    if (status < 0) return post([this, status](Thread& thread) { return notify(thread, {Value::integer(status)}); });
    auto& client = loop().add<Socket>();
    client.initialize(is_local());
    if (uv_accept(uv_stream(), client.uv_stream()) != 0) return client.close();
    // The task is posted on the client, which must be closed even if the server is gone by then.
    client.post([&client, server_id = id()](Thread& thread) -> Result<void> {
      auto* server = static_cast<Socket*>(client.loop().find(server_id));
      if (server && !server->is_closing()) return server->notify(thread, {index_value(client.id())});
      client.close();
      return {};
    });
  }

  union {
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
  } handle_{};
  uv_connect_t connection_{};
  bool is_listening_ = false;
};

int option_of(int descriptor, int name) {
  int value = 0;
  socklen_t size = sizeof value;
  return getsockopt(descriptor, SOL_SOCKET, name, &value, &size) < 0 ? -errno : value;
}

// Gives an id, or a negative errno. On failure the caller still owns the descriptor.
Value adopt(Thread& thread, int descriptor, bool is_local) {
  auto& socket = Host::of(thread).loop.add<Socket>();
  socket.initialize(is_local);
  int failure = socket.open(descriptor);
  if (failure != 0) socket.close();
  return failure != 0 ? Value::integer(failure) : index_value(socket.id());
}

// The family is 4 or 6, or 0 for the Unix domain, whose addresses are files.
Result<Value> create_socket(Thread& thread, int family) {
  if (family == 0) TRY(require_grant(thread, "a Unix socket", kGrantFiles));
  if (int failure = Host::of(thread).loop.prepare()) return Value::integer(failure);
  StandardNumbersHeld held;
  int domain = family == 0 ? AF_UNIX : family == 4 ? AF_INET : AF_INET6;
  int descriptor = socket(domain, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  return descriptor < 0 ? last_failure() : adopt(thread, descriptor, family == 0);
}

Result<Value> open_socket(Thread& thread, int descriptor) {
  TRY(require_grant(thread, "a descriptor", kGrantFiles | kGrantProcesses));
  if (int failure = Host::of(thread).loop.prepare()) return Value::integer(failure);
  if (option_of(descriptor, SO_TYPE) != SOCK_STREAM) return Value::integer(UV_EINVAL);
  return adopt(thread, descriptor, option_of(descriptor, SO_DOMAIN) == AF_UNIX);
}

// `action` is given the socket and the address, for which a path has no port.
template <class Action>
Value with_address(Thread& thread, EventLoop::Id id, const std::string& place, int port, Action action) {
  return with_handle<Socket>(thread, id, [&](Socket& socket) {
    Address address;
    int failure = socket.is_local() ? address.set_path(place) : address.set_internet(place, port);
    return failure != 0 ? failure : action(socket, address);
  });
}

Value bind_socket(Thread& thread, EventLoop::Id id, const std::string& place, int port) {
  return with_address(thread, id, place, port, [](Socket& socket, Address& address) {
    return bind(socket.descriptor(), address.get(), address.size) < 0 ? -errno : 0;
  });
}

Value connect_socket(Thread& thread, EventLoop::Id id, const std::string& place, int port, Value done) {
  return with_address(thread, id, place, port,
                      [&](Socket& socket, Address& address) { return socket.connect(address, done); });
}

Value listen_on_socket(Thread& thread, EventLoop::Id id, int backlog) {
  return with_handle<Socket>(thread, id, [&](Socket& socket) { return socket.listen(backlog); });
}

// The rest take any handle that has a descriptor.

// The host, the family and the port, or a negative errno.
Value address_of(Thread& thread, EventLoop::Id id, bool is_of_peer) {
  Address address;
  Value outcome = with_handle<Handle>(thread, id, [&](Handle& handle) {
    return (is_of_peer ? getpeername : getsockname)(handle.descriptor(), address.get(), &address.size) < 0 ? -errno : 0;
  });
  if (outcome.as_integer() < 0) return outcome;
  std::string host = host_of(*address.get());
  if (host.empty()) return Value::integer(UV_EAFNOSUPPORT);
  std::string_view family = address.storage.ss_family == AF_INET ? "IPv4" : "IPv6";
  return array_of(thread, std::string_view(host), family, port_of(*address.get()));
}

struct Option {
  std::string_view name;
  int level;
  int number;
};

constexpr Option kOptions[] = {
    {"noDelay", IPPROTO_TCP, TCP_NODELAY},         {"keepAlive", SOL_SOCKET, SO_KEEPALIVE},
    {"keepAliveDelay", IPPROTO_TCP, TCP_KEEPIDLE}, {"keepAliveInterval", IPPROTO_TCP, TCP_KEEPINTVL},
    {"keepAliveCount", IPPROTO_TCP, TCP_KEEPCNT},  {"reuseAddress", SOL_SOCKET, SO_REUSEADDR},
    {"reusePort", SOL_SOCKET, SO_REUSEPORT},       {"ipv6Only", IPPROTO_IPV6, IPV6_V6ONLY},
};

Value set_option(Thread& thread, EventLoop::Id id, const std::string& name, int value) {
  const Option* option = std::ranges::find(kOptions, name, &Option::name);
  if (option == std::end(kOptions)) return Value::integer(UV_EINVAL);
  return with_handle<Handle>(thread, id, [&](Handle& handle) {
    return setsockopt(handle.descriptor(), option->level, option->number, &value, sizeof value) < 0 ? -errno : 0;
  });
}

Value reset_when_closed(Thread& thread, EventLoop::Id id) {
  return with_handle<Handle>(thread, id, [](Handle& handle) {
    linger not_at_all{.l_onoff = 1, .l_linger = 0};
    return setsockopt(handle.descriptor(), SOL_SOCKET, SO_LINGER, &not_at_all, sizeof not_at_all) < 0 ? -errno : 0;
  });
}

constexpr Native kFunctions[] = {
    {"bindSocket", bound<bind_socket>},     {"connectSocket", bound<connect_socket>},
    {"createSocket", bound<create_socket>}, {"listenOnSocket", bound<listen_on_socket>},
    {"openSocket", bound<open_socket>},     {"resetWhenClosed", bound<reset_when_closed>},
    {"setSocketOption", bound<set_option>}, {"socketAddress", bound<address_of>},
};

}  // namespace

std::span<const Native> socket_functions() { return kFunctions; }

}  // namespace weft::js::node
