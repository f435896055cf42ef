// The natives of lib/internal/websocket.
#include "vm/node/binding.h"

#include "vm/node/bytes/encodings.h"
#include "vm/node/websocket/client.h"

namespace weft::js::node {
namespace {

struct SchedulerHandle : Object {
  static const ObjectClass kClass;

  std::shared_ptr<WebSocketClient::Scheduler> scheduler;
};

struct ClientHandle : Object {
  static const ObjectClass kClass;

  std::unique_ptr<WebSocketClient> client;
};

constinit const ObjectClass SchedulerHandle::kClass = define_class<SchedulerHandle>("WebSocketScheduler");
constinit const ObjectClass ClientHandle::kClass = define_class<ClientHandle>("WebSocketClient");

struct LiveClient {
  WebSocketClient* operator->() const { return client; }

  WebSocketClient* client = nullptr;
};

bool from_script(Thread&, Value value, LiveClient& live) {
  if (auto* handle = as<ClientHandle>(value)) live.client = handle->client.get();
  return live.client != nullptr;
}

// Undefined if there are no descriptors to spare.
Value create_scheduler(Thread& thread) {
  auto* handle = create<SchedulerHandle>(thread, nullptr);
  handle->scheduler = WebSocketClient::create_scheduler();
  return handle->scheduler ? Value(handle) : Value::undefined();
}

// The headers are bytes, as they are to be sent.
Result<Value> start_client(Thread& thread, Value scheduler, const std::string& host, const std::string& target,
                           const std::vector<Bytes>& headers, uint64_t longest_message) {
  auto* shared = as<SchedulerHandle>(scheduler);
  if (!shared) return throw_is_not(thread, scheduler, "a scheduler");
  WebSocketClient::Request request{host, target, {}, longest_message};
  for (Bytes text : headers) request.headers.emplace_back(text_of(text));
  auto* handle = create<ClientHandle>(thread, nullptr);
  handle->client = WebSocketClient::start(shared->scheduler, request);
  return handle;
}

void drop_client(Value value) {
  if (auto* handle = as<ClientHandle>(value)) handle->client.reset();
}

// Gives each event as its kind, its content, its code and its extensions.
Result<Value> receive(Thread& thread, LiveClient client, Bytes input) {
  client->receive(text_of(input));
  Array* list = Array::create(thread, client->events.size());
  for (const WebSocketClient::Event& event : std::exchange(client->events, {})) {
    Value content = TRY(create_array_buffer(thread, event.content));
    list->append(thread, array_of(thread, uint8_t{event.kind}, content, event.code, event.extensions));
  }
  return list;
}

void send(LiveClient client, Bytes message, bool is_text) { client->send(text_of(message), is_text); }
void close(LiveClient client, uint16_t code, Bytes reason) { client->close(code, text_of(reason)); }

Result<Value> take_output(Thread& thread, LiveClient client) {
  return create_array_buffer(thread, std::exchange(client->output, {}));
}

constexpr Native kFunctions[] = {
    {"closeWebSocket", bound<close>},
    {"createWebSocketScheduler", bound<create_scheduler>},
    {"dropWebSocket", bound<drop_client>},
    {"feedWebSocket", bound<receive>},
    {"sendOnWebSocket", bound<send>},
    {"startWebSocket", bound<start_client>},
    {"takeWebSocketOutput", bound<take_output>},
};

}  // namespace

std::span<const Native> websocket_functions() { return kFunctions; }

}  // namespace weft::js::node
