#include "cli/debugging.h"

#include <cstdio>

namespace weft::cli {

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
  if (command_line.debugging != CommandLine::Debugging::Port) return {};
  debugger::Expected<int> port = server.listen(command_line.debugging_target, command_line.waits_for_debugger);
  if (const auto& refusal = port.refusal()) return refusal->reason;
  std::fprintf(stderr, "weft: %s a debugger on 127.0.0.1:%d\n",
               command_line.waits_for_debugger ? "waiting for" : "listening for", port.value());
  return {};
}

}  // namespace weft::cli
