// The session's life, and the requests that let the program run.
#include "debugger/protocol/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

namespace weft::debugger {
namespace {

Json capabilities() {
  Json result = {{"exceptionBreakpointFilters",
                  {{{"filter", "caught"}, {"label", "Caught errors"}, {"default", false}},
                   {{"filter", "uncaught"}, {"label", "Uncaught errors"}, {"default", true}}}},
                 {"completionTriggerCharacters", {".", ":"}},
                 {"supportTerminateDebuggee", true}};
  for (const char* name :
       {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints", "HitConditionalBreakpoints",
        "LogPoints", "EvaluateForHovers", "SetVariable", "RestartFrame", "CompletionsRequest", "ExceptionInfoRequest",
        "DelayedStackTraceLoading", "LoadedSourcesRequest", "SteppingGranularity", "TerminateRequest",
        "DataBreakpoints", "SetExpression"})
    result[fmt::format("supports{}", name)] = true;
  return result;
}

std::string word_of(const Json& value) { return value.is_string() ? value.get<std::string>() : to_text(value); }

}  // namespace

void Session::handle(const Json& request, Debugger& debugger, Stop* stop) {
  debugger_ = &debugger;
  stop_ = stop;
  struct Command {
    std::string_view name;
    Handler handler;
    bool needs_stop = true;
  };
  static constexpr Command kCommands[] = {
      {"initialize", &Session::initialize, false},
      {"launch", &Session::start, false},
      {"attach", &Session::attach, false},
      {"configurationDone", &Session::finish_configuration, false},
      {"disconnect", &Session::disconnect, false},
      {"terminate", &Session::terminate, false},
      {"pause", &Session::pause, false},
      {"setBreakpoints", &Session::set_breakpoints, false},
      {"setFunctionBreakpoints", &Session::set_function_breakpoints, false},
      {"setExceptionBreakpoints", &Session::set_exception_breakpoints, false},
      {"setDataBreakpoints", &Session::set_data_breakpoints, false},
      {"setSkippedFiles", &Session::set_skipped_files, false},
      {"loadedSources", &Session::list_sources, false},
      {"source", &Session::read_source, false},
      {"threads", &Session::list_threads, false},
      {"continue", &Session::resume},
      {"next", &Session::step<Step::Kind::Over>},
      {"stepIn", &Session::step<Step::Kind::Into>},
      {"stepOut", &Session::step<Step::Kind::Out>},
      {"restartFrame", &Session::restart_frame},
      {"stackTrace", &Session::trace_stack},
      {"scopes", &Session::list_scopes},
      {"variables", &Session::list_variables},
      {"setVariable", &Session::set_variable},
      {"setExpression", &Session::set_expression},
      {"dataBreakpointInfo", &Session::describe_target},
      {"evaluate", &Session::evaluate},
      {"completions", &Session::complete},
      {"exceptionInfo", &Session::describe_exception},
  };
  if (text_in(request, "type") == "response") return;
  if (text_in(request, "type") != "request") return respond(request, Refusal{"the message is not a request in JSON"});
  std::string name = text_in(request, "command");
  const auto* command = std::ranges::find(kCommands, name, &Command::name);
  if (command == std::end(kCommands)) return respond(request, Refusal{fmt::format("weft has no request '{}'", name)});
  if (command->needs_stop && stop_ == nullptr) return respond(request, Refusal{"the program is not stopped"});
  respond(request, (this->*command->handler)(field(request, "arguments")));
  if (name == "initialize") connection->send_event("initialized", Json::object());
}

void Session::respond(const Json& request, Expected<Json> answer) const {
  on_answer();
  Json response = {{"type", "response"},
                   {"request_seq", number_in(request, "seq").value_or(0)},
                   {"command", text_in(request, "command")},
                   {"success", !answer.refusal()},
                   {"body", Json::object()}};
  if (const auto& refusal = answer.refusal()) response["message"] = refusal->reason;
  if (!answer.value().is_null()) response["body"] = std::move(answer.value());
  connection->send(std::move(response));
}

void Session::log(const std::string& text) {
  connection->send_event("output", {{"category", "console"}, {"output", text}});
}

void Session::begin_stop(Stop& stop, Debugger&) {
  is_stopped_ = true;
  const StopCause& cause = stop.cause;
  Json body = {{"reason", cause.reason}, {"threadId", id_of(stop.thread)}, {"allThreadsStopped", true}};
  if (!cause.breakpoints.empty()) body["hitBreakpointIds"] = cause.breakpoints;
  if (!cause.text.empty()) body["text"] = cause.text;
  if (cause.error) body["description"] = cause.is_caught ? "Caught error" : "Uncaught error";
  // Editors show the text of a stop only for an exception.
  if (!cause.error && !cause.text.empty())
    connection->send_event("output", {{"category", "important"}, {"output", cause.text + '\n'}});
  connection->send_event("stopped", std::move(body));
}

Session::Answer Session::initialize(const Json& arguments) {
  line_shift_ = flag_in(arguments, "linesStartAt1", true) ? 0 : -1;
  column_shift_ = flag_in(arguments, "columnsStartAt1", true) ? 0 : -1;
  uses_urls_ = text_in(arguments, "pathFormat") == "uri";
  return capabilities();
}

// Some clients know only `launch`, even for a server that has its program already.
Session::Answer Session::start(const Json& arguments) {
  if (launch) return Refusal{"a program has been launched already"};
  if (!can_launch_) return attach(arguments);
  (void)EXPECT(set_skipped_files(arguments));
  Launch wanted{.program = text_in(arguments, "program"), .debugs = !flag_in(arguments, "noDebug")};
  if (wanted.program.empty()) return Refusal{"'launch' needs 'program', the script to run"};
  if (const Json& words = field(arguments, "args"); !words.is_null() && !words.is_array())
    return Refusal{"'args' must be a list"};
  std::string directory = text_in(arguments, "cwd");
  if (!directory.empty() && chdir(directory.c_str()) != 0)
    return Refusal{fmt::format("cannot enter {}: {}", directory, std::strerror(errno))};
  if (access(wanted.program.c_str(), R_OK) != 0)
    return Refusal{fmt::format("cannot read {}: {}", wanted.program, std::strerror(errno))};
  for (const Json& word : list_in(arguments, "args")) wanted.arguments.push_back(word_of(word));
  if (const Json& environment = field(arguments, "env"); environment.is_object()) {
    for (const auto& [name, value] : environment.items())
      value.is_null() ? unsetenv(name.c_str()) : setenv(name.c_str(), word_of(value).c_str(), 1);
  }
  if (wanted.program.starts_with('/')) spellings_.try_emplace(SourceKey::of_file(wanted.program).path, wanted.program);
  if (flag_in(arguments, "stopOnEntry")) debugger_->stop_at_first_statement();
  launch = std::move(wanted);
  return Json();
}

Session::Answer Session::attach(const Json& arguments) {
  if (can_launch_) return Refusal{"'attach' needs 'pid' or 'port'"};
  (void)EXPECT(set_skipped_files(arguments));
  is_attached_ = true;
  if (flag_in(arguments, "stopOnEntry")) ask_for_pause();
  return Json();
}

Session::Answer Session::finish_configuration(const Json&) {
  is_configured_ = true;
  return Json();
}

Session::Answer Session::disconnect(const Json& arguments) {
  has_ended = true;
  wants_termination = flag_in(arguments, "terminateDebuggee");
  is_stopped_ = false;
  return Json();
}

// A program that handles the request may refuse it, so the session goes on.
Session::Answer Session::terminate(const Json&) {
  is_stopped_ = false;
  if (program_.ask_to_end()) return Json();
  wants_clean_up = true;
  return disconnect({{"terminateDebuggee", true}});
}

// As a request of its own, this is our addition.
Session::Answer Session::set_skipped_files(const Json& arguments) {
  const Json& patterns = field(arguments, "skipFiles");
  if (!patterns.is_null()) {
    if (!patterns.is_array()) return Refusal{"'skipFiles' must be a list"};
    program_.wishes.skipped_files.clear();
    for (const Json& pattern : patterns)
      program_.wishes.skipped_files.push_back(word_of(pattern).starts_with("<node_internals>") ? "node:*"
                                                                                               : word_of(pattern));
  }
  return Json{{"skipFiles", Json(program_.wishes.skipped_files)}};
}

Session::Answer Session::resume(const Json&) {
  is_stopped_ = false;
  return Json{{"allThreadsContinued", true}};
}

// `frameId` is our own addition, for the terminal's `finish`. So are `fromLine` and `toLine`, for `until`.
template <Step::Kind kKind>
Session::Answer Session::step(const Json& arguments) {
  std::string granularity = text_in(arguments, "granularity");
  std::optional<int> line = number_in(arguments, "toLine");
  Step::Manner manner{.stops_within_lines = granularity == "statement" || granularity == "instruction",
                      .first_line = line.value_or(number_in(arguments, "fromLine").value_or(0)),
                      .wants_line = line.has_value(),
                      .skipped_files = program_.wishes.skipped_files};
  (void)EXPECT(stop_->request_step(kKind, manner, *EXPECT(find_thread(arguments)), number_in(arguments, "frameId")));
  is_stopped_ = false;
  return Json();
}

Session::Answer Session::restart_frame(const Json& arguments) {
  if (!EXPECT(stop_->request_restart(number_in(arguments, "frameId").value_or(0)))) {
    connection->send_event(
        "output",
        {{"category", "console"},
         {"output",
          "That frame began before the debugger came, so it restarts with its parameters' present values.\n"}});
  }
  is_stopped_ = false;
  return Json();
}

Session::Answer Session::pause(const Json&) {
  if (!is_stopped_) ask_for_pause();
  return Json();
}

// Whichever runtime gets there first reports the stop, since the one that was named may not be running.
void Session::ask_for_pause() {
  program_.is_pause_wanted = true;
  program_.runtimes.call_all();
  debugger_->pause();
}

}  // namespace weft::debugger
