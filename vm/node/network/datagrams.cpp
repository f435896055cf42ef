// Sockets of UDP. Until one is bound it has no descriptor, and to set its options gives EBADF.
#include <memory>

#include "vm/node/bytes/encodings.h"
#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/network/address.h"
#include "vm/node/network/network.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/system/stream.h"

namespace weft::js::node {
namespace {

// Its `callback` is given a message's ArrayBuffer, host and port; or a negative errno; or null, and then the outcome of
// the oldest message that had to wait to be sent.
struct Datagrams final : Handle {
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&udp); }
  std::string_view name() const override { return "UDPWrap"; }

  static Datagrams& of(uv_udp_t* handle) { return *static_cast<Datagrams*>(static_cast<Handle*>(handle->data)); }

  // libuv reads only a few messages in each turn of the loop, so a flood backs up in the kernel, which drops it.
  static void on_message(uv_udp_t* handle, ssize_t count, const uv_buf_t* buffer, const sockaddr* sender, unsigned) {
    Datagrams& self = of(handle);
    if (count < 0)
      return self.post([&self, count](Thread& thread) { return self.notify(thread, {Value::integer(count)}); });
    if (!sender) return;
    self.post([&self, bytes = std::string(buffer->base, count), host = host_of(*sender),
               port = port_of(*sender)](Thread& thread) -> Result<void> {
      return self.notify(thread,
                         {TRY(create_array_buffer(thread, bytes)), from_utf8(thread, host), Value::integer(port)});
    });
  }

  uv_udp_t udp{};
};

struct WaitingMessage {
  static void on_sent(uv_udp_send_t* request, int status) {
    std::unique_ptr<WaitingMessage> message(static_cast<WaitingMessage*>(request->data));
    Datagrams& socket = Datagrams::of(request->handle);
    socket.post(
        [&socket, status](Thread& thread) { return socket.notify(thread, {Value::null(), Value::integer(status)}); });
  }

  uv_udp_send_t request{};
  std::string bytes;
};

Value create_datagrams(Thread& thread, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  if (int failure = loop.prepare()) return Value::integer(failure);
  auto& socket = loop.add<Datagrams>();
  socket.callback = callback;
  uv_udp_init(loop.uv(), &socket.udp);
  socket.udp.data = static_cast<Handle*>(&socket);
  return index_value(socket.id());
}

template <class Action>
Value with_udp(Thread& thread, EventLoop::Id id, Action action) {
  return with_handle<Datagrams>(thread, id, [&](Datagrams& socket) { return action(&socket.udp); });
}

// An empty host gives `action` no address.
template <class Action>
Value with_address(Thread& thread, EventLoop::Id id, const std::string& host, int port, Action action) {
  Address address;
  if (int failure = host.empty() ? 0 : address.set_internet(host, port)) return Value::integer(failure);
  return with_udp(thread, id, [&](uv_udp_t* udp) { return action(udp, host.empty() ? nullptr : address.get()); });
}

Value bind_datagrams(Thread& thread, EventLoop::Id id, const std::string& host, int port, bool reuses,
                     bool is_ipv6_only) {
  return with_address(thread, id, host, port, [&](uv_udp_t* udp, const sockaddr* address) {
    StandardNumbersHeld held;
    unsigned flags = (reuses ? UV_UDP_REUSEADDR : 0) | (is_ipv6_only ? UV_UDP_IPV6ONLY : 0);
    return address ? uv_udp_bind(udp, address, flags) : UV_EINVAL;
  });
}

Result<Value> open_datagrams(Thread& thread, EventLoop::Id id, int descriptor) {
  TRY(require_grant(thread, "a descriptor", kGrantFiles | kGrantProcesses));
  if (uv_guess_handle(descriptor) != UV_UDP) return Value::integer(UV_EINVAL);
  return with_udp(thread, id, [&](uv_udp_t* udp) { return uv_udp_open(udp, descriptor); });
}

