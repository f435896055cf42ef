#include "cli/conflicts.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/bundle/options.h"
#include "cli/node_options.h"
#include "vm/bytecode/source_text.h"

namespace weft::cli {
namespace {

using enum CommandLine::Debugging;

// These choose the tier themselves, or write what depends on it, or take over the standard streams.
constexpr std::string_view kUnfitForComparing[] = {
    "--jit",           "--explain",      "--profile", "--sample",       "--heap-snapshot", "--dump",
    "--log",           "--perf",         "--debug",   "--debug-listen", "--dap",           "--attach",
    "--list-compiled", "--compile-only", "-i",        "--coverage",     "--list-written",  "--sample-allocations"};
// Each writes one file, so a second would silently take the place of the first.
constexpr std::string_view kOnlyOnce[] = {"--stats",        "--heap-snapshot", "--list-compiled",
                                          "--compile-only", "--list-written",  "--bundle"};

std::string check_comparing(const CommandLine& line) {
  if (line.compared_runs == 0) return {};
  if (!line.has_script() && !line.has_statement()) return "--compare needs a script, -e, or - for standard input";
  auto unfit = std::ranges::find_first_of(line.given_options, kUnfitForComparing);
  return unfit != line.given_options.end() ? fmt::format("--compare cannot be combined with {}", *unfit) : "";
}

std::string check_debugging(const CommandLine& line) {
  bool has_program = (line.has_script() && !line.script_is_standard_input) || line.has_statement();
  if (std::ranges::count(line.given_options, "--debug-wait") != 0 && line.debugging != Port)
    return "--debug-wait needs --debug-listen=PORT";
  if (line.refuses_attaching && line.debugging != None)
    return "--no-attach cannot be combined with a debugger's option";
  if (line.debugging == DevTools && line.compared_runs != 0) return "--compare cannot be combined with --inspect";
  if (line.debugging == Terminal && (!has_program || line.is_interactive))
    return "--debug needs a script or -e, and no -i: its commands come from standard input";
  if (line.debugging == StandardStreams && line.has_script()) return "--dap takes no script: its client names one";
  if (line.debugging == StandardStreams && line.is_interactive)
    return "--dap cannot be combined with -i: its client has the standard input";
  if (line.debugging != OtherProcess) return {};
  if (has_program || line.has_script()) return "--attach takes no script";
  for (std::string_view name : line.given_options) {
    if (name.starts_with("--sample") || name == "--profile" || name == "--heap-snapshot") continue;
    if (name == "--max-time" && line.profile) continue;
    if (name != "--attach" && name != "--log")
      return fmt::format("--attach cannot be combined with {}: the other process keeps the options that it has", name);
  }
  return {};
}

// Each file runs in a process of its own, which gets only the options that are as in node.
std::string check_testing(const CommandLine& line) {
  if (!line.runs_tests()) return {};
  std::vector<std::string_view> passed_on = node_option_names();
  passed_on.insert(passed_on.end(), {"--test", "--env-file", "--max-time"});
  for (std::string_view name : line.given_options) {
    std::string spelled(name);
    std::ranges::replace(spelled, '_', '-');
    if (std::ranges::count(passed_on, spelled) == 0)
      return fmt::format("--test cannot be combined with {}: to use that, run one file of tests as a script", name);
  }
  return {};
}

std::string check_tier(const CommandLine& line) { return embed::find_tier_conflict(line.options); }

std::string check_repeats(const CommandLine& line) {
  for (std::string_view name : kOnlyOnce) {
    if (std::ranges::count(line.given_options, name) > 1) return fmt::format("{} can be given only once", name);
  }
  return {};
}

std::string check_language(const CommandLine& line) {
  bool knows_program = line.debugging != StandardStreams;
  if (knows_program && !line.input_type.empty() && line.language() != LanguageChoice::JavaScript)
    return "--input-type is an option for JavaScript";
  if (knows_program && !line.runs_wasi() && !(line.wasi_folders.empty() && line.wasi_variables.empty()))
    return "--wasi-dir and --wasi-env are options for a .wasm program";
  if (line.runs_wasi() && !line.coverage_files.empty())
    return "--coverage counts Lua and JavaScript, but not a .wasm program";
  return {};
}

// These would be read as Lua, and give a syntax error that explains nothing.
std::string check_extension(const CommandLine& line) {
  if (!line.has_script() || line.poses_as_lua || line.poses_as_node || line.language_option) return {};
  std::string_view script = line.words[line.script_index];
  if (has_extension(script, ".wat"))
    return fmt::format("cannot run {}: make a .wasm file of it, as with wat2wasm", script);
  if (has_extension(script, ".jsx") || has_extension(script, ".tsx"))
    return fmt::format("cannot run {}: compile its JSX to JavaScript first", script);
  return {};
}

}  // namespace

std::string find_conflict(const CommandLine& line) {
  for (auto* check : {bundle::check_options, check_debugging, check_comparing, check_testing, check_tier, check_repeats,
                      check_language, check_extension}) {
    if (std::string error = check(line); !error.empty()) return error;
  }
  return {};
}

}  // namespace weft::cli
