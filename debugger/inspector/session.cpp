// The session's life, and the table of its commands.
#include "debugger/inspector/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/stack/pinning.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

// JSON-RPC's codes.
constexpr int kInvalidRequest = -32600, kUnknownMethod = -32601, kRefused = -32000;

constexpr std::string_view kEvents[] = {"Debugger.scriptParsed",
                                        "Debugger.breakpointResolved",
                                        "Debugger.paused",
                                        "Debugger.resumed",
                                        "Runtime.executionContextCreated",
                                        "Runtime.executionContextDestroyed",
                                        "Runtime.consoleAPICalled",
                                        "HeapProfiler.addHeapSnapshotChunk",
                                        "HeapProfiler.reportHeapSnapshotProgress",
                                        "NodeRuntime.waitingForDisconnect"};

std::string failure(const Json& request, int code, const std::string& message) {
  const Json& id = field(request, "id");
  return to_text({{"id", id.is_number() ? id : Json()}, {"error", {{"code", code}, {"message", message}}}});
}

}  // namespace

std::span<const DevToolsSession::Command> DevToolsSession::commands() {
  using Self = DevToolsSession;
  constexpr bool kNeedsStop = true;
  static constexpr Command kCommands[] = {
      {"Debugger.enable", &Self::enable_debugger<true>},
      {"Debugger.disable", &Self::enable_debugger<false>},
      {"Debugger.getScriptSource", &Self::read_script},
      {"Debugger.getPossibleBreakpoints", &Self::list_possible_breakpoints},
      {"Debugger.setBreakpointByUrl", &Self::set_breakpoint_by_url},
      {"Debugger.setBreakpoint", &Self::set_breakpoint},
      {"Debugger.removeBreakpoint", &Self::remove_breakpoint},
      {"Debugger.setBreakpointsActive", &Self::activate_breakpoints},
      {"Debugger.setPauseOnExceptions", &Self::choose_errors},
      {"Debugger.setSkipAllPauses", &Self::skip_pauses},
      {"Debugger.setBlackboxPatterns", &Self::skip_scripts},
      {"Debugger.setAsyncCallStackDepth", &Self::set_async_depth},
      {"Debugger.pause", &Self::pause},
      {"Debugger.resume", &Self::resume, kNeedsStop},
      {"Debugger.stepOver", &Self::step<Step::Kind::Over>, kNeedsStop},
      {"Debugger.stepInto", &Self::step<Step::Kind::Into>, kNeedsStop},
      {"Debugger.stepOut", &Self::step<Step::Kind::Out>, kNeedsStop},
      {"Debugger.continueToLocation", &Self::run_to_location, kNeedsStop},
      {"Debugger.restartFrame", &Self::restart_frame, kNeedsStop},
      {"Debugger.evaluateOnCallFrame", &Self::evaluate_in_frame, kNeedsStop},
      {"Debugger.setVariableValue", &Self::set_variable, kNeedsStop},
      {"Runtime.enable", &Self::enable_runtime<true>},
      {"Runtime.disable", &Self::enable_runtime<false>},
      {"Runtime.runIfWaitingForDebugger", &Self::start_program},
      {"Runtime.evaluate", &Self::evaluate},
      {"Runtime.callFunctionOn", &Self::call_function},
      {"Runtime.awaitPromise", &Self::await_promise},
      {"Runtime.getProperties", &Self::list_properties},
      {"Runtime.globalLexicalScopeNames", &Self::list_declared_globals},
      {"Runtime.releaseObject", &Self::release_object},
      {"Runtime.releaseObjectGroup", &Self::release_group},
      {"Runtime.discardConsoleEntries", &Self::discard_messages},
      {"Runtime.getHeapUsage", &Self::measure_heap},
      {"Runtime.getIsolateId", &Self::identify_runtime},
      {"Profiler.enable", &Self::accept},
      {"Profiler.disable", &Self::accept},
      {"Profiler.setSamplingInterval", &Self::set_sampling_interval},
      {"Profiler.start", &Self::start_profile},
      {"Profiler.stop", &Self::stop_profile},
      {"HeapProfiler.enable", &Self::accept},
      {"HeapProfiler.disable", &Self::accept},
      {"HeapProfiler.takeHeapSnapshot", &Self::take_heap_snapshot},
      {"HeapProfiler.collectGarbage", &Self::collect_garbage},
      {"NodeRuntime.notifyWhenWaitingForDisconnect", &Self::ask_for_notice_of_end},
  };
  return kCommands;
}