Value connect_datagrams(Thread& thread, EventLoop::Id id, const std::string& host, int port) {
  return with_address(thread, id, host, port, uv_udp_connect);
}

Value receive(Thread& thread, EventLoop::Id id) {
  return with_udp(thread, id,
                  [](uv_udp_t* udp) { return uv_udp_recv_start(udp, lend_read_buffer, Datagrams::on_message); });
}

// 1 if it has gone, 0 if it waits, or a negative errno.
Value send_datagram(Thread& thread, EventLoop::Id id, Bytes bytes, const std::string& host, int port) {
  constexpr size_t kLargest = 0xffff;
  if (bytes.size() > kLargest) return Value::integer(UV_EMSGSIZE);
  return with_address(thread, id, host, port, [&](uv_udp_t* udp, const sockaddr* address) {
    uv_buf_t buffer = uv_buf_init(reinterpret_cast<char*>(bytes.data()), bytes.size());
    int outcome = uv_udp_try_send(udp, &buffer, 1, address);
    if (outcome != UV_EAGAIN) return outcome < 0 ? outcome : 1;
    auto message = std::make_unique<WaitingMessage>();
    message->bytes = text_of(bytes);
    buffer.base = message->bytes.data();
    uv_udp_send_t& request = message->request;
    outcome = uv_udp_send(&request, udp, &buffer, 1, address, WaitingMessage::on_sent);
    if (outcome == 0) request.data = message.release();
    return outcome;
  });
}

template <auto kSetter>
Value set_number(Thread& thread, EventLoop::Id id, int value) {
  return with_udp(thread, id, [&](uv_udp_t* udp) { return kSetter(udp, value); });
}

Value set_interface(Thread& thread, EventLoop::Id id, const char* address) {
  return with_udp(thread, id, [&](uv_udp_t* udp) { return uv_udp_set_multicast_interface(udp, address); });
}

// Without an interface, the system chooses one. Without a source, any will do.
Value set_membership(Thread& thread, EventLoop::Id id, bool joins, const char* group, Value interface, Value source) {
  std::string interface_text, source_text;
  const char* local = from_script(thread, interface, interface_text) ? interface_text.c_str() : nullptr;
  uv_membership change = joins ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
  return with_udp(thread, id, [&](uv_udp_t* udp) {
    if (!from_script(thread, source, source_text)) return uv_udp_set_membership(udp, group, local, change);
    return uv_udp_set_source_membership(udp, group, local, source_text.c_str(), change);
  });
}

// A size of 0 only asks.
Value buffer_size(Thread& thread, EventLoop::Id id, bool is_for_receiving, int size) {
  if (size < 0) return Value::integer(UV_EINVAL);
  return with_handle<Handle>(thread, id, [&](Handle& handle) {
    int failure = (is_for_receiving ? uv_recv_buffer_size : uv_send_buffer_size)(handle.uv_handle(), &size);
    return failure != 0 ? failure : size;
  });
}

constexpr Native kFunctions[] = {
    {"bindDatagrams", bound<bind_datagrams>},
    {"connectDatagrams", bound<connect_datagrams>},
    {"createDatagrams", bound<create_datagrams>},
    {"datagramBufferSize", bound<buffer_size>},
    {"openDatagrams", bound<open_datagrams>},
    {"receiveDatagrams", bound<receive>},
    {"sendDatagram", bound<send_datagram>},
    {"setBroadcast", bound<set_number<uv_udp_set_broadcast>>},
    {"setMembership", bound<set_membership>},
    {"setMulticastInterface", bound<set_interface>},
    {"setMulticastLoopback", bound<set_number<uv_udp_set_multicast_loop>>},
    {"setMulticastTTL", bound<set_number<uv_udp_set_multicast_ttl>>},
    {"setTTL", bound<set_number<uv_udp_set_ttl>>},
};

}  // namespace

std::span<const Native> datagram_functions() { return kFunctions; }

}  // namespace weft::js::node
