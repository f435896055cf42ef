#include "debugger/server.h"

#include <sys/socket.h>

#include <csignal>

#include "debugger/inspector/discovery.h"
#include "debugger/inspector/web_server.h"
#include "debugger/protocol/sockets.h"
#include "debugger/service.h"
#include "debugger/terminal/console.h"
#include "debugger/terminal/terminal.h"
#include "vm/stack/background.h"
#include "vm/stack/foreign_wait.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

// A signal's handler has no other way to find them.
std::atomic<Runtime*> signalled_runtime = nullptr;
std::atomic<int> invitation = 0;

}  // namespace

Server::Server(Tools& tools) : visits(tools), tools_(tools), runtimes_(std::make_unique<RuntimeList>()) {}
Server::~Server() = default;

void Server::handle_attention_signal() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int, siginfo_t* details, void* context) {
    if (details->si_code == SI_QUEUE) invitation = details->si_value.sival_int;
    Runtime* runtime = signalled_runtime;
    if (runtime == nullptr) return;
    runtime->call_tools();
    Thread* waiting = thread_in_foreign_wait(context);
    if (waiting == nullptr || waiting->runtime != runtime) return;
    int error = errno;
    (void)runtime->poll_tools(*waiting);  // Only a restart throws, and none passes a C function.
    resume_wait(context);
    errno = error;
  };
  sigaction(kAttentionSignal, &action, nullptr);
}

void Server::ignore_attention_signal() { std::signal(kAttentionSignal, SIG_IGN); }

void Server::note_invitation(int token) { invitation = token; }

Service& Server::service() {
  if (service_ == nullptr) service_ = new Service(*runtimes_, tools_, ending);
  return *service_;
}

void Server::add_runtime(Runtime& runtime) {
  runtimes_->add(runtime);
  if (service_ != nullptr && runtime.number != Runtime::kFirstNumber) runtime.call_tools();
}

void Server::on_call(Thread& thread) {
  int token = thread.runtime == signalled_runtime ? invitation.exchange(0) : 0;
  if (int client = token != 0 ? answer_invitation(token) : -1; client >= 0) {
    purpose_of(token) == Purpose::Visit ? visits.admit(client)
                                        : service().inbox.adopt(std::make_shared<Connection>(client, client));
  }
  if (thread.runtime == signalled_runtime) visits.on_call(thread);
  if (Service* service = service_) service->on_call(thread);
}

void Server::remove_runtime(Runtime& runtime) {
  runtimes_->remove(runtime);
  if (signalled_runtime == &runtime) signalled_runtime = nullptr;
  if (Service* service = service_) service->remove(runtime);
}

Launch Server::serve_standard_streams() { return service().serve_standard_streams(); }

Expected<int> Server::listen(int port, bool waits_for_client) {
  Listener listener = EXPECT(listen_on_loopback(port));
  service().waits_for_client = waits_for_client;
  service().inbox.accept_from(listener.descriptor);
  return listener.port;
}

Expected<std::string> Server::listen_for_devtools(int port, bool waits_for_client, Target target) {
  Discovery discovery(std::move(target), EXPECT(make_target_id()));
  Listener listener = EXPECT(listen_on_loopback(port));
  service().waits_for_client = waits_for_client;
  service().is_only_first_served = true;
  serve_web(listener.descriptor, discovery, service().inbox);
  return discovery.socket_url("127.0.0.1:" + std::to_string(listener.port));
}

void Server::open_terminal() {
  int ends[2];
  WEFT_CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
  service().waits_for_client = true;
  service().inbox.adopt(std::make_shared<Connection>(ends[0], ends[0]));
  catch_interrupts();
  service().terminal = start_in_background([end = ends[1]] { run_terminal(end, Ownership::Launched); });
}

void Server::begin(Thread& thread) {
  signalled_runtime = thread.runtime;
  if (Service* service = service_) service->begin(thread);
}

void Server::finish(int status) {
  signalled_runtime = nullptr;
  if (Service* service = service_) service->finish(status);
}

}  // namespace weft::debugger
