#include "cli/debugging.h"

#include <cstdio>

#include "cli/exit_status.h"
#include "cli/named_files.h"
#include "cli/stopping.h"
#include "debugger/terminal/terminal.h"
#include "profiler/profiler.h"
#include "vm/support/files.h"

namespace weft::cli {
namespace {

// Editors look for node's own words. A child that inherits the option finds the port taken, and must run all the same.
std::string open_devtools(debugger::Server& server, const CommandLine& command_line) {
  debugger::Target target{.product = "weft/" WEFT_VERSION,
                          .title = "weft",
                          .front_end = "devtools://devtools/bundled/js_app.html?v8only=true&ws="};
  if (command_line.has_script() && !command_line.script_is_standard_input) {
    target.title = command_line.words[command_line.script_index];
    target.url = path_to_url(join_path(current_directory(), target.title));
  }
  server.ending.is_forced = is_being_stopped;
  debugger::Expected<std::string> url =
      server.listen_for_devtools(command_line.debugging_target, command_line.waits_for_debugger, target);
  const std::optional<debugger::Refusal>& refusal = url.refusal();
  if (!refusal) {
    std::fprintf(stderr, "Debugger listening on %s\n", url.value().c_str());
  } else if (command_line.inherits_inspect) {
    std::fprintf(stderr, "weft: %s; going on without the --inspect of NODE_OPTIONS\n", refusal->reason.c_str());
  } else {
    return refusal->reason;
  }
  return {};
}

}  // namespace

int attach(const CommandLine& command_line) {
  int pid = command_line.debugging_target;
  if (!command_line.profile && !command_line.heap_snapshot_file) return debugger::attach_terminal(pid);
  std::string error = find_clash(command_line);
  if (error.empty() && command_line.profile) error = profiler::check_options(*command_line.profile);
  if (error.empty())
    return debugger::visit({pid, command_line.profile, command_line.heap_snapshot_file, command_line.max_seconds});
  std::fprintf(stderr, "weft: %s\n", error.c_str());
  return kWrongUsage;
}

LaunchedCommandLine::LaunchedCommandLine(const CommandLine& adapter, const debugger::Launch& launch) {
  for (std::string_view word : adapter.words) {
    if (word != "--dap" && word != "--") words_.emplace_back(word);
  }
  words_.insert(words_.end(), {"--", launch.program});
  words_.insert(words_.end(), launch.arguments.begin(), launch.arguments.end());
  pointers_.reserve(words_.size());
  for (std::string& word : words_) pointers_.push_back(word.data());
  command_line = CommandLine::parse(pointers_);
  command_line.options.keeps_scopes = launch.debugs;
}

std::string open_debugger(debugger::Server& server, const CommandLine& command_line) {
  if (command_line.debugging == CommandLine::Debugging::Terminal) server.open_terminal();
  if (command_line.debugging == CommandLine::Debugging::DevTools) return open_devtools(server, command_line);
  if (command_line.debugging != CommandLine::Debugging::Port) return {};
  debugger::Expected<int> port = server.listen(command_line.debugging_target, command_line.waits_for_debugger);
  if (const auto& refusal = port.refusal()) return refusal->reason;
  std::fprintf(stderr, "weft: %s a debugger on 127.0.0.1:%d\n",
               command_line.waits_for_debugger ? "waiting for" : "listening for", port.value());
  return {};
}

}  // namespace weft::cli