Json DevToolsSession::describe_protocol() {
  std::map<std::string_view, Json> domains;
  auto add = [&](const char* list, std::string_view name) {
    size_t dot = name.find('.');
    domains[name.substr(0, dot)][list].push_back({{"name", name.substr(dot + 1)}});
  };
  for (const Command& command : commands()) add("commands", command.name);
  for (std::string_view event : kEvents) add("events", event);
  Json list = Json::array();
  for (auto& [name, domain] : domains) {
    domain["domain"] = name;
    list.push_back(std::move(domain));
  }
  return {{"version", {{"major", "1"}, {"minor", "3"}}}, {"domains", std::move(list)}};
}

DevToolsSession::DevToolsSession(std::shared_ptr<Connection> connection, Program& program, bool is_awaited)
    : Conversation(std::move(connection)),
      program_(program),
      is_awaited_(is_awaited),
      scripts_(program.sources, [this](const Script& script) { on_new_script(script); }) {
  program_.wishes.stops_at_errors = {false, false};
  program_.note_new_wishes();
}

// Only the first runtime may end a profile. If another has seen the client go, it runs on to the program's end.
DevToolsSession::~DevToolsSession() {
  if (profile_ && running_thread != nullptr && running_thread->runtime->number == Runtime::kFirstNumber)
    (void)program_.tools.stop_profile();
}

Thread& DevToolsSession::thread() const { return *debugger_->runtime()->current_thread; }

void DevToolsSession::handle(const Json& request, Debugger& debugger, Stop* stop) {
  if (!field(request, "id").is_number_integer() || !field(request, "method").is_string())
    return connection->send_text(failure(request, kInvalidRequest, "a request is JSON with an 'id' and a 'method'"));
  std::string name = text_in(request, "method");
  auto command = std::ranges::find(commands(), name, &Command::name);
  if (command == commands().end())
    return connection->send_text(failure(request, kUnknownMethod, fmt::format("weft has no method '{}'", name)));
  if (command->needs_stop && !is_stopped_) return respond(request, Refusal{"the program is not paused"});

  Using in_use(*this, debugger);
  stop_ = stop;
  request_ = &request;
  bool was_stopped = is_stopped_;
  size_t owed = owed_.size();
  Value* end = thread().stack_end();
  bool has_run = run_pinned(thread(), [&] {
    Answer answer = (this->*command->handler)(field(request, "params"));
    if (owed_.size() == owed) respond(request, std::move(answer));
  });
  if (!has_run) respond(request, Refusal{"not enough memory"});
  thread().pop_to(end);
  give_owed_answers(debugger);
  if (was_stopped && !is_stopped_) end_stop();
}

void DevToolsSession::respond(const Json& request, Answer answer) const {
  on_answer();
  if (const auto& refusal = answer.refusal()) return connection->send_text(failure(request, kRefused, refusal->reason));
  Json result = answer.value().is_null() ? Json::object() : std::move(answer.value());
  connection->send_text(to_text({{"id", field(request, "id")}, {"result", std::move(result)}}));
}

void DevToolsSession::send_event(const char* name, Json parameters) const {
  connection->send_text(to_text({{"method", name}, {"params", std::move(parameters)}}));
}

// For a domain that has no events to turn on.
DevToolsSession::Answer DevToolsSession::accept(const Json&) { return Json(); }

DevToolsSession::Answer DevToolsSession::start_program(const Json&) {
  if (std::exchange(is_awaited_, false) && is_debugging_) debugger_->stop_at_first_statement();
  return Json();
}

DevToolsSession::Answer DevToolsSession::ask_for_notice_of_end(const Json& parameters) {
  wants_notice_of_end_ = flag_in(parameters, "enabled");
  return Json();
}

bool DevToolsSession::outlast_program() {
  for (const Owed& owed : std::exchange(owed_, {}))
    respond(owed.request, Refusal{"the program has ended, and the promise has not settled"});
  if (wants_notice_of_end_) send_event("NodeRuntime.waitingForDisconnect", Json::object());
  for (size_t id = contexts_.size(); id > 0 && has_console_ && !wants_notice_of_end_; id--)
    send_event("Runtime.executionContextDestroyed",
               {{"executionContextId", id}, {"executionContextUniqueId", std::to_string(id)}});
  return true;
}

}  // namespace weft::debugger
