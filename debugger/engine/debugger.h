// Decides when one runtime stops. It knows no protocol, and runs only on the system thread that is using the runtime.
//
// The debugger is *busy* while it holds the program or evaluates something. Nothing can stop the program during that
// time.
#pragma once

#include <functional>

#include "debugger/engine/breakpoints.h"
#include "debugger/engine/stop.h"
#include "vm/stack/debug_probe.h"

namespace weft::debugger {

class Debugger;

// A value that a client holds on to, even between stops.
struct KeptValue {
  Value value;
  const Language* holder;
  std::string group;     // The client releases a whole group at once.
  uint64_t message = 0;  // The number of the console's message that it came from, if any.
};

class FrontEnd {
 public:
  virtual void on_stop(Stop& stop) = 0;  // The program goes on when this returns.
  virtual void on_log(const std::string& text) = 0;
  virtual void on_change(const Breakpoint& breakpoint) = 0;
  virtual void on_code(Debugger& debugger, const Code& code) = 0;  // Before it first runs. This may set breakpoints.
  virtual void on_console(Debugger& debugger, const ConsoleCall& call) = 0;
  virtual bool wants_interrupt() = 0;  // Whether to interrupt an evaluation that is still running.

 protected:
  ~FrontEnd() = default;
};

class Debugger final : public DebugProbe {
 public:
  // `last_id` numbers frames and values, and changes only while the front end holds a stop.
  Debugger(FrontEnd& front_end, Sources& sources, int& last_id)
      : sources(sources), front_end_(front_end), last_id_(last_id) {}

  void attach(Thread& thread);
  void detach();  // Forgets all that the client has asked for.
  bool is_busy() const { return is_busy_; }
  // Runs what may inspect or change the program, from a poll.
  void work(Thread& thread, const std::function<void()>& body);

  // An empty source stands for the breakpoints on functions.
  std::vector<const Breakpoint*> set_breakpoints(const SourceKey& source, std::span<const NumberedRequest> requests);
  // Watching takes two steps. `offer` gives a target a number, which is valid until the client leaves. `set_watches`
  // then replaces all watches by the offers that it is given.
  int offer(WatchTarget target);
  // Gives whether each offer exists.
  std::vector<bool> set_watches(std::span<const std::pair<int, int>> ids_and_offers);
  void pause();
  void join_pause();  // Like `pause`, but from within a poll that is under way.
  void stop_at_first_statement();
  void count_pause_as_entry();  // Turns a pause requested before the program began into a stop at its entry.
  Runtime* runtime() const { return runtime_; }  // Null unless it is attached.

  Result<void> on_trap(Thread& thread, Code& code, uint32_t index) override;
  Result<void> on_poll(Thread& thread) override;
  Result<void> on_throw(Thread& thread, Value error) override;
  void on_switch(Thread& thread) override;
  void on_console(const ConsoleCall& call) override { front_end_.on_console(*this, call); }
  void visit_roots(gc::RootVisitor& visitor) override;

  Sources& sources;
  ErrorFilter stops_at_errors;
  std::map<int, KeptValue> kept;

 private:
  void examine(Thread& thread, Code& code);
  Result<void> begin_pause(Thread& thread);
  Result<void> stop(Thread& thread, StopCause cause);
  void replace_step(std::optional<Step> step, std::string_view reason);
  void check_watches(Thread& thread, Frame& frame, StopCause& cause);
  void update_traps();
  bool is_passing_on(Thread& thread, Value error) const;

  FrontEnd& front_end_;
  Runtime* runtime_ = nullptr;
  Breakpoints breakpoints_{sources};
  Watches watches_;
  std::vector<WatchTarget> offers_;
  std::optional<Step> step_;
  std::string_view step_reason_;
  Stop* stop_ = nullptr;
  bool is_busy_ = false, is_pause_wanted_ = false, is_entry_wanted_ = false;
  bool has_missed_poll_ = false;
  int& last_id_;

  Value reported_error_;  // The last error thrown, if it stopped the program.
  bool has_reported_error_ = false, was_uncaught_ = false;
};

}  // namespace weft::debugger
