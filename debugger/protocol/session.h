// One client's conversation: each request becomes a call of the engine, and each of its stops an event.
#pragma once

#include "debugger/protocol/conversation.h"
#include "debugger/protocol/launch.h"
#include "debugger/protocol/program.h"

namespace weft::debugger {

class Session final : public Conversation {
 public:
  // `can_launch` says that there is no program yet.
  Session(std::shared_ptr<Connection> connection, Program& program, bool can_launch)
      : Conversation(std::move(connection)), program_(program), can_launch_(can_launch) {}

  // With the debugger of the runtime whose thread this is, and that runtime's stop, if it is in one.
  void handle(const Json& request, Debugger& debugger, Stop* stop) override;
  void respond(const Json& request, Expected<Json> answer) const;
  void begin_stop(Stop& stop, Debugger& debugger) override;
  void announce(const Breakpoint& breakpoint) override;
  void log(const std::string& text) override;

  bool is_ready() const override { return is_configured_ && (launch || is_attached_); }
  bool is_stopped() const override { return is_stopped_; }
  // The runtime whose main thread is `threadId`, or 0.
  uint32_t runtime_named_by(const Json& arguments) const override;

  std::optional<Launch> launch;

 private:
  using Answer = Expected<Json>;
  using Handler = Answer (Session::*)(const Json& arguments);

  // session.cpp
  Answer initialize(const Json& arguments);
  Answer start(const Json& arguments);
  Answer attach(const Json& arguments);
  Answer finish_configuration(const Json& arguments);
  Answer disconnect(const Json& arguments);
  Answer terminate(const Json& arguments);
  Answer resume(const Json& arguments);
  template <Step::Kind kKind>
  Answer step(const Json& arguments);
  Answer restart_frame(const Json& arguments);
  Answer pause(const Json& arguments);
  Answer set_skipped_files(const Json& arguments);
  void ask_for_pause();

  // session_breakpoints.cpp
  Answer set_breakpoints(const Json& arguments);
  Answer set_function_breakpoints(const Json& arguments);
  Answer set_exception_breakpoints(const Json& arguments);
  Answer describe_target(const Json& arguments);
  Answer set_data_breakpoints(const Json& arguments);
  Answer list_sources(const Json& arguments);
  Answer read_source(const Json& arguments);
  Json describe(const std::vector<const Breakpoint*>& breakpoints);
  Json describe(const Breakpoint& breakpoint);
  Answer replace_breakpoints(const SourceKey& source, std::span<const BreakpointRequest> requests);
  Json describe(const SourceKey& key, std::string_view name = {}) const;
  Expected<SourceKey> find_source(const Json& source);

  // session_inspection.cpp
  Answer list_threads(const Json& arguments);
  Answer trace_stack(const Json& arguments);
  Answer list_scopes(const Json& arguments);
  Answer list_variables(const Json& arguments);
  Answer set_variable(const Json& arguments);
  Answer set_expression(const Json& arguments);
  Answer evaluate(const Json& arguments);
  Answer complete(const Json& arguments);
  Answer describe_exception(const Json& arguments);
  int id_of(const Thread& thread);
  int id_of_runtime(uint32_t number);
  Expected<Thread*> find_thread(const Json& arguments);

  Program& program_;
  Debugger* debugger_ = nullptr;  // These two are those of the request that is being handled.
  Stop* stop_ = nullptr;
  bool can_launch_;
  bool is_attached_ = false, is_configured_ = false, is_stopped_ = false;
  int line_shift_ = 0, column_shift_ = 0;  // From ours to the client's.
  bool uses_urls_ = false;
  std::map<std::string, std::string> spellings_;  // How the client spelled each file, by real path.
  std::map<int, int> bound_lines_;                // By breakpoint, in whichever runtime has bound it.
  std::map<const Thread*, int> coroutine_ids_;
  std::map<uint32_t, int> runtime_ids_;  // The id of each runtime's main thread, by the runtime's number.
  int last_thread_id_ = 1;
};

}  // namespace weft::debugger
