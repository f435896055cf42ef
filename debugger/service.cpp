#include "debugger/service.h"

#include <fcntl.h>
#include <unistd.h>

#include "debugger/inspector/session.h"
#include "debugger/protocol/relay.h"
#include "debugger/protocol/sockets.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatienceAtExit = 500ms, kPatienceForReports = 1000ms;

// An editor's process picker gives a string.
std::optional<int> number_or_digits(const Json& arguments, const char* name) {
  std::string digits = text_in(arguments, name);
  return digits.empty() ? number_in(arguments, name) : std::atoi(digits.c_str());
}

}  // namespace

Service::Service(RuntimeList& runtimes, Tools& tools, const Ending& ending)
    : inbox([&runtimes] { runtimes.call_all(); }),
      ending_(ending),
      program_{.runtimes = runtimes, .tools = tools, .ask_to_end = [&ending] { return ending.ask && ending.ask(); }},
      first_(members_.try_emplace(Runtime::kFirstNumber, *this, program_).first->second) {}

Launch Service::serve_standard_streams() {
  Lock lock(mutex_);
  auto client =
      std::make_shared<Connection>(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  session_ = std::make_unique<Session>(client, program_, true);
  const auto& adapter = static_cast<const Session&>(*session_);  // If it ends, so does the process.
  first_.session = ++session_number_;
  inbox.ends_process = true;
  inbox.adopt(client);
  std::vector<Json> answered;
  while (session_ && !session_->is_ready()) {
    Inbox::Letter letter = next_letter();
    Json request = parse_json(letter.body.value_or(""));
    if (text_in(request, "command") == "attach" && !adapter.launch && try_to_relay(adapter, request, answered))
      continue;
    if (text_in(request, "command") != "attach") answered.push_back(request);
    handle(letter, first_);
    end_program_if_asked(lock);
  }
  capture_.emplace(client);
  Launch launch = session_ ? adapter.launch.value_or(Launch{}) : Launch{};
  debugs_ = launch.debugs;
  return launch;
}

// False if the request names no program. Returns true only after a failure, which it has reported.
bool Service::try_to_relay(const Session& session, const Json& request, const std::vector<Json>& answered) {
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

void Service::begin(Thread& thread) {
  Lock lock(mutex_);
  first_.runtime = thread.runtime;
  if (session_ && debugs_) first_.debugger.attach(thread);
  while (waits_for_client && !(session_ && session_->is_ready())) {
    Inbox::Letter letter = next_letter();
    first_.debugger.work(thread, [&] { handle(letter, first_); });
    end_program_if_asked(lock);
    if (has_terminal() && !session_) break;
  }
  waits_for_client = false;
  program_.is_pause_wanted = false;
  first_.debugger.count_pause_as_entry();
}

void Service::finish(int status) {
  Lock lock(mutex_);
  changed_.wait(lock, [&] { return leader_ == nullptr || is_handling_; });
  if (!session_) return;
  if (session_->outlast_program()) return wait_for_client_to_leave();
  std::shared_ptr<Connection> client = session_->connection;
  first_.debugger.detach();
  flush_output();
  client->send_event("exited", {{"exitCode", status}});
  client->send_event("terminated", Json::object());
  // A client that hears this says `disconnect`, and expects an answer.
  bool must_wait = inbox.ends_process.exchange(false) || has_terminal();
  Session parting(client, program_, false);
  while (std::optional<Inbox::Letter> letter = inbox.take(must_wait ? std::nullopt : std::optional(kPatienceAtExit))) {
    if (!letter->body) break;
    parting.handle(parse_json(*letter->body), first_.debugger, nullptr);
    if (parting.has_ended) break;
  }
  client->hang_up();
  ended_ = client;
  if (!is_handling_) session_.reset();
  if (has_terminal()) terminal.join();
}

// The client may still want a profile, or to inspect what the console has shown. Editors watch for the exact line
// printed here.
void Service::wait_for_client_to_leave() {
  bool can_serve = !is_handling_ && !first_.debugger.is_busy() && std::this_thread::get_id() == first_system_thread_;
  if (!can_serve || (ending_.is_forced && ending_.is_forced())) return session_->connection->hang_up();
  flush_output();
  std::fputs("Waiting for the debugger to disconnect...\n", stderr);
  while (session_) {
    Inbox::Letter letter = next_letter();
    first_.debugger.work(*first_.runtime->current_thread, [&] { handle(letter, first_); });
  }
}

Service::Member& Service::member_for(Runtime& runtime) {
  Member& member = members_.try_emplace(runtime.number, *this, program_).first->second;
  member.runtime = &runtime;
  return member;
}

void Service::remove(Runtime& runtime) {
  Lock lock(mutex_);
  Member& member = member_for(runtime);
  member.debugger.detach();
  member.runtime = nullptr;
  if (&member != &first_) members_.erase(runtime.number);
}

bool Service::is_behind(const Member& member) const {
  return member.session != session_number_ || member.version != program_.version;
}

void Service::catch_up(Member& member) {
  if (std::exchange(member.session, session_number_) != session_number_) {
    member.debugger.detach();
    member.version = 0;
    if (session_ && debugs_) member.debugger.attach(*member.runtime->current_thread);
  }
  if (std::exchange(member.version, program_.version) == program_.version || !session_) return;
  member.debugger.stops_at_errors = program_.wishes.stops_at_errors;
  for (const auto& [source, requests] : program_.wishes.breakpoints) {
    for (const Breakpoint* breakpoint : member.debugger.set_breakpoints(source, requests))
      if (breakpoint->bound_line != 0) session_->announce(*breakpoint);
  }
}

void Service::on_call(Thread& thread) {
  Lock lock(mutex_);
  Member& member = member_for(*thread.runtime);
  // Requests that come before the program has begun are left for `begin`, which turns a pause into a stop on entry.
  if (member.debugger.is_busy() || is_handling_ || waits_for_client) return;
  auto may_serve = [&] { return leader_ == nullptr && (&member == &first_ || !is_only_first_served); };
  auto has_letters = [&] { return may_serve() && inbox.has_letters(); };
  auto owes_answers = [&] { return may_serve() && session_ && session_->owes_answers(); };
  if (is_behind(member) || has_letters() || owes_answers()) {
    member.debugger.work(thread, [&] {
      catch_up(member);
      while (std::optional<Inbox::Letter> letter = has_letters() ? inbox.take(0ms) : std::nullopt)
        handle(*letter, member);
      if (owes_answers()) session_->give_owed_answers(member.debugger);
    });
  }
  end_program_if_asked(lock);
  if (program_.is_pause_wanted || leader_ != nullptr) member.debugger.join_pause();
}

void Service::on_stop(Stop& stop) {
  Lock lock(mutex_);
  if (is_handling_) return;
  Member& member = member_for(*stop.thread.runtime);
  member.stop = &stop;
  follow(member, lock);
  // If the client asked for no pause, this one was only to join another runtime's stop, which has now ended.
  bool is_news = stop.cause.reason != "pause" || program_.is_pause_wanted;
  if (is_news && !stop.step && session_ && member.session == session_number_) lead(member, lock);
  member.stop = nullptr;
  end_program_if_asked(lock);
  catch_up(member);
}

void Service::follow(Member& member, Lock& lock) {
  while (true) {
    changed_.wait(lock, [&] { return leader_ == nullptr || member.errand != nullptr; });
    if (member.errand == nullptr) return;
    handle(*member.errand, member);
    member.errand = nullptr;
    changed_.notify_all();
  }
}

void Service::lead(Member& member, Lock& lock) {
  leader_ = &member;
  program_.is_pause_wanted = false;
  program_.runtimes.call_all();
  flush_output();
  if (session_) session_->begin_stop(*member.stop, member.debugger);
  while (session_ && session_->is_stopped()) {
    lock.unlock();
    Inbox::Letter letter = next_letter();
    lock.lock();
    Member* addressee = addressee_of(parse_json(letter.body.value_or("")));
    if (addressee == nullptr || addressee == &member) {
      handle(letter, member);
    } else {
      addressee->errand = &letter;
      changed_.notify_all();
      changed_.wait(lock, [&] { return addressee->errand == nullptr; });
    }
  }
  leader_ = nullptr;
  by_last_reference_.clear();
  changed_.notify_all();
}

// The stopped runtime whose thread, frame or value the request is about. Null if there is none.
Service::Member* Service::addressee_of(const Json& request) {
  const Json& arguments = field(request, "arguments");
  for (const char* name : {"frameId", "variablesReference"}) {
    std::optional<int> reference = number_in(arguments, name);
    auto giver = reference ? by_last_reference_.lower_bound(*reference) : by_last_reference_.end();
    if (giver != by_last_reference_.end()) return giver->second;
  }
  auto found = members_.find(session_ ? session_->runtime_named_by(arguments) : 0);
  return found != members_.end() && found->second.stop != nullptr ? &found->second : nullptr;
}

void Service::on_log(const std::string& text) {
  Lock lock(mutex_);
  flush_output();
  if (session_) session_->log(text);
}

void Service::on_change(const Breakpoint& breakpoint) {
  Lock lock(mutex_);
  if (session_) session_->announce(breakpoint);
}

void Service::on_code(Debugger& debugger, const Code& code) {
  Lock lock(mutex_);
  if (session_) session_->on_code(debugger, code);
}

void Service::on_console(Debugger& debugger, const ConsoleCall& call) {
  Lock lock(mutex_);
  if (session_) session_->on_console(debugger, call);
}

void Service::handle(const Inbox::Letter& letter, Member& member) {
  if (letter.from == ended_) return;
  if (!session_) {
    if (letter.from->speaks_devtools()) {
      session_ = std::make_unique<DevToolsSession>(letter.from, program_, waits_for_client);
    } else {
      session_ = std::make_unique<Session>(letter.from, program_, false);
    }
    session_number_++;
    program_.runtimes.call_all();
  }
  catch_up(member);
  if (letter.body) {
    int last_reference = program_.last_reference;
    session_->on_answer = [this] { flush_output(); };
    is_handling_ = true;
    session_->handle(parse_json(*letter.body), member.debugger, member.stop);
    is_handling_ = false;
    member.version = program_.version;
    if (program_.last_reference != last_reference) by_last_reference_[program_.last_reference] = &member;
  }
  if (!letter.body || session_->has_ended) end_session(member, inbox.ends_process || session_->wants_termination);
}

void Service::end_session(Member& member, bool ends_program) {
  if (session_) ended_ = session_->connection;
  must_clean_up_ = session_ && session_->wants_clean_up;
  session_.reset();
  session_number_++;
  catch_up(member);
  program_.wishes = {};
  program_.sources.clear();
  program_.is_pause_wanted = false;
  program_.note_new_wishes();
  must_end_ = ends_program;
  if (!must_end_) ended_->hang_up();
}

// Only the first runtime's system thread can write the reports. Another gives it a moment to get here.
void Service::end_program_if_asked(Lock& lock) {
  if (!must_end_) return;
  bool has_reported = true;
  if (std::this_thread::get_id() != first_system_thread_) {
    inbox.signal_first_thread();
    changed_.wait_for(lock, kPatienceForReports, [] { return false; });
  } else if (first_.runtime != nullptr && ending_.write_reports) {
    is_handling_ = true;
    if (std::exchange(must_clean_up_, false)) ending_.clean_up(*first_.runtime->current_thread);
    has_reported = ending_.write_reports(*first_.runtime->current_thread);
  }
  flush_output();
  if (!ended_->fault().empty())
    std::fprintf(stderr, "weft: the debugger's client is not understood: %s\n", ended_->fault().data());
  int status = ended_->fault().empty() && has_reported ? EXIT_SUCCESS : EXIT_FAILURE;
  ended_->send_event("exited", {{"exitCode", status}});
  ended_->send_event("terminated", Json::object());
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace weft::debugger
