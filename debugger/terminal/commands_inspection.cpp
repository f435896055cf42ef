// Frames, source and values.
#include <fmt/core.h>

#include "debugger/terminal/commands.h"
#include "debugger/terminal/console.h"

namespace weft::debugger {
namespace {

constexpr int kLinesAroundStop = 2, kListedLines = 10, kShownFrames = 50, kShownChildren = 50;
constexpr size_t kMaxLineLength = 200;

std::string describe_frame(const Json& frame) {
  const Json& source = field(frame, "source");
  if (source.is_null()) return text_in(frame, "name") + (text_in(frame, "tier") == "foreign" ? " [C]" : " [built-in]");
  return fmt::format("{} at {}:{}", text_in(frame, "name"), text_in(source, "name"),
                     number_in(frame, "line").value_or(0));
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

void say_variables(const Json& variables, std::string_view indent) {
  for (const Json& variable : variables)
    say(fmt::format("{}{} = {}\n", indent, text_in(variable, "name"), text_in(variable, "value")));
}

}  // namespace

Json Commands::in_frame() const { return frame_.is_null() ? Json::object() : Json{{"frameId", field(frame_, "id")}}; }

Expected<Json> Commands::variables_of(const Json& holder) {
  Json answer = EXPECT(client_.ask("variables", {{"variablesReference", field(holder, "variablesReference")}}));
  return list_in(answer, "variables");
}

Expected<Json> Commands::returned_scope() {
  Json answer = EXPECT(client_.ask("scopes", in_frame()));
  for (const Json& scope : list_in(answer, "scopes")) {
    if (text_in(scope, "presentationHint") == "returnValue") return scope;
  }
  return Refusal{"no call has just returned a value here; 'finish' comes first"};
}

// It selects the innermost frame that has a source.
void Commands::show_stop(const Json& stop) {
  thread_ = number_in(stop, "threadId").value_or(1);
  std::string reason = text_in(stop, "reason");
  if (reason == "exception") say(fmt::format("{}: {}\n", text_in(stop, "description"), text_in(stop, "text")));
  say(reason == "pause" ? "Paused, " : take_hits(stop));
  Expected<Json> answer = client_.ask("stackTrace", {{"threadId", thread_}, {"levels", kShownFrames}});
  const Json& frames = list_in(answer.value(), "stackFrames");
  auto first = std::ranges::find_if(frames, [](const Json& frame) { return frame.contains("source"); });
  frame_number_ = first != frames.end() ? static_cast<int>(first - frames.begin()) : 0;
  frame_ = first != frames.end() ? *first : Json();
  if (frame_.is_null()) return say("outside any script: it is idle, or at its end\n");
  say(describe_frame(frame_) + (frame_number_ > 0 ? fmt::format(", in {}\n", text_in(frames[0], "name")) : "\n"));
  int line = number_in(frame_, "line").value_or(0);
  (void)show_lines(field(frame_, "source"), line - kLinesAroundStop, line + kLinesAroundStop);
  next_listed_line_ = 0;
  if (Expected<Json> scope = returned_scope(); !scope.refusal())
    say_variables(variables_of(scope.value()).value(), "Returned ");
  (void)display("");
}

Commands::Outcome Commands::show_lines(const Json& source, int first, int last) {
  std::string content = text_in(EXPECT(client_.ask("source", {{"source", source}})), "content");
  const Json& own = field(frame_, "source");
  bool is_own = text_in(own, "path") == text_in(source, "path") &&
                field(own, "sourceReference") == field(source, "sourceReference");
  std::string_view text = content;
  int number = 1;
  for (; !text.empty() && number <= last; number++) {
    std::string_view line = take_line(text);
    if (number < first) continue;
    say(fmt::format("{} {:>4}  {}{}\n", is_own && number == number_in(frame_, "line") ? "=>" : "  ", number,
                    line.substr(0, kMaxLineLength), line.size() > kMaxLineLength ? " ..." : ""));
  }
  if (number <= first) return Refusal{fmt::format("the source has only {} lines", number - 1)};
  listed_source_ = source;
  next_listed_line_ = number;
  return Then::Prompt;
}

Commands::Outcome Commands::list(std::string_view operand) {
  if (operand.empty() && next_listed_line_ > 0)
    return show_lines(Json(listed_source_), next_listed_line_, next_listed_line_ + kListedLines - 1);
  Point place = EXPECT(locate(operand));
  if (place.source.is_null()) return Refusal{"after 'list' comes LINE or FILE:LINE"};
  int first = std::max(number_in(place.request, "line").value_or(0) - kListedLines / 2, 1);
  return show_lines(place.source, first, first + kListedLines - 1);
}

Commands::Outcome Commands::backtrace(std::string_view operand) {
  int count = operand.empty() ? kShownFrames : EXPECT(to_number(operand));
  Json answer = EXPECT(client_.ask("stackTrace", {{"threadId", thread_}, {"levels", count}}));
  int number = 0;
  for (const Json& frame : list_in(answer, "stackFrames")) {
    say(fmt::format("{}#{:<3} {}\n", number == frame_number_ ? "* " : "  ", number, describe_frame(frame)));
    number++;
  }
  int hidden = number_in(answer, "totalFrames").value_or(0) - number;
  if (hidden > 0) say(fmt::format("  and {} more\n", hidden));
  if (number == 0) say("No frames.\n");
  return Then::Prompt;
}

Commands::Outcome Commands::select_frame(int number) {
  if (number < 0) return Refusal{"there is no frame further in"};
  Json answer = EXPECT(client_.ask("stackTrace", {{"threadId", thread_}, {"startFrame", number}, {"levels", 1}}));
  if (list_in(answer, "stackFrames").empty()) return Refusal{fmt::format("there is no frame {}", number)};
  frame_ = list_in(answer, "stackFrames")[0];
  frame_number_ = number;
  say(fmt::format("#{}  {}\n", number, describe_frame(frame_)));
  int line = number_in(frame_, "line").value_or(0);
  if (frame_.contains("source"))
    (void)show_lines(field(frame_, "source"), line - kLinesAroundStop, line + kLinesAroundStop);
  next_listed_line_ = 0;
  return Then::Prompt;
}

Commands::Outcome Commands::frame(std::string_view operand) {
  return select_frame(operand.empty() ? frame_number_ : EXPECT(to_number(operand)));
}

Commands::Outcome Commands::up(std::string_view operand) {
  int count = operand.empty() ? 1 : EXPECT(to_number(operand));
  Json answer = EXPECT(client_.ask("stackTrace", {{"threadId", thread_}, {"levels", 1}}));
  int further = number_in(answer, "totalFrames").value_or(0) - 1 - frame_number_;
  return select_frame(frame_number_ + std::min(count, std::max(further, 1)));
}

Commands::Outcome Commands::down(std::string_view operand) {
  return select_frame(frame_number_ -
                      std::min(operand.empty() ? 1 : EXPECT(to_number(operand)), std::max(frame_number_, 1)));
}

// What one line could not hold is listed below it.
Commands::Outcome Commands::print(std::string_view operand) {
  if (operand.empty()) return Refusal{"after 'print' comes an expression"};
  Json arguments = in_frame();
  arguments["expression"] = operand;
  Json value = EXPECT(client_.ask("evaluate", arguments));
  std::string text = text_in(value, "result");
  if (!text.empty()) say(text + '\n');
  if (number_in(value, "variablesReference").value_or(0) == 0 || text.find("...") == text.npos) return Then::Prompt;
  Json answer = EXPECT(client_.ask(
      "variables", {{"variablesReference", field(value, "variablesReference")}, {"count", kShownChildren}}));
  say_variables(list_in(answer, "variables"), "  ");
  int hidden = number_in(value, "indexedVariables").value_or(0) - kShownChildren +
               number_in(value, "namedVariables").value_or(0);
  if (hidden > 0) say(fmt::format("  and {} more\n", hidden));
  return Then::Prompt;
}

Commands::Outcome Commands::assign(std::string_view operand) {
  if (operand.starts_with("var ") || operand.starts_with("variable ")) take_word(operand);
  size_t sign = operand.find('=');
  if (sign == operand.npos || operand.substr(sign).starts_with("=="))
    return Refusal{"after 'set' comes TARGET = EXPRESSION"};
  Json arguments = in_frame();
  std::string_view target = operand.substr(0, operand.find_last_not_of(" \t", sign - 1) + 1);
  // Anything but a plain assignment, such as `n += 1` or `a, b = b, a`, is evaluated whole by the language.
  bool is_plain = sign > 0 && target.find_first_of("+-*/%&|^<>?, ") == target.npos;
  arguments["expression"] = is_plain ? target : operand;
  arguments["value"] = operand.substr(sign + 1);
  (void)EXPECT(client_.ask(is_plain ? "setExpression" : "evaluate", arguments));
  return Then::Prompt;
}

Commands::Outcome Commands::locals(std::string_view) {
  if (frame_.is_null()) return Refusal{"there is no frame"};
  Json answer = EXPECT(client_.ask("scopes", in_frame()));
  for (const Json& scope : list_in(answer, "scopes")) {
    if (flag_in(scope, "expensive")) continue;
    say(text_in(scope, "name") + ":\n");
    say_variables(EXPECT(variables_of(scope)), "  ");
  }
  return Then::Prompt;
}

Commands::Outcome Commands::replace_returned(std::string_view operand) {
  if (operand.empty()) return Refusal{"after 'return' comes an expression"};
  Json scope = EXPECT(returned_scope());
  Json value = EXPECT(
      client_.ask("setVariable",
                  {{"variablesReference", field(scope, "variablesReference")}, {"name", "value"}, {"value", operand}}));
  say(fmt::format("Returned value = {}\n", text_in(value, "value")));
  return Then::Prompt;
}

Commands::Outcome Commands::threads(std::string_view) {
  Json answer = EXPECT(client_.ask("threads"));
  for (const Json& thread : list_in(answer, "threads")) {
    int id = number_in(thread, "id").value_or(0);
    say(fmt::format("{} {:<3} {}\n", id == thread_ ? '*' : ' ', id, text_in(thread, "name")));
  }
  return Then::Prompt;
}

Commands::Outcome Commands::select_thread(std::string_view operand) {
  int id = EXPECT(to_number(operand));
  (void)EXPECT(client_.ask("threads"));
  (void)EXPECT(client_.ask("stackTrace", {{"threadId", id}, {"levels", 1}}));
  show_stop({{"threadId", id}});
  return Then::Prompt;
}

}  // namespace weft::debugger
