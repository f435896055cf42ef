// Scripts and breakpoints. The engine stops on lines, so a breakpoint's column is that of its line's first word.
#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "debugger/inspector/session.h"
#include "vm/stack/call.h"
#include "vm/stack/runtime.h"
#include "vm/support/files.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxLocations = 1000;
constexpr const char* kOnceId = "once";  // Of the breakpoint for `continueToLocation`.

// "a, f(b, c)" becomes "{a} { f(b, c)}".
std::string log_message_for(std::string_view arguments) {
  std::string message = "{";
  int depth = 0;
  char quote = 0;
  for (size_t index = 0; index < arguments.size(); index++) {
    char sign = arguments[index];
    if (quote != 0 && sign == '\\' && index + 1 < arguments.size()) {
      message += {sign, arguments[++index]};
      continue;
    }
    if (quote == 0 ? sign == '"' || sign == '\'' : sign == quote) quote = quote == 0 ? sign : '\0';
    if (quote == 0 && (sign == '(' || sign == '[' || sign == '{')) depth++;
    if (quote == 0 && (sign == ')' || sign == ']' || sign == '}')) depth--;
    message += quote == 0 && depth == 0 && sign == ',' ? "} {" : std::string(1, sign);
  }
  return message + '}';
}

// DevTools adds a comment to a condition, and makes a log point of a call. Both are in their own language.
BreakpointRequest request_for(int line, std::string_view condition, const Language& language) {
  constexpr std::string_view kLogPoint = "/** DEVTOOLS_LOGPOINT */ console.log(";
  condition = condition.substr(0, condition.find("\n\n//# sourceURL="));
  if (language.inspector().traits.is_native_to_devtools || !condition.starts_with(kLogPoint) ||
      !condition.ends_with(')'))
    return {.line = line, .condition = std::string(condition)};
  condition.remove_suffix(1);
  return {.line = line, .log_message = log_message_for(condition.substr(kLogPoint.size()))};
}

Expected<int> line_in(const Json& object) {
  int line = number_in(object, "lineNumber").value_or(-1);
  if (line < 0) return Refusal{"'lineNumber' must be a number from 0"};
  return line + 1;
}

}  // namespace

bool DevToolsSession::Wanted::matches(const Script& script) const {
  return !script.key.is_empty() && (script.key == key || (!url.empty() && script.url == url) || script.hash == hash ||
                                    pattern.is_found_in(script.url));
}

void DevToolsSession::announce(const Script& script) {
  int context = context_of(*script.language);
  send_event("Debugger.scriptParsed", {{"scriptId", script.id},
                                       {"url", script.url},
                                       {"startLine", 0},
                                       {"startColumn", 0},
                                       {"endLine", script.line_count() - 1},
                                       {"endColumn", script.text.size() - (script.text.rfind('\n') + 1)},
                                       {"executionContextId", context},
                                       {"executionContextAuxData", {{"isDefault", true}}},
                                       {"hash", script.hash},
                                       {"length", script.text.size()}});
}

void DevToolsSession::on_new_script(const Script& script) {
  if (is_debugging_) announce(script);
  if (std::ranges::any_of(breakpoints_, [&](const auto& entry) { return entry.second.matches(script); }))
    apply_breakpoints(script);
}

void DevToolsSession::on_code(Debugger& debugger, const Code& code) {
  if (!is_debugging_) return;
  Using in_use(*this, debugger);
  scripts_.note(code.description.source, *code.description.language);
}

template <bool kEnables>
DevToolsSession::Answer DevToolsSession::enable_debugger(const Json& parameters) {
  bool was_debugging = std::exchange(is_debugging_, kEnables);
  if (!kEnables) {
    while (!breakpoints_.empty()) drop_breakpoint(std::string(breakpoints_.begin()->first));
    is_stopped_ = false;
    return choose_errors({{"state", "none"}});
  }
  if (!was_debugging) {
    for (const Script& script : scripts_.all()) announce(script);
    for (const Code* code = debugger_->runtime()->first_code; code != nullptr; code = code->next)
      if (code->description.language != nullptr) on_code(*debugger_, *code);
  }
  return Json{{"debuggerId", text_in(EXPECT(identify_runtime(parameters)), "id")}};
}

template DevToolsSession::Answer DevToolsSession::enable_debugger<true>(const Json&);
template DevToolsSession::Answer DevToolsSession::enable_debugger<false>(const Json&);

