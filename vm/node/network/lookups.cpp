// Names and addresses as the system resolves them, on the thread pool. A callback gets a list, or a negative code.
#include <netdb.h>

#include <cstdio>
#include <vector>

#include "vm/node/host.h"
#include "vm/node/network/address.h"
#include "vm/node/network/network.h"
#include "vm/node/resources.h"

namespace weft::js::node {
namespace {

template <class UvRequest>
struct Lookup final : Request {
  Result<void> complete(Thread& thread) override {
    return notify(thread, {status != 0 ? Value::integer(status) : to_script(thread, answers)});
  }
  std::string_view name() const override {
    return std::is_same_v<UvRequest, uv_getaddrinfo_t> ? "GetAddrInfoReqWrap" : "GetNameInfoReqWrap";
  }
  uv_req_t* uv_request() override { return reinterpret_cast<uv_req_t*>(&request); }

  // `start` is given the loop and the request.
  static Value begin(Thread& thread, Value callback, auto start) {
    EventLoop& loop = Host::of(thread).loop;
    if (int failure = loop.prepare()) return Value::integer(failure);
    auto& self = loop.add<Lookup>();
    self.callback = callback;
    self.request.data = &self;
    if (int failure = start(loop.uv(), &self.request)) end(&self.request, failure, {});
    return Value::integer(0);
  }

  static void end(UvRequest* request, int status, std::vector<std::string> answers) {
    auto* self = static_cast<Lookup*>(request->data);
    self->status = status;
    self->answers = std::move(answers);
    self->finish();
  }

  UvRequest request{};
  int status = 0;
  std::vector<std::string> answers;
};

// The family is 4, 6, or 0 for both.
Value look_up_host(Thread& thread, const char* host, int family, int flags, Value callback) {
  using HostLookup = Lookup<uv_getaddrinfo_t>;
  addrinfo hints{};
  hints.ai_flags = flags;
  hints.ai_family = family == 0 ? AF_UNSPEC : family == 4 ? AF_INET : AF_INET6;
  hints.ai_socktype = SOCK_STREAM;
  auto on_done = [](uv_getaddrinfo_t* request, int status, addrinfo* list) {
    std::vector<std::string> hosts;
    for (const addrinfo* entry = list; entry; entry = entry->ai_next) hosts.push_back(host_of(*entry->ai_addr));
    uv_freeaddrinfo(list);
    HostLookup::end(request, status, std::move(hosts));
  };
  return HostLookup::begin(thread, callback, [&](uv_loop_t* loop, uv_getaddrinfo_t* request) {
    return uv_getaddrinfo(loop, request, on_done, host, nullptr, &hints);
  });
}

// The list has a host's name and a service's.
Value look_up_service(Thread& thread, const std::string& host, int port, Value callback) {
  using ServiceLookup = Lookup<uv_getnameinfo_t>;
  Address address;
  if (int failure = address.set_internet(host, port)) return Value::integer(failure);
  auto on_done = [](uv_getnameinfo_t* request, int status, const char* name, const char* service) {
    ServiceLookup::end(request, status,
                       status == 0 ? std::vector<std::string>{name, service} : std::vector<std::string>());
  };
  return ServiceLookup::begin(thread, callback, [&](uv_loop_t* loop, uv_getnameinfo_t* request) {
    return uv_getnameinfo(loop, request, on_done, address.get(), NI_NAMEREQD);
  });
}

// Empty if there is none. This does not use read_file, since to resolve names needs no grant for files.
std::string read_hosts_file() {
  std::string text;
  std::FILE* file = std::fopen(_PATH_HOSTS, "re");
  if (!file) return text;
  char buffer[BUFSIZ];
  while (size_t count = std::fread(buffer, 1, sizeof buffer, file)) text.append(buffer, count);
  std::fclose(file);
  return text;
}

constexpr Native kFunctions[] = {{"readHostsFile", bound<read_hosts_file>},
                                 {"lookUpHost", bound<look_up_host>},
                                 {"lookUpService", bound<look_up_service>}};

}  // namespace

std::span<const Native> lookup_functions() { return kFunctions; }

}  // namespace weft::js::node
