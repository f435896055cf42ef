// Breakpoints and sources. Files are matched by their real paths, and named as the client has spelled them.
#include <fmt/core.h>

#include "debugger/protocol/session.h"
#include "vm/stack/inspection/places.h"
#include "vm/stack/runtime.h"
#include "vm/support/files.h"

namespace weft::debugger {
namespace {

BreakpointRequest read_request(const Json& breakpoint, int line_shift) {
  return {number_in(breakpoint, "line").value_or(0) - line_shift, text_in(breakpoint, "name"),
          text_in(breakpoint, "condition"), text_in(breakpoint, "hitCondition"), text_in(breakpoint, "logMessage")};
}

}  // namespace

Expected<SourceKey> Session::find_source(const Json& source) {
  if (int reference = number_in(source, "sourceReference").value_or(0); reference > 0)
    return SourceKey{.reference = reference};
  std::string path = url_to_path(text_in(source, "path"));
  if (path.empty()) return Refusal{"a source needs 'path' or 'sourceReference'"};
  SourceKey key = SourceKey::of_file(path);
  if (path.starts_with('/')) spellings_[key.path] = path;
  return key;
}

Json Session::describe(const SourceKey& key, std::string_view name) const {
  if (key.reference != 0) return {{"name", name}, {"sourceReference", key.reference}};
  auto spelled = spellings_.find(key.path);
  const std::string& path = spelled != spellings_.end() ? spelled->second : key.path;
  return {{"name", path.substr(path.rfind('/') + 1)}, {"path", uses_urls_ ? path_to_url(path) : path}};
}

Json Session::describe(const Breakpoint& breakpoint) {
  int& bound_line = bound_lines_[breakpoint.id];
  if (breakpoint.bound_line != 0) bound_line = breakpoint.bound_line;
  bool is_bound = bound_line != 0;
  Json result = {{"id", breakpoint.id}, {"verified", is_bound}};
  if (!is_bound) result["message"] = breakpoint.problem;
  if (breakpoint.source.is_empty()) return result;
  result["source"] = describe(breakpoint.source);
  result["line"] = (is_bound ? bound_line : breakpoint.request.line) + line_shift_;
  return result;
}

Json Session::describe(const std::vector<const Breakpoint*>& breakpoints) {
  Json list = Json::array();
  for (const Breakpoint* breakpoint : breakpoints) list.push_back(describe(*breakpoint));
  return {{"breakpoints", std::move(list)}};
}

void Session::announce(const Breakpoint& breakpoint) {
  int known_line = bound_lines_[breakpoint.id];
  if (known_line != 0 && (breakpoint.bound_line == 0 || breakpoint.bound_line == known_line)) return;
  connection->send_event("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(breakpoint)}});
}

Session::Answer Session::replace_breakpoints(const SourceKey& source, std::span<const BreakpointRequest> requests) {
  std::span<const NumberedRequest> numbered = program_.wishes.set_breakpoints(source, requests);
  program_.note_new_wishes();
  return describe(debugger_->set_breakpoints(source, numbered));
}

Session::Answer Session::set_breakpoints(const Json& arguments) {
  SourceKey key = EXPECT(find_source(field(arguments, "source")));
  std::vector<BreakpointRequest> requests;
  for (const Json& breakpoint : list_in(arguments, "breakpoints"))
    requests.push_back(read_request(breakpoint, line_shift_));
  if (!field(arguments, "breakpoints").is_array()) {
    for (const Json& line : list_in(arguments, "lines"))
      requests.push_back(read_request({{"line", line}}, line_shift_));
  }
  return replace_breakpoints(key, requests);
}

Session::Answer Session::set_function_breakpoints(const Json& arguments) {
  std::vector<BreakpointRequest> requests;
  for (const Json& breakpoint : list_in(arguments, "breakpoints")) requests.push_back(read_request(breakpoint, 0));
  return replace_breakpoints({}, requests);
}

Session::Answer Session::set_exception_breakpoints(const Json& arguments) {
  ErrorFilter filter{false, false};
  for (const Json& name : list_in(arguments, "filters")) {
    if (name != "caught" && name != "uncaught") return Refusal{fmt::format("there is no filter {}", to_text(name))};
    (name == "caught" ? filter.caught : filter.uncaught) = true;
  }
  debugger_->stops_at_errors = program_.wishes.stops_at_errors = filter;
  program_.note_new_wishes();
  return Json();
}

// The protocol answers a target that cannot be watched with no id, and the reason for its description.
Session::Answer Session::describe_target(const Json& arguments) {
  int reference = number_in(arguments, "variablesReference").value_or(0);
  std::string name = text_in(arguments, "name");
  Expected<WatchTarget> target = reference > 0 ? stop_->find_target_in(reference, name)
                                               : stop_->find_target(number_in(arguments, "frameId"), name);
  if (const auto& refusal = target.refusal()) return Json{{"dataId", nullptr}, {"description", refusal->reason}};
  return Json{{"dataId", std::to_string(debugger_->offer(target.value()))},
              {"description", name},
              {"accessTypes", Json::array({"write"})}};
}

Session::Answer Session::set_data_breakpoints(const Json& arguments) {
  std::vector<std::pair<int, int>> watches;
  for (const Json& breakpoint : list_in(arguments, "breakpoints")) {
    std::string access = text_in(breakpoint, "accessType");
    if (!text_in(breakpoint, "condition").empty() || !text_in(breakpoint, "hitCondition").empty() ||
        (!access.empty() && access != "write"))
      return Refusal{"a data breakpoint stops at each change, and takes no condition"};
    watches.emplace_back(++program_.wishes.last_id, std::atoi(text_in(breakpoint, "dataId").c_str()));
  }
  Json list = Json::array();
  for (bool is_known : debugger_->set_watches(watches)) {
    list.push_back({{"id", watches[list.size()].first}, {"verified", is_known}});
    if (!is_known) list.back()["message"] = "that id is not from this session";
  }
  return Json{{"breakpoints", std::move(list)}};
}

Session::Answer Session::list_sources(const Json&) {
  std::set<SourceKey> keys;
  Runtime* runtime = debugger_->runtime();
  std::set<SourceRef> sources;
  for (const Code* code = runtime != nullptr ? runtime->first_code : nullptr; code != nullptr; code = code->next)
    sources.insert(code->description.source);
  for (const SourceRef& source : sources) {
    keys.insert(program_.sources.key_of(source));
    if (const SourceMap* map = inspection::useful_map_of(*source))
      for (const SourceRef& original : map->originals) keys.insert(program_.sources.key_of(original));
  }
  Json list = Json::array();
  for (const SourceKey& key : keys) {
    if (!key.path.empty()) list.push_back(describe(key));
  }
  return Json{{"sources", std::move(list)}};
}

Session::Answer Session::read_source(const Json& arguments) {
  SourceKey key =
      EXPECT(find_source(number_in(arguments, "sourceReference") > 0 ? arguments : field(arguments, "source")));
  if (const Source* source = program_.sources.find(key.reference)) return Json{{"content", source->text}};
  std::optional<std::string> text = is_file(key.path) ? read_file(key.path) : std::nullopt;
  if (!text) return Refusal{"there is no such source"};
  return Json{{"content", *text}};
}

}  // namespace weft::debugger