Expected<const Script*> DevToolsSession::script_in(const Json& object) const {
  const Script* script = scripts_.find(text_in(object, "scriptId"));
  if (script == nullptr) return Refusal{fmt::format("there is no script {}", to_text(field(object, "scriptId")))};
  return script;
}

DevToolsSession::Answer DevToolsSession::read_script(const Json& parameters) {
  return Json{{"scriptSource", EXPECT(script_in(parameters))->text}};
}

DevToolsSession::Answer DevToolsSession::list_possible_breakpoints(const Json& parameters) {
  const Script& script = *EXPECT(script_in(field(parameters, "start")));
  const Json& end = field(parameters, "end");
  int last = script.line_count();
  if (!end.is_null()) last = std::min(last, EXPECT(line_in(end)) - (number_in(end, "columnNumber") > 0 ? 0 : 1));
  std::map<SourceRef, std::vector<Code*>> by_source;
  for (Code* code = debugger_->runtime()->first_code; code != nullptr; code = code->next)
    by_source[code->description.source].push_back(code);
  std::set<int> lines;
  Catcher catcher(thread());
  int first = EXPECT(line_in(field(parameters, "start")));
  for (const auto& [source, codes] : by_source) {
    SourceRef part = source && !script.key.is_empty() ? program_.sources.find_part(source, script.key) : nullptr;
    for (int line = first; part && line <= last && lines.size() < kMaxLocations; line++) {
      for (const Place& place : part == source ? places_for_line(thread(), codes, line)
                                               : places_for_original_line(thread(), codes, *part, line))
        if (place.line == line) lines.insert(line);
    }
  }
  Json locations = Json::array();
  for (int line : lines) locations.push_back(script.start_of(line));
  return Json{{"locations", std::move(locations)}};
}

void DevToolsSession::apply_breakpoints(const Script& script) {
  std::vector<std::string> ids;
  std::vector<BreakpointRequest> requests;
  for (const auto& [id, wanted] : breakpoints_) {
    if (!wanted.matches(script) || (!are_breakpoints_active_ && id != kOnceId)) continue;
    ids.push_back(id);
    requests.push_back(request_for(wanted.line, wanted.condition, *script.language));
  }
  for (const NumberedRequest& earlier : program_.wishes.breakpoints[script.key]) owners_.erase(earlier.id);
  std::span<const NumberedRequest> numbered = program_.wishes.set_breakpoints(script.key, requests);
  for (size_t index = 0; index < ids.size(); index++) owners_[numbered[index].id] = {ids[index], &script};
  program_.note_new_wishes();
  Catcher catcher(thread());
  for (const Breakpoint* breakpoint : debugger_->set_breakpoints(script.key, numbered)) announce(*breakpoint);
}

void DevToolsSession::announce(const Breakpoint& breakpoint) {
  auto owner = owners_.find(breakpoint.id);
  if (owner == owners_.end() || breakpoint.bound_line == 0) return;
  const auto& [id, script] = owner->second;
  Wanted& wanted = breakpoints_.at(id);
  auto [entry, is_new] = wanted.locations.try_emplace(script->id);
  if (is_new) entry->second = script->start_of(breakpoint.bound_line);
  if (is_new && wanted.is_answered && id != kOnceId)
    send_event("Debugger.breakpointResolved", {{"breakpointId", id}, {"location", entry->second}});
}

// Gives the places that it has found so far.
Expected<Json> DevToolsSession::add_breakpoint(const std::string& id, Wanted wanted) {
  if (!is_debugging_) return Refusal{"Debugger.enable must come first"};
  auto [entry, is_new] = breakpoints_.try_emplace(id, std::move(wanted));
  if (!is_new) return Refusal{"there is a breakpoint there already"};
  for (const Script& script : scripts_.all())
    if (entry->second.matches(script)) apply_breakpoints(script);
  entry->second.is_answered = true;
  Json locations = Json::array();
  for (const auto& [script, location] : entry->second.locations) locations.push_back(location);
  return locations;
}

void DevToolsSession::drop_breakpoint(const std::string& id) {
  auto dropped = breakpoints_.extract(id);
  if (dropped.empty()) return;
  for (const Script& script : scripts_.all())
    if (dropped.mapped().matches(script)) apply_breakpoints(script);
}

