// Values that the user keeps an eye on: those that stop the program when they change, and those shown at each stop.
#include <fmt/core.h>

#include "debugger/terminal/commands.h"
#include "debugger/terminal/console.h"

namespace weft::debugger {

Commands::Outcome Commands::watch(std::string_view operand) {
  if (operand.empty()) return Refusal{"after 'watch' comes a variable, a field or an element"};
  Json arguments = in_frame();
  arguments["name"] = operand;
  Json answer = EXPECT(client_.ask("dataBreakpointInfo", arguments));
  if (field(answer, "dataId").is_null()) return Refusal{text_in(answer, "description")};
  const Point& added = points_[++last_number_] = {.source = kWatched,
                                                  .request = {{"dataId", field(answer, "dataId")}, {"name", operand}}};
  (void)EXPECT(send_points(added.source));
  say(fmt::format("Watchpoint {} on {}\n", last_number_, operand));
  return Then::Prompt;
}

void Commands::show_display(int number) {
  Json arguments = in_frame();
  const std::string& expression = displays_.at(number);
  arguments["expression"] = expression;
  Expected<Json> answer = client_.ask("evaluate", arguments);
  const auto& refusal = answer.refusal();
  say(fmt::format("{}: {} = {}\n", number, expression,
                  refusal ? '<' + refusal->reason + '>' : text_in(answer.value(), "result")));
}

Commands::Outcome Commands::display(std::string_view operand) {
  if (operand.empty()) {
    for (const auto& [number, expression] : displays_) show_display(number);
  } else {
    displays_[++last_display_] = operand;
    show_display(last_display_);
  }
  return Then::Prompt;
}

Commands::Outcome Commands::undisplay(std::string_view operand) {
  if (operand.empty()) displays_.clear();
  while (!operand.empty()) {
    int number = EXPECT(to_number(take_word(operand)));
    if (displays_.erase(number) == 0) return Refusal{fmt::format("there is no display {}", number)};
  }
  return Then::Prompt;
}

}  // namespace weft::debugger
