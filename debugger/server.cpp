#include "debugger/server.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "debugger/protocol/inbox.h"
#include "debugger/protocol/output_capture.h"
#include "debugger/protocol/relay.h"
#include "debugger/protocol/session.h"
#include "debugger/protocol/sockets.h"
#include "debugger/terminal/console.h"
#include "debugger/terminal/terminal.h"
#include "vm/stack/background.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatienceAtExit = 500ms;

// A signal's handler has no other way to find them.
std::atomic<Runtime*> signalled_runtime = nullptr;
std::atomic<int> invitation = 0;

void handle_attention_signal() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int, siginfo_t* details, void*) {
    if (details->si_code == SI_QUEUE) invitation = details->si_value.sival_int;
    if (Runtime* runtime = signalled_runtime) runtime->call_debugger();
  };
  sigaction(kAttentionSignal, &action, nullptr);
}

// An editor's process picker gives a string.
std::optional<int> number_or_digits(const Json& arguments, const char* name) {
  std::string digits = text_in(arguments, name);
  return digits.empty() ? number_in(arguments, name) : std::atoi(digits.c_str());
}

}  // namespace

class Server::Service final : public FrontEnd {
 public:
  explicit Service(Server& server) : server_(server) {}

  Launch serve_standard_streams() {
    auto client =
        std::make_shared<Connection>(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    session_.emplace(client, debugger_, true);
    inbox.ends_process = true;
    inbox.adopt(client);
    std::vector<Json> answered;
    while (session_ && !session_->is_ready()) {
      Inbox::Letter letter = next_letter();
      Json request = parse_json(letter.body.value_or(""));
      if (text_in(request, "command") == "attach" && !session_->launch && try_to_relay(*session_, request, answered))
        continue;
      if (text_in(request, "command") != "attach") answered.push_back(request);
      handle(letter);
    }
    capture_.emplace(client);
    Launch launch = session_ ? session_->launch.value_or(Launch{}) : Launch{};
    debugs_ = launch.debugs;
    return launch;
  }

  void begin(Thread& thread) {
    thread_ = &thread;
    if (session_ && debugs_) debugger_.attach(thread);
    while (waits_for_client && !(session_ && session_->is_ready())) {
      Inbox::Letter letter = next_letter();
      debugger_.work(thread, [&] { handle(letter); });
      if (has_terminal() && !session_) break;
    }
    debugger_.count_pause_as_entry();
  }

  void on_call(Thread& thread) {
    thread_ = thread.runtime->main_thread;
    if (debugger_.is_busy() || !inbox.has_letters()) return;
    debugger_.work(thread, [&] {
      while (std::optional<Inbox::Letter> letter = inbox.take(0ms)) handle(*letter);
    });
  }

  void finish(int status) {
    if (!session_) return;
    std::shared_ptr<Connection> client = session_->connection;
    debugger_.detach();
    flush_output();
    client->send_event("exited", {{"exitCode", status}});
    client->send_event("terminated", Json::object());
    // A client that hears this says `disconnect`, and expects an answer.
    bool must_wait = inbox.ends_process.exchange(false) || has_terminal();
    while (std::optional<Inbox::Letter> letter =
               inbox.take(must_wait ? std::nullopt : std::optional(kPatienceAtExit))) {
      if (!letter->body || !session_) break;
      Json request = parse_json(*letter->body);
      if (session_->is_stopped()) session_.emplace(client, debugger_, false);
      session_->handle(request);
      if (session_->has_ended) break;
    }
    client->hang_up();
    if (has_terminal()) terminal.join();
  }

  void on_stop(Stop& stop) override {
    flush_output();
    if (session_) session_->begin_stop(stop);
    while (session_ && session_->is_stopped()) handle(next_letter());
  }

  void on_log(const std::string& text) override {
    flush_output();
    if (session_) session_->connection->send_event("output", {{"category", "console"}, {"output", text}});
  }

  void on_change(const Breakpoint& breakpoint) override {
    if (session_) session_->announce(breakpoint);
  }

  bool wants_interrupt() override { return inbox.has_letters() && inbox.has_urgent_letter(); }

  Inbox inbox;
  bool waits_for_client = false;
  std::thread terminal;

 private:
  bool has_terminal() const { return terminal.joinable(); }
  Inbox::Letter next_letter() { return inbox.take(std::nullopt).value_or(Inbox::Letter{}); }
  void flush_output() { capture_ ? capture_->flush() : void(std::fflush(stdout)); }

  // False if the request names no program. Returns true only after a failure, which it has reported.
  bool try_to_relay(const Session& session, const Json& request, const std::vector<Json>& answered) {
    std::optional<int> pid = number_or_digits(field(request, "arguments"), "pid");
    std::optional<int> port = number_or_digits(field(request, "arguments"), "port");
    if (!pid && !port) return false;
    Expected<int> program = pid ? connect_to_process(*pid) : connect_to_port(port.value_or(0));
    if (const auto& refusal = program.refusal()) {
      session.respond(request, *refusal);
      return true;
    }
    relay(inbox, *session.connection, program.value(), answered, request);
  }

  void handle(const Inbox::Letter& letter) {
    if (letter.from == ended_) return;
    if (!session_) {
      session_.emplace(letter.from, debugger_, false);
      debugger_.attach(*thread_->runtime->current_thread);
    }
    if (letter.body) {
      session_->on_answer = [this] { flush_output(); };
      session_->handle(parse_json(*letter.body));
    }
    if (!letter.body || session_->has_ended) end_session(inbox.ends_process || session_->wants_termination);
  }

  void end_session(bool ends_program) {
    if (session_) ended_ = session_->connection;
    session_.reset();
    debugger_.detach();
    if (ends_program) end_program();
    ended_->hang_up();
  }

  [[noreturn]] void end_program() {
    bool has_reported = thread_ == nullptr || !server_.before_termination ||
                        server_.before_termination(*thread_->runtime->current_thread);
    flush_output();
    if (!ended_->fault().empty())
      std::fprintf(stderr, "weft: the debugger's client is not understood: %s\n", ended_->fault().data());
    int status = ended_->fault().empty() && has_reported ? EXIT_SUCCESS : EXIT_FAILURE;
    ended_->send_event("exited", {{"exitCode", status}});
    ended_->send_event("terminated", Json::object());
    std::fflush(nullptr);
    std::_Exit(status);
  }

  Server& server_;
  Debugger debugger_{*this};
  std::optional<Session> session_;
  std::shared_ptr<Connection> ended_;  // More of its letters may be on their way.
  std::optional<OutputCapture> capture_;
  Thread* thread_ = nullptr;
  bool debugs_ = true;
};

Server::Server() { handle_attention_signal(); }

Server::~Server() { signalled_runtime = nullptr; }

Server::Service& Server::service() {
  if (service_ == nullptr) service_ = new Service(*this);
  return *service_;
}

Launch Server::serve_standard_streams() { return service().serve_standard_streams(); }

Expected<int> Server::listen(int port, bool waits_for_client) {
  Listener listener = EXPECT(listen_on_loopback(port));
  service().waits_for_client = waits_for_client;
  service().inbox.accept_from(listener.descriptor);
  return listener.port;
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
  thread.runtime->on_debugger_call = [this](Thread& running) {
    int token = invitation.exchange(0);
    if (int client = token != 0 ? answer_invitation(token) : -1; client >= 0)
      service().inbox.adopt(std::make_shared<Connection>(client, client));
    if (service_ != nullptr) service_->on_call(running);
  };
  signalled_runtime = thread.runtime;
  if (service_ != nullptr) service_->begin(thread);
}

void Server::finish(int status) {
  signalled_runtime = nullptr;
  if (service_ != nullptr) service_->finish(status);
}

}  // namespace weft::debugger
