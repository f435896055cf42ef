// Breakpoints. The protocol sets all of a source's at once, so the list is kept here.
#include <fmt/core.h>

#include "debugger/terminal/commands.h"
#include "debugger/terminal/console.h"
#include "vm/support/files.h"

namespace weft::debugger {
namespace {

std::string describe_rules(const Json& request) {
  std::string text;
  for (auto [key, lead] :
       {std::pair("condition", " if "), std::pair("hitCondition", ", on hits "), std::pair("logMessage", ", logs ")}) {
    if (std::string rule = text_in(request, key); !rule.empty()) text += lead + rule;
  }
  return text;
}

}  // namespace

// A loaded file may be named by the end of its path. Any other is looked for from the current folder, and from that of
// the frame's file.
Expected<Json> Commands::find_file(const std::string& name) {
  std::string here = join_path(current_directory(), name);
  Json loaded = EXPECT(client_.ask("loadedSources"));
  std::vector<std::string> paths;
  for (const Json& source : list_in(loaded, "sources")) {
    std::string path = text_in(source, "path");
    if (path == real_path(here)) return Json{{"path", path}};
    if (path.ends_with('/' + name)) paths.push_back(path);
  }
  if (paths.size() > 1) return Refusal{fmt::format("'{}' could be {} or {}", name, paths[0], paths[1])};
  if (paths.size() == 1) return Json{{"path", paths[0]}};  // Only the program can see a file that is in its bundle.
  paths.push_back(here);
  paths.push_back(join_path(directory_of(text_in(field(frame_, "source"), "path")), name));
  auto found = std::ranges::find_if(paths, is_file);
  if (found == paths.end()) return Refusal{fmt::format("there is no file '{}'", name)};
  return Json{{"path", real_path(*found)}};
}

Expected<Commands::Point> Commands::locate(std::string_view location) {
  size_t colon = location.rfind(':');
  Expected<int> line = location.empty() ? number_in(frame_, "line").value_or(0) : to_number(location.substr(colon + 1));
  if (line.refusal() ? location.starts_with('-') : line.value() == 0 && !location.empty())
    return Refusal{"lines are numbered from 1"};
  if (line.refusal()) return Point{.request = {{"name", location}}};
  Json request = {{"line", line.value()}};
  if (colon != location.npos) return Point{EXPECT(find_file(std::string(location.substr(0, colon)))), request};
  const Json& source = field(frame_, "source");
  if (source.is_null()) return Refusal{"this frame has no source; say FILE:LINE"};
  if (source.contains("sourceReference")) return Point{source, request};
  return Point{{{"path", text_in(source, "path")}}, request};
}

void Commands::update(Point& point, const Json& state) {
  point.id = number_in(state, "id").value_or(0);
  point.problem = flag_in(state, "verified") ? "" : fmt::format(" (pending: {})", text_in(state, "message"));
  std::string file = text_in(point.source.contains("name") ? point.source : field(state, "source"), "name");
  point.place = !point.source.is_object() ? text_in(point.request, "name")
                                          : fmt::format("{}:{}", file, number_in(state, "line").value_or(0));
}

Commands::Outcome Commands::send_points(const Json& source) {
  std::vector<Point*> sent;
  Json requests = Json::array();
  for (auto& [number, point] : points_) {
    if (point.source != source || !point.is_enabled) continue;
    sent.push_back(&point);
    requests.push_back(point.request);
  }
  Json answer = EXPECT(client_.ask(source == kWatched ? "setDataBreakpoints"
                                   : source.is_null() ? "setFunctionBreakpoints"
                                                      : "setBreakpoints",
                                   {{"source", source}, {"breakpoints", requests}}));
  const Json& states = list_in(answer, "breakpoints");
  for (size_t i = 0; i < std::min(sent.size(), states.size()); i++) update(*sent[i], states[i]);
  return Then::Prompt;
}

Commands::Outcome Commands::add_point(std::string_view operand, bool is_temporary, std::string_view message) {
  std::string text = fmt::format(" {} ", operand);
  size_t split = std::min(text.find(" if "), text.size() - 1);
  Point point = EXPECT(locate(std::string_view(text).substr(1, std::max<size_t>(split, 1) - 1)));
  std::string_view condition = std::string_view(text).substr(split);
  if (take_word(condition) == "if" && condition.empty()) return Refusal{"after 'if' comes a condition"};
  point.request["condition"] = condition;
  point.request["logMessage"] = message;
  point.is_temporary = is_temporary;
  const Point& added = points_[++last_number_] = std::move(point);
  (void)EXPECT(send_points(added.source));
  say(fmt::format("Breakpoint {} at {}{}{}\n", last_number_, added.place, describe_rules(added.request),
                  added.problem));
  return Then::Prompt;
}

Commands::Outcome Commands::set_log_point(std::string_view operand) {
  std::string_view location = take_word(operand);
  if (operand.empty()) return Refusal{"after 'log' come a place and a message"};
  return add_point(location, false, operand);
}

Expected<Commands::Point*> Commands::find_point(std::string_view& operand) {
  int number = EXPECT(to_number(take_word(operand)));
  if (!points_.contains(number)) return Refusal{fmt::format("there is no breakpoint {}", number)};
  return &points_[number];
}

Commands::Outcome Commands::delete_points(std::string_view operand) {
  for (bool takes_all = operand.empty(); takes_all ? !points_.empty() : !operand.empty();) {
    const Point* doomed = takes_all ? &points_.begin()->second : EXPECT(find_point(operand));
    Json source = doomed->source;
    std::erase_if(points_, [&](const auto& entry) { return &entry.second == doomed; });
    (void)EXPECT(send_points(source));
  }
  return Then::Prompt;
}

Commands::Outcome Commands::switch_points(std::string_view operand, bool enables) {
  std::vector<Point*> chosen;
  for (auto& [number, point] : points_) {
    if (operand.empty()) chosen.push_back(&point);
  }
  while (!operand.empty()) chosen.push_back(EXPECT(find_point(operand)));
  for (Point* point : chosen) {
    point->is_enabled = enables;
    (void)EXPECT(send_points(point->source));
  }
  return Then::Prompt;
}

Commands::Outcome Commands::set_condition(std::string_view operand) {
  Point& point = *EXPECT(find_point(operand));
  if (point.source == kWatched) return Refusal{"a watchpoint takes no condition"};
  point.request["condition"] = operand;
  return send_points(point.source);
}

// The condition is first sent empty, because the engine resets its count of hits only for a request that has changed.
Commands::Outcome Commands::ignore(std::string_view operand) {
  Point& point = *EXPECT(find_point(operand));
  if (point.source == kWatched) return Refusal{"a watchpoint stops at each change"};
  int count = EXPECT(to_number(operand));
  point.request["hitCondition"] = "";
  (void)EXPECT(send_points(point.source));
  point.request["hitCondition"] = count > 0 ? fmt::format("> {}", count) : "";
  return send_points(point.source);
}

Commands::Outcome Commands::list_points(std::string_view) {
  if (points_.empty()) say("No breakpoints.\n");
  for (const auto& [number, point] : points_)
    say(fmt::format("{:<3} {}{}{}{}\n", number, point.place, describe_rules(point.request),
                    point.is_temporary ? ", once" : "", point.is_enabled ? point.problem : ", disabled"));
  return Then::Prompt;
}

Commands::Outcome Commands::choose_errors(std::string_view operand) {
  Json filters = Json::array();
  if (operand.empty() || operand == "throw") operand = "all";
  if (operand == "all" || operand == "caught") filters.push_back("caught");
  if (operand == "all" || operand == "uncaught") filters.push_back("uncaught");
  if (filters.empty() && operand != "none") return Refusal{"after 'catch' comes all, uncaught or none"};
  (void)EXPECT(client_.ask("setExceptionBreakpoints", {{"filters", filters}}));
  say(fmt::format("Stopping at {} errors.\n", operand == "none" ? "no" : operand));
  return Then::Prompt;
}

// Names the breakpoints that caused a stop, and removes the temporary ones among them.
std::string Commands::take_hits(const Json& stop) {
  const Json& hits = list_in(stop, "hitBreakpointIds");
  std::string text;
  std::string spent;
  for (const auto& [number, point] : points_) {
    if (std::ranges::count(hits, Json(point.id)) == 0) continue;
    text += fmt::format("{} {}, ", point.source == kWatched ? "Watchpoint" : "Breakpoint", number);
    if (point.is_temporary && text_in(stop, "text").empty()) spent += fmt::format(" {}", number);
  }
  if (!spent.empty()) (void)delete_points(spent);
  return text;
}

}  // namespace weft::debugger
