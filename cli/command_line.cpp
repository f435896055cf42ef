#include "cli/command_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/conflicts.h"
#include "cli/node_options.h"
#include "cli/suggestions.h"

namespace weft::cli {
namespace {

using embed::kEngineOptions;
using embed::read_number;
using Table = embed::OptionTable<CommandLine>;

constexpr size_t kUsualComparedRuns = 3;

bool choose_language(CommandLine& line, std::string_view name) {
  line.language_option = name == "js" ? LanguageChoice::JavaScript : LanguageChoice::Lua;
  return name == "js" || name == "lua";
}

bool choose_input_type(CommandLine& line, std::string_view name) {
  line.input_type = name;
  return name == "commonjs" || name == "module" || name == "script" || name == "commonjs-typescript" ||
         name == "module-typescript";
}

void choose_debugging(CommandLine& line, CommandLine::Debugging way) {
  if (line.debugging != CommandLine::Debugging::None)
    line.error = "only one of --debug, --dap, --debug-listen, --inspect and --attach can be given";
  line.debugging = way;
}

template <CommandLine::Debugging kWay, int kLeast, int kMost>
bool choose_debugging_target(CommandLine& line, std::string_view text) {
  choose_debugging(line, kWay);
  return read_number(text, kLeast, kMost, line.debugging_target);
}

constexpr std::string_view kInspectedPort = "a port from 0 to 65535, alone or after 127.0.0.1: or localhost:";

// As in node, it may be repeated.
template <bool kWaits>
void choose_devtools(CommandLine& line) {
  constexpr int kUsualPort = 9229;
  line.waits_for_debugger |= kWaits;
  if (line.debugging == CommandLine::Debugging::DevTools) return;
  choose_debugging(line, CommandLine::Debugging::DevTools);
  line.debugging_target = kUsualPort;
}

template <bool kWaits>
bool choose_devtools_port(CommandLine& line, std::string_view text) {
  choose_devtools<kWaits>(line);
  for (std::string_view host : {"127.0.0.1:", "localhost:"}) {
    if (text == host.substr(0, host.size() - 1)) return true;
    if (text.starts_with(host)) return read_number<int>(text.substr(host.size()), 0, UINT16_MAX, line.debugging_target);
  }
  return read_number<int>(text, 0, UINT16_MAX, line.debugging_target);
}

constexpr Table::Setting kSettings[] = {
    {"--lang", "lua or js", choose_language},
    {"--input-type", "commonjs, module, script, commonjs-typescript or module-typescript", choose_input_type},
    {"--preload", "the name of a file",
     [](CommandLine& line, std::string_view file) { return !line.preloads.emplace_back(file).empty(); }},
    {"--wasi-dir", "a folder, alone or before :: and the program's name for it",
     [](CommandLine& line, std::string_view text) {
       return !line.wasi_folders.emplace_back(text).empty() && !text.starts_with("::") && !text.ends_with("::");
     }},
    {"--wasi-env", "the name of a variable, alone or before = and its value",
     [](CommandLine& line, std::string_view text) {
       return !line.wasi_variables.emplace_back(text).empty() && text[0] != '=';
     }},
    {"--max-time", "a number of seconds, such as 10 or 0.5",
     [](CommandLine& line, std::string_view text) { return read_number(text, 1e-3, 1e8, line.max_seconds.emplace()); }},
    {"--compare", "a number of runs from 1 to 1000",
     [](CommandLine& line, std::string_view text) { return read_number<size_t>(text, 1, 1000, line.compared_runs); }},
    {"--list-written", "the name of a file",
     [](CommandLine& line, std::string_view file) { return !(line.written_list = file).empty(); }},
    {"--coverage", "the name of a file",
     [](CommandLine& line, std::string_view file) { return !line.coverage_files.emplace_back(file).empty(); }},
    {"--heap-snapshot", "the name of a file",
     [](CommandLine& line, std::string_view file) { return !line.heap_snapshot_file.emplace(file).empty(); }},
    {"--bundle", "the name of the executable to write",
     [](CommandLine& line, std::string_view file) { return !(line.bundle_output = file).empty(); }},
    {"--bundle-include", "a glob, such as 'data/**'",
     [](CommandLine& line, std::string_view glob) { return !line.bundle_includes.emplace_back(glob).empty(); }},
    {"--bundle-exclude", "the name of a module",
     [](CommandLine& line, std::string_view name) { return !line.bundle_exclusions.emplace_back(name).empty(); }},
    {"--debug-listen", "a port from 1 to 65535, or 0 for any that is free",
     choose_debugging_target<CommandLine::Debugging::Port, 0, UINT16_MAX>},
    {"--inspect", kInspectedPort, choose_devtools_port<false>},
    {"--inspect-brk", kInspectedPort, choose_devtools_port<true>},
    {"--attach", "the id of a process", choose_debugging_target<CommandLine::Debugging::OtherProcess, 1, INT32_MAX>},
};

constexpr Table::Flag kFlags[] = {
    {"-i", [](CommandLine& line) { line.is_interactive = line.shows_version = true; }},
    {"-v", [](CommandLine& line) { line.shows_version = true; }},
    {"-E", [](CommandLine& line) { line.ignores_environment = true; }},
    {"-W", [](CommandLine& line) { line.actions.push_back({'W', {}}); }},
    {"--version", [](CommandLine& line) { line.shows_version = true; }},
    {"--help", [](CommandLine& line) { line.help = CommandLine::Help::Users; }},
    {"--help-node", [](CommandLine& line) { line.help = CommandLine::Help::Node; }},
    {"--v8-options", [](CommandLine& line) { line.help = CommandLine::Help::V8; }},
    {"--help-dev", [](CommandLine& line) { line.help = CommandLine::Help::Developers; }},
    {"--debug", [](CommandLine& line) { choose_debugging(line, CommandLine::Debugging::Terminal); }},
    {"--dap", [](CommandLine& line) { choose_debugging(line, CommandLine::Debugging::StandardStreams); }},
    {"--inspect", choose_devtools<false>},
    {"--inspect-brk", choose_devtools<true>},
    {"--no-attach", [](CommandLine& line) { line.refuses_attaching = true; }},
    {"--debug-wait", [](CommandLine& line) { line.waits_for_debugger = true; }},
    {"--compare", [](CommandLine& line) { line.compared_runs = kUsualComparedRuns; }},
    {"--coverage", [](CommandLine& line) { line.coverage_files.emplace_back(); }},
    {"--explain", [](CommandLine& line) { line.options.explains = true; }},
    {"--slow-motion", [](CommandLine& line) { line.is_in_slow_motion = true; }},
};

constexpr Table kOwnOptions{kSettings, kFlags};

bool is_flag(std::string_view name) { return kOwnOptions.has_flag(name) || kEngineOptions.has_flag(name); }
bool is_option(std::string_view name) { return takes_value(name) || is_flag(name); }

// -explain would otherwise be -e with the statement `xplain`.
bool lacks_a_dash(std::string_view word) { return is_option('-' + std::string(option_name(word))); }

bool is_action(const CommandLine& line, std::string_view word) {
  if (line.poses_as_lua) return word[1] == 'e' || word[1] == 'l';
  if (option_name(word) == "--eval" || option_name(word) == "--print") return true;
  return (word[1] == 'e' || word[1] == 'l' || word[1] == 'p') && !lacks_a_dash(word);
}

std::string describe_unknown(const CommandLine& line, std::string_view word, std::string_view name) {
  std::string error = fmt::format("unrecognized option '{}'", word);
  if (line.poses_as_lua) return error;
  if (is_flag(name)) return fmt::format("'{}' takes no value", name);
  if (std::string_view ours = counterpart_of(name); !ours.empty())
    return fmt::format("{}; did you mean '{}'?", error, ours);
  std::vector<std::string_view> names;
  kEngineOptions.add_names_to(names);
  kOwnOptions.add_names_to(names);
  std::ranges::copy(node_option_names(), std::back_inserter(names));
  return error + suggestion_for(name, names);
}

void apply_option(CommandLine& line, std::string_view word) {
  if (word == "-h" && !line.poses_as_lua) word = "--help";
  if (word == "--interactive" && !line.poses_as_lua) {
    word = "-i";
    if (!line.language_option) line.language_option = LanguageChoice::JavaScript;
  }
  if (!kOwnOptions.apply(line, word) && !kEngineOptions.apply(line, word))
    line.error = describe_unknown(line, word, option_name(word));
}

// The operand of -e, -p or -l is the rest of its word, or else the next word. --eval and --print are for JavaScript.
void apply_action(CommandLine& line, size_t& index) {
  size_t first = index;
  std::string_view word = line.words[index];
  auto next_word = [&] { return std::string_view(index + 1 < line.words.size() ? line.words[index + 1] : "-"); };
  bool is_long = word[1] == '-';
  char letter = word[is_long ? 2 : 1];
  size_t start = is_long ? option_name(word).size() + 1 : word == "-pe" ? word.size() + 1 : 2;
  if (is_long && !line.language_option) line.language_option = LanguageChoice::JavaScript;
  if (letter == 'p' && start >= word.size() && (next_word() == "-e" || next_word() == "--eval")) index++;
  if (start < word.size() || (is_long && start == word.size())) {
    line.actions.push_back({letter, word.substr(start)});
  } else if (index + 1 < line.words.size() && (!next_word().starts_with('-') || letter == 'p')) {
    line.actions.push_back({letter, line.words[++index]});
  } else if (letter == 'p' && line.poses_as_node) {
    line.prints_input = true;
  } else {
    line.error =
        line.poses_as_node ? fmt::format("{} requires an argument", word) : fmt::format("'{}' needs argument", word);
  }
  line.node_words.insert(line.node_words.end(), &line.words[first], &line.words[index] + 1);
}

// --env-file and --max-old-space-size suit either language.
std::string check_node_options(const CommandLine& line) {
  for (const js::node::NodeOption& option : line.node_options) {
    if (option.name == "--check" && line.has_statement()) return "either --check or --eval can be used, not both";
    if (option.name != "--env-file" && option.name != "--max-old-space-size" &&
        line.language() != LanguageChoice::JavaScript)
      return fmt::format("'{}' is an option for JavaScript", option.name);
  }
  return {};
}

}  // namespace

CommandLine CommandLine::parse(std::span<char* const> words) {
  CommandLine line;
  line.words = words;
  if (!words.empty()) {
    std::string_view path = words[0];
    std::string_view name = path.substr(path.rfind('/') + 1);
    line.poses_as_lua = name == "lua" || name == "lua5.4";
    line.poses_as_node = name == "node" || (std::getenv(kAsNodeVariable) && !line.poses_as_lua);
    unsetenv(kAsNodeVariable);
    if (line.poses_as_lua || line.poses_as_node) line.program_name = path;
  }
  for (size_t index = 1; index < words.size() && line.error.empty(); index++) {
    std::string_view word = words[index];
    if (word == "--") {
      if (index + 1 < words.size()) line.script_index = index + 1;
      break;
    }
    if (word == "-" || !word.starts_with('-')) {
      line.script_index = index;
      line.script_is_standard_input = word == "-";
      break;
    }
    line.given_options.push_back(is_action(line, word) ? word.substr(0, 2) : option_name(word));
    if (is_action(line, word)) {
      apply_action(line, index);
    } else if (word == "--input-type" && index + 1 < words.size() && choose_input_type(line, words[index + 1])) {
      index++;  // As in node, its value may be the next word.
    } else if (!apply_node_option(line, index)) {
      apply_option(line, word);
    }
  }
  auto is_foreign = [&](const Action& action) {
    return action.letter != 'e' && (action.letter == 'p') != (line.language() == LanguageChoice::JavaScript);
  };
  if (auto action = std::ranges::find_if(line.actions, is_foreign); action != line.actions.end() && line.error.empty())
    line.error = fmt::format("'-{}' is an option for {}", action->letter, action->letter == 'p' ? "JavaScript" : "Lua");
  if (line.error.empty()) line.error = check_node_options(line);
  if (line.error.empty() && line.bundle_output.empty()) apply_node_environment(line);
  if (line.error.empty() && line.help == Help::None) line.error = find_conflict(line);
  return line;
}

// An --inspect on the command line overrides the inherited one.
void apply_inherited_inspect(CommandLine& line, std::string_view word) {
  if (line.debugging == CommandLine::Debugging::DevTools && !line.inherits_inspect) return;
  line.inherits_inspect = true;
  line.given_options.emplace_back("--inspect");
  apply_option(line, word);
  if (!line.error.empty()) line.error.insert(0, "in NODE_OPTIONS, ");
}

bool CommandLine::has_statement() const {
  return std::ranges::any_of(actions,
                             [](const Action& action) { return action.letter == 'e' || action.letter == 'p'; });
}

bool CommandLine::runs_tests() const {
  return std::ranges::count(node_options, "--test", &js::node::NodeOption::name) > 0;
}

bool CommandLine::names_nothing_to_do() const {
  return !has_script() && !has_statement() && !shows_version && !runs_tests();
}

bool CommandLine::wants_repl() const { return is_interactive || (names_nothing_to_do() && isatty(STDIN_FILENO) != 0); }

bool takes_value(std::string_view option) {
  return kOwnOptions.has_setting(option) || kEngineOptions.has_setting(option);
}

}  // namespace weft::cli
