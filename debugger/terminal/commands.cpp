// The table of commands, and those that let the program run.
#include "debugger/terminal/commands.h"

#include <fmt/core.h>

#include <charconv>

#include "debugger/terminal/console.h"

namespace weft::debugger {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

Expected<int> to_number(std::string_view text) {
  if (text.empty()) return Refusal{"a number is missing"};
  int number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 0)
    return Refusal{fmt::format("'{}' is not a number", text)};
  return std::min(number, INT_MAX / 2);
}

std::span<const Commands::Command> Commands::all() {
  static constexpr Command kAll[] = {
      {"break", "b", "[PLACE] [if CONDITION]", "stop at LINE, FILE:LINE or FUNCTION", &Commands::set_break},
      {"tbreak", "", "[PLACE] [if CONDITION]", "the same, once", &Commands::set_temporary_break},
      {"log", "", "PLACE MESSAGE", "print there and go on; {x} is the value of x", &Commands::set_log_point},
      {"watch", "", "TARGET", "stop when a variable, a field or an element changes", &Commands::watch},
      {"condition", "", "N [CONDITION]", "change the condition of a breakpoint", &Commands::set_condition},
      {"ignore", "", "N COUNT", "pass a breakpoint so many times", &Commands::ignore},
      {"delete", "d", "[N...]", "remove these breakpoints, or all", &Commands::delete_points},
      {"disable", "", "[N...]", "keep them, but do not stop", &Commands::disable},
      {"enable", "", "[N...]", "stop at them again", &Commands::enable},
      {"catch", "", "[all|uncaught|none]", "choose the errors to stop at", &Commands::choose_errors},
      {"continue", "c", "", "run on; Ctrl-C pauses", &Commands::go_on, true},
      {"step", "s", "", "go to the next line, into calls", &Commands::step, true},
      {"next", "n", "", "go to the next line, over calls", &Commands::next, true},
      {"finish", "fin", "", "run until the frame returns", &Commands::finish, true},
      {"until", "", "[LINE]", "run to that line, or to a later one than this", &Commands::until, true},
      {"skip", "", "[PATTERN|none]", "step through such files without stopping", &Commands::skip},
      {"return", "", "EXPRESSION", "replace the value that was just returned", &Commands::replace_returned},
      {"restart", "", "", "enter the frame again", &Commands::restart},
      {"backtrace", "bt", "[COUNT]", "list the frames", &Commands::backtrace},
      {"frame", "f", "[N]", "select a frame", &Commands::frame},
      {"up", "", "[COUNT]", "select the caller", &Commands::up, true},
      {"down", "", "[COUNT]", "select the callee", &Commands::down, true},
      {"list", "l", "[LINE|FILE:LINE]", "show the source", &Commands::list, true},
      {"print", "p", "EXPRESSION", "evaluate in the frame, in its language", &Commands::print},
      {"display", "", "[EXPRESSION]", "print it at each stop", &Commands::display},
      {"undisplay", "", "[N...]", "print these no more, or any", &Commands::undisplay},
      {"set", "", "TARGET = EXPRESSION", "assign to a variable or a field", &Commands::assign},
      {"locals", "", "", "list the frame's variables", &Commands::locals},
      {"threads", "", "", "list the coroutines", &Commands::threads},
      {"thread", "t", "N", "select one", &Commands::select_thread},
      {"info", "i", "breakpoints|locals|threads", "list those", &Commands::info},
      {"detach", "", "", "let the program run on alone", &Commands::detach},
      {"quit", "q", "", "end the program, or detach if it was running before", &Commands::quit},
      {"help", "h", "[COMMAND]", "this list; an empty line repeats a step", &Commands::help},
  };
  return kAll;
}

Commands::Commands(Client& client, Ownership ownership) : client_(client), ownership_(ownership) {
  client.on_breakpoint = [this](const Json& state) {
    for (auto& [number, point] : points_) {
      if (point.id == number_in(state, "id")) update(point, state);
    }
  };
}

