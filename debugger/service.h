// Serves one client at a time. Its requests are handled by whichever runtime's system thread comes to a poll or a stop.
//
// When one runtime stops, it leads: it reads the client's requests until the program is to go on. The others are asked
// to pause, and follow: each waits in a stop of its own, and handles the requests that are about its frames. A runtime
// that is idle, or waiting in foreign code, cannot follow.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "debugger/protocol/inbox.h"
#include "debugger/protocol/output_capture.h"
#include "debugger/protocol/session.h"

namespace weft::debugger {

class Service final : public FrontEnd {
 public:
  Service(RuntimeList& runtimes, Tools& tools, const Ending& ending);

  // These three are for the first runtime.
  Launch serve_standard_streams();
  void begin(Thread& thread);
  void finish(int status);

  void on_call(Thread& thread);
  void remove(Runtime& runtime);

  void on_stop(Stop& stop) override;
  void on_log(const std::string& text) override;
  void on_change(const Breakpoint& breakpoint) override;
  void on_code(Debugger& debugger, const Code& code) override;
  void on_console(Debugger& debugger, const ConsoleCall& call) override;
  bool wants_interrupt() override { return inbox.has_letters() && inbox.has_urgent_letter(); }

  Inbox inbox;
  bool waits_for_client = false;
  // If set, only the first runtime handles requests while none is stopped. DevTools knows only that one.
  bool is_only_first_served = false;
  std::thread terminal;

 private:
  // The service's state for one runtime.
  struct Member {
    Member(Service& service, Program& program) : debugger(service, program.sources, program.last_reference) {}

    Debugger debugger;
    Runtime* runtime = nullptr;
    uint64_t session = 0, version = 0;  // The session number and wishes' version that it has applied.
    Stop* stop = nullptr;
    // A request handed over by the leader, which waits until this is null again.
    const Inbox::Letter* errand = nullptr;
  };
  using Lock = std::unique_lock<std::recursive_mutex>;

  bool has_terminal() const { return terminal.joinable(); }
  Inbox::Letter next_letter() { return inbox.take(std::nullopt).value_or(Inbox::Letter{}); }
  void flush_output() { capture_ ? capture_->flush() : void(std::fflush(stdout)); }
  bool try_to_relay(const Session& session, const Json& request, const std::vector<Json>& answered);

  Member& member_for(Runtime& runtime);
  bool is_behind(const Member& member) const;
  void catch_up(Member& member);
  void lead(Member& member, Lock& lock);
  void follow(Member& member, Lock& lock);
  Member* addressee_of(const Json& request);
  void handle(const Inbox::Letter& letter, Member& member);
  void end_session(Member& member, bool ends_program);
  void end_program_if_asked(Lock& lock);
  void wait_for_client_to_leave();

  const Ending& ending_;
  const std::thread::id first_system_thread_ = std::this_thread::get_id();

  // Guards all below. It is recursive because an evaluation may run another runtime on the same system thread.
  std::recursive_mutex mutex_;
  std::condition_variable_any changed_;
  Program program_;
  std::map<uint32_t, Member> members_;  // By the runtime's number.
  Member& first_;
  Member* leader_ = nullptr;
  // Which member gave out each range of references during this stop, by the range's last number.
  std::map<int, Member*> by_last_reference_;
  bool is_handling_ = false;

  std::unique_ptr<Conversation> session_;
  uint64_t session_number_ = 0;        // Goes up when a session begins, and when one ends.
  std::shared_ptr<Connection> ended_;  // The last session's connection, whose late letters are ignored.
  std::optional<OutputCapture> capture_;
  bool debugs_ = true;
  bool must_end_ = false, must_clean_up_ = false;
};

}  // namespace weft::debugger