DevToolsSession::Answer DevToolsSession::set_breakpoint_by_url(const Json& parameters) {
  Wanted wanted{.url = text_in(parameters, "url"),
                .hash = text_in(parameters, "scriptHash"),
                .line = EXPECT(line_in(parameters)),
                .condition = text_in(parameters, "condition")};
  std::string pattern = text_in(parameters, "urlRegex");
  if (wanted.url.empty() + wanted.hash.empty() + pattern.empty() != 2)
    return Refusal{"a breakpoint needs one of 'url', 'urlRegex' and 'scriptHash'"};
  if (!pattern.empty()) wanted.pattern = EXPECT(Pattern::compile(pattern));
  if (std::string path = url_to_path(wanted.url); path.starts_with('/')) wanted.key = SourceKey::of_file(path);
  std::string id = fmt::format("{}:{}:{}{}{}", wanted.line - 1, number_in(parameters, "columnNumber").value_or(0),
                               wanted.url, pattern, wanted.hash);
  return Json{{"breakpointId", id}, {"locations", EXPECT(add_breakpoint(id, std::move(wanted)))}};
}

Expected<DevToolsSession::Wanted> DevToolsSession::wanted_at(const Json& location) const {
  return Wanted{.key = EXPECT(script_in(location))->key, .line = EXPECT(line_in(location))};
}

DevToolsSession::Answer DevToolsSession::set_breakpoint(const Json& parameters) {
  const Json& location = field(parameters, "location");
  Wanted wanted = EXPECT(wanted_at(location));
  wanted.condition = text_in(parameters, "condition");
  std::string id = fmt::format("{}:{}:#{}", wanted.line - 1, number_in(location, "columnNumber").value_or(0),
                               text_in(location, "scriptId"));
  Json locations = EXPECT(add_breakpoint(id, std::move(wanted)));
  if (!locations.empty()) return Json{{"breakpointId", id}, {"actualLocation", locations.back()}};
  if (!are_breakpoints_active_) return Json{{"breakpointId", id}, {"actualLocation", location}};
  drop_breakpoint(id);
  return Refusal{"no code that can still run is on that line or after it"};
}

DevToolsSession::Answer DevToolsSession::remove_breakpoint(const Json& parameters) {
  drop_breakpoint(text_in(parameters, "breakpointId"));
  return Json();
}

DevToolsSession::Answer DevToolsSession::activate_breakpoints(const Json& parameters) {
  are_breakpoints_active_ = flag_in(parameters, "active", true);
  for (const Script& script : scripts_.all())
    if (program_.wishes.breakpoints.contains(script.key)) apply_breakpoints(script);
  return Json();
}

DevToolsSession::Answer DevToolsSession::run_to_location(const Json& parameters) {
  if (!EXPECT(add_breakpoint(kOnceId, EXPECT(wanted_at(field(parameters, "location"))))).empty())
    return resume(parameters);
  drop_breakpoint(kOnceId);
  return Refusal{"no code that can still run is on that line or after it"};
}

void DevToolsSession::describe_cause(const StopCause& cause, Json& event) {
  event["reason"] = cause.error               ? "exception"
                    : cause.reason == "entry" ? "Break on start"
                    : cause.reason == "step"  ? "step"
                                              : "other";
  event["hitBreakpoints"] = Json::array();
  for (int id : cause.breakpoints) {
    auto owner = owners_.find(id);
    if (owner != owners_.end() && owner->second.first != kOnceId)
      event["hitBreakpoints"].push_back(owner->second.first);
  }
  drop_breakpoint(kOnceId);
  if (cause.error) {
    event["data"] = objects_for({{"objectGroup", kStopGroup}}).describe(*cause.error, *cause.error_language);
    event["data"]["uncaught"] = !cause.is_caught;
  } else if (!cause.text.empty()) {
    log(cause.text);
  }
}

DevToolsSession::Answer DevToolsSession::choose_errors(const Json& parameters) {
  std::string state = text_in(parameters, "state");
  ErrorFilter filter{state == "all" || state == "caught", state == "all" || state == "uncaught"};
  if (!filter.caught && !filter.uncaught && state != "none")
    return Refusal{"'state' must be none, caught, uncaught or all"};
  debugger_->stops_at_errors = program_.wishes.stops_at_errors = filter;
  program_.note_new_wishes();
  return Json();
}

}  // namespace weft::debugger
