// A client of the Chrome DevTools protocol. As in the other protocol's Session, each request becomes a call of the
// engine, and each stop an event. Each language of the program is an *execution context*.
#pragma once

#include <set>

#include "debugger/inspector/pattern.h"
#include "debugger/inspector/remote_objects.h"
#include "debugger/inspector/scripts.h"
#include "debugger/protocol/conversation.h"
#include "debugger/protocol/memory_file.h"
#include "debugger/protocol/program.h"

namespace weft::debugger {

class DevToolsSession final : public Conversation {
 public:
  // `is_awaited` says that the program waits to start, and will then stop at its first statement.
  DevToolsSession(std::shared_ptr<Connection> connection, Program& program, bool is_awaited);
  ~DevToolsSession() override;

  static Json describe_protocol();  // The names of its commands and events.

  void handle(const Json& request, Debugger& debugger, Stop* stop) override;
  void begin_stop(Stop& stop, Debugger& debugger) override;
  void announce(const Breakpoint& breakpoint) override;
  void log(const std::string& text) override;
  bool is_ready() const override { return !is_awaited_; }
  bool is_stopped() const override { return is_stopped_; }

  void on_code(Debugger& debugger, const Code& code) override;
  void on_console(Debugger& debugger, const ConsoleCall& call) override;
  bool owes_answers() const override { return !owed_.empty(); }
  void give_owed_answers(Debugger& debugger) override;
  bool outlast_program() override;

 private:
  using Answer = Expected<Json>;
  using Handler = Answer (DevToolsSession::*)(const Json& parameters);

  struct Command {
    std::string_view name;
    Handler handler;
    bool needs_stop = false;
  };

  // Sets `debugger_` for as long as it exists. These may nest, since evaluating an expression can call the session
  // again.
  class Using {
   public:
    Using(DevToolsSession& session, Debugger& debugger)
        : session_(session), earlier_(std::exchange(session.debugger_, &debugger)) {}
    ~Using() { session_.debugger_ = earlier_; }

   private:
    DevToolsSession& session_;
    Debugger* earlier_;
  };

  // A breakpoint as it was asked for. It becomes one of the engine's in each script that it matches.
  struct Wanted {
    bool matches(const Script& script) const;

    SourceKey key;
    std::string url, hash;
    Pattern pattern;
    int line = 0;
    std::string condition;
    std::map<std::string, Json> locations;  // By script.
    bool is_answered = false;               // Once the request is answered, further locations are sent as events.
  };

  struct Outcome {
    Value value;
    const Language* language;
    bool is_error = false;
  };

  // A request that waits for a promise, which the debugger keeps.
  struct Owed {
    Json request;
    int promise;
  };

  static constexpr const char* kStopGroup = "backtrace";  // Its objects are let go when the program goes on.

  // session.cpp
  static std::span<const Command> commands();
  void respond(const Json& request, Answer answer) const;
  void send_event(const char* name, Json parameters) const;
  Thread& thread() const;
  Answer accept(const Json& parameters);
  Answer start_program(const Json& parameters);
  Answer ask_for_notice_of_end(const Json& parameters);

  // session_breakpoints.cpp
  template <bool kEnables>
  Answer enable_debugger(const Json& parameters);
  Answer read_script(const Json& parameters);
  Answer list_possible_breakpoints(const Json& parameters);
  Answer set_breakpoint_by_url(const Json& parameters);
  Answer set_breakpoint(const Json& parameters);
  Answer remove_breakpoint(const Json& parameters);
  Answer activate_breakpoints(const Json& parameters);
  Answer run_to_location(const Json& parameters);
  Answer choose_errors(const Json& parameters);
  Expected<const Script*> script_in(const Json& object) const;
  Expected<Wanted> wanted_at(const Json& location) const;
  Expected<Json> add_breakpoint(const std::string& id, Wanted wanted);
  void drop_breakpoint(const std::string& id);
  void apply_breakpoints(const Script& script);
  void on_new_script(const Script& script);
  void announce(const Script& script);

  // session_stops.cpp
  Answer resume(const Json& parameters);
  template <Step::Kind kKind>
  Answer step(const Json& parameters);
  Answer pause(const Json& parameters);
  Answer restart_frame(const Json& parameters);
  Answer skip_pauses(const Json& parameters);
  Answer skip_scripts(const Json& parameters);
  Answer set_async_depth(const Json& parameters);
  Answer evaluate_in_frame(const Json& parameters);
  Answer set_variable(const Json& parameters);
  Answer list_scope(const std::string& id, const Json& parameters);
  Step::Manner step_manner() const;
  Json describe_frame(Stop& stop, const ShownFrame& frame, const Script& script);
  void describe_cause(const StopCause& cause, Json& event);
  void end_stop();

  // session_console.cpp
  template <bool kEnables>
  Answer enable_runtime(const Json& parameters);
  Answer evaluate(const Json& parameters);
  Answer call_function(const Json& parameters);
  Answer await_promise(const Json& parameters);
  Answer list_properties(const Json& parameters);
  Answer list_declared_globals(const Json& parameters);
  Answer release_object(const Json& parameters);
  Answer release_group(const Json& parameters);
  Answer discard_messages(const Json& parameters);
  int context_of(const Language& language);
  Expected<const Language*> language_in(const Json& parameters, const char* name);
  Expected<KeptValue> kept_value(const Json& object, const char* name = "objectId") const;
  Expected<Value> read_argument(const Json& argument, const Language& language);
  RemoteObjects objects_for(const Json& parameters);
  Answer describe_outcome(const Outcome& outcome, const Json& parameters);
  Answer describe_results(Expected<std::vector<Value>> results, const Language& language, const Json& parameters);
  Answer describe_harmless(Value found, const Language& language, const Json& parameters);
  Answer conclude(const Outcome& outcome, const Json& parameters, bool awaits);
  void send_message(std::string_view type, Json arguments, const Language& language, Json frames);

  // session_profiles.cpp
  Answer set_sampling_interval(const Json& parameters);
  Answer start_profile(const Json& parameters);
  Answer stop_profile(const Json& parameters);
  Answer take_heap_snapshot(const Json& parameters);
  Answer collect_garbage(const Json& parameters);
  Answer measure_heap(const Json& parameters);
  Answer identify_runtime(const Json& parameters);

  Program& program_;
  Debugger* debugger_ = nullptr;
  Stop* stop_ = nullptr;  // These two are those of the request that is being handled.
  const Json* request_ = nullptr;
  bool is_awaited_, wants_notice_of_end_ = false;

  bool is_debugging_ = false, are_breakpoints_active_ = true, skips_pauses_ = false;
  Scripts scripts_;
  std::map<std::string, Wanted> breakpoints_;  // By id.
  // By the id of an engine's breakpoint: the id of its Wanted, and its script.
  std::map<int, std::pair<std::string, const Script*>> owners_;
  std::vector<Pattern> skipped_;
  bool shows_awaiters_ = false;

  bool is_stopped_ = false;
  // By frame, and then by scope: the stop's references that make up the scope.
  std::map<int, std::vector<std::vector<int>>> scopes_;

  bool has_console_ = false;
  std::vector<const Language*> contexts_;  // An id is a position, from 1.
  int last_object_id_ = 0;
  uint64_t message_count_ = 0;
  std::vector<Owed> owed_;

  std::optional<MemoryFile> profile_;
  int64_t profile_start_ = 0;  // In microseconds.
};

}  // namespace weft::debugger
