// Questions to name servers, through c-ares. A script keeps a channel only while it waits for answers.
#include <ares.h>
#include <arpa/inet.h>
#include <arpa/nameser.h>

#include <algorithm>
#include <map>
#include <memory>

#include "vm/node/host.h"
#include "vm/node/network/network.h"
#include "vm/node/system/stream.h"

namespace weft::js::node {
namespace {

// Its `callback` is given a query's number, its status as c-ares has it, and the answer in an ArrayBuffer.
// Its own handle is the timer at which c-ares asks again or gives up.
class Channel final : public Handle {
 public:
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&timer_); }
  std::string_view name() const override { return "ChannelWrap"; }

  void cancel() override {
    if (is_closing()) return;
    close();
    if (ares) ares_destroy(std::exchange(ares, nullptr));
  }

  int initialize(int timeout, int tries) {
    uv_timer_init(loop().uv(), &timer_);
    timer_.data = this;
    ares_options options{};
    options.flags = ARES_FLAG_NOCHECKRESP;  // A server's refusal is an answer.
    options.timeout = timeout;
    options.tries = tries;
    options.sock_state_cb_data = this;
    options.sock_state_cb = [](void* self, ares_socket_t socket, int reads, int writes) {
      static_cast<Channel*>(self)->watch(socket, (reads != 0 ? UV_READABLE : 0) | (writes != 0 ? UV_WRITABLE : 0));
    };
    int given = ARES_OPT_FLAGS | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB | (timeout >= 0 ? ARES_OPT_TIMEOUTMS : 0);
    return ares_init_options(&ares, &options, given);
  }

  void ask(const char* name, int type, int64_t number) {
    struct Query {
      Channel& channel;
      int64_t number;
    };
    auto on_answer = [](void* data, int status, int, unsigned char* bytes, int size) {
      std::unique_ptr<Query> query(static_cast<Query*>(data));
      std::string answer = status == ARES_SUCCESS ? std::string(bytes, bytes + size) : std::string();
      query->channel.post([query = *query, status, answer = std::move(answer)](Thread& thread) -> Result<void> {
        Value buffer = TRY(create_array_buffer(thread, answer));
        return query.channel.notify(thread, {Value::integer(query.number), Value::integer(status), buffer});
      });
    };
    ares_query(ares, name, ns_c_in, type, on_answer, new Query{*this, number});
    set_timer();
  }

  ares_channel ares = nullptr;

 private:
  struct Watch {
    uv_poll_t poll;
    Channel* channel;
    ares_socket_t socket;
  };

  void process(ares_socket_t readable, ares_socket_t writable) {
    ares_process_fd(ares, readable, writable);
    set_timer();
  }

  void set_timer() {
    timeval space{};
    const timeval* left = ares_timeout(ares, nullptr, &space);
    if (!left) return void(uv_timer_stop(&timer_));
    auto on_time = [](uv_timer_t* timer) { static_cast<Channel*>(timer->data)->process(ARES_SOCKET_BAD, ARES_SOCKET_BAD); };
    uv_update_time(loop().uv());
    uv_timer_start(&timer_, on_time, left->tv_sec * 1000 + left->tv_usec / 1000 + 1, 0);
  }

  // With no events, the socket is about to be closed.
  void watch(ares_socket_t socket, int events) {
    if (events == 0) {
      if (auto entry = watches_.extract(socket)) {
        uv_close(reinterpret_cast<uv_handle_t*>(&entry.mapped()->poll),
                 [](uv_handle_t* handle) { delete static_cast<Watch*>(handle->data); });
      }
      return;
    }
    Watch*& watch = watches_[socket];
    if (!watch) {
      watch = new Watch{{}, this, socket};
      WEFT_CHECK(uv_poll_init_socket(loop().uv(), &watch->poll, socket) == 0);
      watch->poll.data = watch;
    }
    uv_poll_start(&watch->poll, events, [](uv_poll_t* poll, int status, int ready) {
      auto [ignored, channel, descriptor] = *static_cast<Watch*>(poll->data);
      // libuv stops watching at an error, which c-ares is left to find.
      channel->process(status < 0 || (ready & UV_READABLE) != 0 ? descriptor : ARES_SOCKET_BAD,
                       status < 0 || (ready & UV_WRITABLE) != 0 ? descriptor : ARES_SOCKET_BAD);
    });
  }

  uv_timer_t timer_{};
  std::map<ares_socket_t, Watch*> watches_;  // Each is freed once libuv has closed it.
};

// An id, or the negative of a status. A negative timeout means the usual one.
Value open_channel(Thread& thread, int timeout, int tries, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  if (loop.prepare() != 0) return Value::integer(-ARES_ENOMEM);
  auto& channel = loop.add<Channel>();
  channel.callback = callback;
  int status = channel.initialize(timeout, tries);
  if (status != ARES_SUCCESS) channel.cancel();
  return status != ARES_SUCCESS ? Value::integer(-status) : index_value(channel.id());
}

Channel& channel_of(Thread& thread, EventLoop::Id id) {
  auto* channel = static_cast<Channel*>(Host::of(thread).loop.find(id));
  WEFT_CHECK(channel && channel->ares);
  return *channel;
}

// Each is a host and a port, which is 0 for the usual one.
Value get_servers(Thread& thread, EventLoop::Id id) {
  ares_addr_port_node* servers = nullptr;
  ares_get_servers_ports(channel_of(thread, id).ares, &servers);
  Array* list = Array::create(thread);
  for (const ares_addr_port_node* server = servers; server; server = server->next) {
    char host[INET6_ADDRSTRLEN] = "";
    uv_inet_ntop(server->family, &server->addr, host, sizeof host);
    list->append(thread, array_of(thread, std::string_view(host), server->udp_port));
  }
  ares_free_data(servers);
  return list;
}

void set_servers(Thread& thread, EventLoop::Id id, const std::vector<std::string>& hosts, const std::vector<int>& ports) {
  std::vector<ares_addr_port_node> servers(std::min(hosts.size(), ports.size()));
  for (size_t index = 0; index < servers.size(); index++) {
    ares_addr_port_node& server = servers[index];
    server.family = hosts[index].find(':') == std::string::npos ? AF_INET : AF_INET6;
    uv_inet_pton(server.family, hosts[index].c_str(), &server.addr);
    server.udp_port = server.tcp_port = ports[index];
    if (index > 0) servers[index - 1].next = &server;
  }
  ares_set_servers_ports(channel_of(thread, id).ares, servers.empty() ? nullptr : servers.data());
}

void set_local_address(Thread& thread, EventLoop::Id id, const char* host) {
  ares_channel ares = channel_of(thread, id).ares;
  if (in_addr four{}; uv_inet_pton(AF_INET, host, &four) == 0) ares_set_local_ip4(ares, ntohl(four.s_addr));
  if (in6_addr six{}; uv_inet_pton(AF_INET6, host, &six) == 0) ares_set_local_ip6(ares, six.s6_addr);
}

void ask(Thread& thread, EventLoop::Id id, const char* name, int type, int64_t number) {
  channel_of(thread, id).ask(name, type, number);
}

void cancel_queries(Thread& thread, EventLoop::Id id) { ares_cancel(channel_of(thread, id).ares); }

constexpr Native kFunctions[] = {
    {"askNameServer", bound<ask>},          {"cancelQueries", bound<cancel_queries>},
    {"getNameServers", bound<get_servers>}, {"openChannel", bound<open_channel>},
    {"setNameServers", bound<set_servers>}, {"setQueryAddress", bound<set_local_address>},
};

}  // namespace

std::span<const Native> query_functions() { return kFunctions; }

}  // namespace weft::js::node
