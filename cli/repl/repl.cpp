#include "cli/repl/repl.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cli/help.h"
#include "cli/repl/javascript_evaluator.h"
#include "cli/repl/lua_evaluator.h"
#include "cli/standard_input.h"
#include "cli/suggestions.h"
#include "debugger/engine/completion.h"
#include "debugger/terminal/console.h"
#include "debugger/terminal/line_reader.h"
#include "vm/lua/state.h"

namespace weft::cli {
namespace {

constexpr std::string_view kCommands[] = {".exit", ".help", ".js", ".lua"};

constexpr const char* kHelp = R"(.js, .lua  switch the language
_          is the last value, and comes along
Tab        completes a name; Up and Ctrl-R search the history
Ctrl-C     stops what is running, or drops what is typed
.exit      leaves, as Ctrl-D does)";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Manner choose_manner(const CommandLine& command_line) {
  bool is_for_person = debugger::is_at_terminal() && !command_line.poses_as_lua;
  return {is_for_person, is_for_person && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

std::string history_file() {
  if (const char* chosen = std::getenv("WEFT_HISTORY")) return chosen;
  return variable("HOME").empty() ? "" : fmt::format("{}/.weft_history", variable("HOME"));
}

// No entry of either language begins with a dot and a letter.
bool is_command(std::string_view line) {
  return line.size() > 1 && line[0] == '.' && std::isalpha(static_cast<unsigned char>(line[1])) != 0;
}

class Repl {
 public:
  Repl(Thread& thread, polyglot::Languages& languages, const CommandLine& command_line)
      : thread_(thread),
        languages_(languages),
        command_line_(command_line),
        manner_(choose_manner(command_line)),
        language_(command_line.language()) {
    if (!debugger::is_at_terminal()) return;
    debugger::catch_interrupts();
    editor_.emplace(debugger::LineReader::Setup{[this](std::string_view text) { return complete(text); },
                                                [this] { wait(); }, history_file()});
  }
  Repl(const Repl&) = delete;
  Repl& operator=(const Repl&) = delete;
  ~Repl() {
    if (editor_) debugger::release_interrupts();
  }

  void run() {
    if (!command_line_.shows_version) print_version(command_line_);
    if (manner_.is_for_person) std::puts("Type .js or .lua to switch the language, or .help.");
    while (take_entry()) continue;
  }

 private:
  // False at the end.
  bool take_entry() {
    if (languages_.has_javascript()) javascript().run_queues();
    std::optional<std::string> text = read_line(false);
    if (was_interrupted()) return true;
    if (!text) {
      std::putchar('\n');
      return false;
    }
    if (is_command(*text) && !command_line_.poses_as_lua)
      return obey(text->substr(0, text->find_last_not_of(" \r") + 1));
    if (manner_.is_for_person && is_command_without_dot(*text)) {
      debugger::say(fmt::format("(there is no such variable; did you mean '.{}'?)\n", *text));
      return true;
    }
    for (bool may_go_on = true; !evaluator().evaluate(*text, may_go_on);) {
      std::optional<std::string> more = read_line(true);
      if (was_interrupted()) break;
      if (more) text->append("\n").append(*more);
      may_go_on = more.has_value();
    }
    return true;
  }

  bool is_command_without_dot(const std::string& text) {
    return std::ranges::count(kCommands, '.' + text) != 0 && std::ranges::count(complete(text), text) == 0;
  }

  bool obey(const std::string& command) {
    if (command == ".js" || command == ".lua") {
      LanguageChoice chosen = command == ".js" ? LanguageChoice::JavaScript : LanguageChoice::Lua;
      if (std::exchange(language_, chosen) != chosen) evaluator().take_last_value_of_other_language();
    } else if (command == ".help") {
      std::puts(kHelp);
    } else if (command != ".exit") {
      std::string suggestion = suggestion_for(command, kCommands);
      debugger::say(
          fmt::format("There is no command '{}'{}\n", command, suggestion.empty() ? "; try .help" : suggestion));
    }
    return command != ".exit";
  }

  std::optional<std::string> read_line(bool continues) {
    std::string prompt = evaluator().prompt(continues);
    if (!editor_) std::fwrite(prompt.data(), 1, prompt.size(), stdout);
    std::fflush(stdout);
    if (editor_) return editor_->read(std::move(prompt));
    if (!has_buffered_input()) wait();
    std::optional<std::string> line = read_input(thread_, '\n');
    // As readline does for lua5.4.
    if (line && command_line_.poses_as_lua && !isatty(STDIN_FILENO)) std::puts(line->c_str());
    return line;
  }

  bool was_interrupted() const { return editor_ && editor_->was_interrupted(); }

  // For input or Ctrl-C.
  void wait() {
    const int descriptors[] = {STDIN_FILENO, debugger::interrupt_descriptor()};
    if (!languages_.has_javascript()) return wait_for_input(thread_, descriptors[1]);
    while (std::optional<js::node::Task> task = javascript().wait_for_task(descriptors)) {
      auto run_task = [&] { javascript().run_task(*task); };
      editor_ ? editor_->step_aside(run_task) : run_task();
    }
  }

  std::vector<std::string> complete(std::string_view text) {
    if (text.find_first_not_of(' ') == text.npos) return {};
    if (!text.starts_with('.')) {
      if (language_ == LanguageChoice::Lua) return debugger::complete_name(thread_, lua::kLanguage, text);
      return debugger::complete_name(thread_, js::kLanguage, text);
    }
    std::vector<std::string> commands;
    for (std::string_view command : kCommands)
      if (command.starts_with(text)) commands.emplace_back(command);
    return commands;
  }

  Evaluator& evaluator() {
    if (language_ == LanguageChoice::JavaScript) return javascript();
    languages_.need_lua(thread_);
    return lua_ ? *lua_ : lua_.emplace(thread_, command_line_, manner_);
  }

  JavaScriptEvaluator& javascript() {
    if (javascript_) return *javascript_;
    return javascript_.emplace(thread_, languages_.need_javascript(thread_), command_line_, manner_);
  }

  Thread& thread_;
  polyglot::Languages& languages_;
  const CommandLine& command_line_;
  Manner manner_;
  LanguageChoice language_;
  std::optional<LuaEvaluator> lua_;
  std::optional<JavaScriptEvaluator> javascript_;
  std::optional<debugger::LineReader> editor_;  // Only at a terminal.
};

}  // namespace

bool run_repl(Thread& thread, polyglot::Languages& languages, const CommandLine& command_line) {
  Repl(thread, languages, command_line).run();
  return debugger::is_at_terminal();
}

}  // namespace weft::cli
