#include <cstring>

#include "vm/node/binding.h"
#include "vm/node/threads/bell_handle.h"
#include "vm/node/threads/binding.h"
#include "vm/node/threads/plain_data.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

// Its callback takes at most one message, so ticks and promises run between any two.
struct PortHandle final : BellHandle {
  explicit PortHandle(std::shared_ptr<Port> port) : port(std::move(port)) {}

  static PortHandle* find(Thread& thread, EventLoop::Id id) {
    auto* handle = static_cast<PortHandle*>(Host::of(thread).loop.find(id));
    return handle && handle->port ? handle : nullptr;
  }

  std::string_view name() const override { return "MessagePort"; }
  void cancel() override {
    if (port) release({})->close();
  }

  std::shared_ptr<Port> release(Task closed) {
    port->set_bell({});
    close(std::move(closed));
    return std::move(port);
  }

  // Messages that arrive meanwhile wait for the next turn of the loop, or a port that answers itself would starve the
  // rest.
  void on_ring() override {
    constexpr size_t kMostInOneTurn = 1000;
    size_t count = is_started ? port->waiting_count() : 0;
    if (count > kMostInOneTurn) bell.ring();
    for (size_t index = 0; index < std::clamp<size_t>(count, 1, kMostInOneTurn); index++)
      post([this](Thread& thread) { return callback.is_nil() ? Result<void>() : notify(thread, {}); });
  }

  std::shared_ptr<Port> port;
  bool is_started = false;  // Otherwise the callback only looks for the end of the channel.
};

Result<Value> create_channel(Thread& thread) {
  auto first = std::make_shared<Port>(), second = std::make_shared<Port>();
  Port::entangle(*first, *second);
  return array_of(thread, TRY(adopt_port(thread, first)), TRY(adopt_port(thread, second)));
}

// Runtimes that a host has made know nothing of each other.
Result<Value> join_channel(Thread& thread, StringView name) {
  auto port = std::make_shared<Port>();
  port->join(std::to_string(is_guest() ? thread.runtime->number : 0) + ' ' + to_utf8(name, LoneSurrogates::Encode));
  return adopt_port(thread, port);
}

void listen_to_port(Thread& thread, EventLoop::Id id, bool is_started, Value callback) {
  if (PortHandle* handle = PortHandle::find(thread, id)) {
    handle->is_started = is_started;
    handle->callback = callback;
    handle->bell.ring();
  }
}

// The callback runs once more, when the handle has closed.
void close_port(Thread& thread, EventLoop::Id id) {
  if (std::shared_ptr<Port> port = release_port(thread, id)) port->close();
}

// The buffers that are not shared are detached, and the ports are released. Says whether the channel was lost.
bool post_message(Thread& thread, EventLoop::Id id, Bytes bytes, const std::vector<Value>& buffers,
                  const std::vector<EventLoop::Id>& ports) {
  auto message = std::make_shared<Message>();
  message->bytes.assign(bytes.begin(), bytes.end());
  for (Value value : buffers) {
    ArrayBuffer& buffer = *ArrayBuffer::from(value);
    message->buffers.push_back(LentBuffer::of(buffer));
    if (!buffer.is_shared()) buffer.detach();
  }
  for (EventLoop::Id port : ports) message->ports.push_back(release_port(thread, port));
  PortHandle* handle = PortHandle::find(thread, id);
  return handle && handle->port->send(message);
}

// False, with nothing sent, unless the value is plain data.
bool post_plain_data(Thread& thread, EventLoop::Id id, Value value) {
  auto message = std::make_shared<Message>();
  message->is_plain = true;
  if (!write_plain_data(thread, value, message->bytes)) return false;
  if (PortHandle* handle = PortHandle::find(thread, id)) handle->port->send(message);
  return true;
}

// An Array of its bytes, its buffers and its ports, or of only its value if that is plain. Undefined if there is none.
Result<Value> take_message(Thread& thread, EventLoop::Id id) {
  PortHandle* handle = PortHandle::find(thread, id);
  std::shared_ptr<const Message> message = handle ? handle->port->take() : nullptr;
  if (!message) return Value::undefined();
  notice_growth(thread);
  if (message->is_plain) return array_of(thread, TRY(read_plain_data(thread, message->bytes)));
  TypedArray* bytes = TRY(TypedArray::create(thread, ElementKind::Uint8, nullptr, message->bytes.size()));
  std::memcpy(bytes->data, message->bytes.data(), message->bytes.size());
  Array *buffers = Array::create(thread), *ports = Array::create(thread);
  for (const LentBuffer& buffer : message->buffers) buffers->append(thread, TRY(buffer.receive(thread)));
  for (const std::shared_ptr<Port>& port : message->ports) ports->append(thread, TRY(adopt_port(thread, port)));
  return array_of(thread, Value(bytes), Value(buffers), Value(ports));
}

bool has_port_ended(Thread& thread, EventLoop::Id id) {
  PortHandle* handle = PortHandle::find(thread, id);
  return handle && handle->port->has_ended();
}

constexpr Native kFunctions[] = {
    {"closePort", bound<close_port>},          {"createChannel", bound<create_channel>},
    {"hasPortEnded", bound<has_port_ended>},   {"joinChannel", bound<join_channel>},
    {"listenToPort", bound<listen_to_port>},   {"postMessage", bound<post_message>},
    {"postPlainData", bound<post_plain_data>}, {"takeMessage", bound<take_message>},
};

}  // namespace

Result<Value> adopt_port(Thread& thread, std::shared_ptr<Port> port) {
  PortHandle& handle = *TRY(BellHandle::open<PortHandle>(thread, std::move(port)));
  handle.set_keeps_alive(false);
  handle.port->set_bell(handle.bell);
  return index_value(handle.id());
}

std::shared_ptr<Port> release_port(Thread& thread, EventLoop::Id id) {
  PortHandle* handle = PortHandle::find(thread, id);
  if (!handle) return nullptr;
  return handle->release(
      [handle](Thread& later) { return handle->callback.is_nil() ? Result<void>() : handle->notify(later, {}); });
}

std::span<const Native> port_functions() { return kFunctions; }

}  // namespace weft::js::node
