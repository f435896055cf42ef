// The command line. It is read by hand, since lua5.4's grammar fits no option library: the order of -e, -l and -W
// matters, and options end at the script's name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/embed/settings.h"
#include "vm/node/host_options.h"

namespace weft::cli {

enum class LanguageChoice : uint8_t { Lua, JavaScript };

using embed::option_name;
using embed::setting_of;

// child_process sets this variable to process.execPath when a command mentions that path, since the command's author
// meant to run Node.
inline constexpr const char* kAsNodeVariable = "WEFT_AS_NODE";

struct CommandLine : embed::Settings {
  enum class Help : uint8_t { None, Users, Node, V8, Developers };

  // -e, -p, -l or -W.
  struct Action {
    char letter;
    std::string_view operand;
  };

  static CommandLine parse(std::span<char* const> words);

  bool has_script() const { return script_index != 0; }
  bool has_statement() const;
  bool runs_wasi() const;
  bool runs_tests() const;           // If so, the script and its arguments name the tests.
  bool names_nothing_to_do() const;  // Then standard input is the program, or at a terminal there is a REPL.
  bool wants_repl() const;
  LanguageChoice language() const;  // The language of the script, or of whatever runs in its place.
  LanguageChoice language_of_file(std::string_view path) const;

  std::span<char* const> words;
  std::string_view program_name = "weft";  // What messages begin with.
  bool poses_as_lua = false;               // Started through a link named lua or lua5.4.
  bool poses_as_node = false;              // Likewise, or by a script that named process.execPath.

  std::vector<std::string_view> given_options;  // The names of the options that were given.
  Help help = Help::None;
  bool shows_version = false;
  bool is_interactive = false;
  bool ignores_environment = false;
  std::vector<Action> actions;
  size_t script_index = 0;
  bool script_is_standard_input = false;
  std::optional<LanguageChoice> language_option;
  std::string_view input_type;  // Empty unless it is given.
  std::vector<std::string_view> preloads;
  std::vector<js::node::NodeOption> node_options;
  std::vector<std::string> node_words;  // Node's options as they were given, with -e and -p.
  bool prints_input = false;            // -p was given no code, so that comes from standard input.

  std::vector<std::string_view> wasi_folders, wasi_variables;  // As they were given.

  std::optional<std::string> heap_snapshot_file;
  std::vector<std::string> coverage_files;  // An empty name is the table on standard error.
  std::string written_list;                 // The journal for --compare.
  std::optional<double> max_seconds;
  bool is_in_slow_motion = false;
  size_t compared_runs = 0;  // Under each --jit setting; 0 without --compare.

  std::string bundle_output;  // Empty without --bundle.
  std::vector<std::string> bundle_includes, bundle_exclusions;

  enum class Debugging : uint8_t { None, Terminal, StandardStreams, Port, OtherProcess, DevTools };
  Debugging debugging = Debugging::None;
  int debugging_target = 0;  // The port, or the process.
  bool waits_for_debugger = false;
  bool inherits_inspect = false;  // From NODE_OPTIONS, which a program's children get too.
  bool refuses_attaching = false;
};

bool takes_value(std::string_view option);
void apply_inherited_inspect(CommandLine& line, std::string_view word);  // --inspect or --inspect-brk.
std::optional<LanguageChoice> language_of_extension(std::string_view path);

}  // namespace weft::cli
