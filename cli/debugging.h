// What the command line asks of the debugger.
#pragma once

#include "cli/command_line.h"
#include "debugger/server.h"

namespace weft::cli {

// Under --dap the client names the program. This is the command line that would have run that program directly.
class LaunchedCommandLine {
 public:
  LaunchedCommandLine(const CommandLine& adapter, const debugger::Launch& launch);
  LaunchedCommandLine(const LaunchedCommandLine&) = delete;
  LaunchedCommandLine& operator=(const LaunchedCommandLine&) = delete;

  CommandLine command_line;

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

int attach(const CommandLine& command_line);  // All that --attach does. Gives an exit status.

// For --debug, --debug-listen and --inspect. Gives an error's text, or nothing.
std::string open_debugger(debugger::Server& server, const CommandLine& command_line);

}  // namespace weft::cli