Expected<const Commands::Command*> Commands::find_command(std::string_view name) const {
  if (name == "call") name = "print";
  if (name == "where") name = "backtrace";
  if (name == "u") name = "up";
  if (name == "dis" || name == "di") name = "disable";
  if (name == "run" || name == "r" || name == "cont") name = "continue";
  std::vector<const Command*> candidates;
  std::string names;
  for (const Command& command : all()) {
    if (command.name == name || command.short_form == name) return &command;
    if (!command.name.starts_with(name)) continue;
    names += fmt::format("{}{}", candidates.empty() ? "" : ", ", command.name);
    candidates.push_back(&command);
  }
  if (candidates.size() == 1) return candidates[0];
  return Refusal{candidates.empty() ? fmt::format("there is no command '{}'; try 'help'", name)
                                    : fmt::format("'{}' could be {}", name, names)};
}

Commands::Then Commands::run(std::string_view line) {
  std::string text(trimmed(line).empty() ? std::string_view(last_line_) : line);
  std::string_view operand = text;
  std::string_view name = take_word(operand);
  if (name.empty()) return Then::Prompt;
  Outcome outcome = [&]() -> Outcome {
    const Command& command = *EXPECT(find_command(name));
    last_line_ = command.repeats ? name : "";
    return (this->*command.run)(operand);
  }();
  if (const auto& refusal = outcome.refusal()) say(fmt::format("error: {}\n", refusal->reason));
  return client_.has_ended && outcome.value() != Then::Leave ? Then::Wait : outcome.value();
}

std::vector<std::string> Commands::complete(std::string_view line) {
  std::vector<std::string> words;
  if (line.find(' ') == line.npos) {
    for (const Command& command : all()) {
      if (command.name.starts_with(line)) words.push_back(fmt::format("{} ", command.name));
    }
    return words;
  }
  Json arguments = in_frame();
  arguments["text"] = line;
  Expected<Json> answer = client_.ask("completions", arguments);
  for (const Json& target : list_in(answer.value(), "targets")) words.push_back(text_in(target, "label"));
  return words;
}

Commands::Outcome Commands::resume(const char* request, const Json& more) {
  Json arguments = more;
  arguments["threadId"] = thread_;
  (void)EXPECT(client_.ask(request, arguments));
  return Then::Wait;
}

Commands::Outcome Commands::until(std::string_view operand) {
  Json arguments = in_frame();
  if (operand.empty())
    arguments["fromLine"] = number_in(frame_, "line").value_or(0) + 1;
  else
    arguments["toLine"] = EXPECT(to_number(operand));
  return resume("next", arguments);
}

Commands::Outcome Commands::skip(std::string_view operand) {
  Json patterns = list_in(EXPECT(client_.ask("setSkippedFiles")), "skipFiles");
  if (operand == "none") patterns.clear();
  if (operand != "none" && !operand.empty())
    patterns.push_back(fmt::format("{}{}", operand.find_first_of("/*") == 0 ? "" : "*/", operand));
  (void)EXPECT(client_.ask("setSkippedFiles", {{"skipFiles", patterns}}));
  std::string text;
  for (const Json& pattern : patterns) text += ' ' + pattern.get<std::string>();
  say(fmt::format("Steps skip{}\n", text.empty() ? " no file" : text));
  return Then::Prompt;
}

Commands::Outcome Commands::detach(std::string_view) {
  say("Detached.\n");
  release_interrupts();
  (void)client_.ask("disconnect");
  return Then::Leave;
}

Commands::Outcome Commands::quit(std::string_view operand) {
  if (ownership_ == Ownership::Attached) return detach(operand);
  (void)client_.ask("disconnect", {{"terminateDebuggee", true}});
  return Then::Leave;
}

Commands::Outcome Commands::info(std::string_view operand) {
  auto asks_for = [&](std::string_view topic) { return !operand.empty() && topic.starts_with(operand); };
  if (asks_for("breakpoints")) return list_points("");
  if (asks_for("locals") || asks_for("args")) return locals("");
  if (asks_for("threads")) return threads("");
  return Refusal{"after 'info' comes breakpoints, locals or threads"};
}

Commands::Outcome Commands::help(std::string_view operand) {
  for (const Command& command : operand.empty() ? all() : std::span(EXPECT(find_command(operand)), 1)) {
    std::string form = fmt::format("{}{}{} {}", command.name, command.short_form.empty() ? "" : ", ",
                                   command.short_form, command.operands);
    say(fmt::format("  {:<35} {}\n", form, command.summary));
  }
  return Then::Prompt;
}

}  // namespace weft::debugger
