// Does what a command line asks of JavaScript: the preloads, then -e or -p, the script or standard input, and last
// the event loop.
#pragma once

#include "cli/command_line.h"
#include "vm/node/host.h"

namespace weft::cli {

class JavaScriptSession {
 public:
  // The thread must be inside Runtime::run.
  JavaScriptSession(Thread& thread, js::node::Host& host, const CommandLine& command_line)
      : thread_(thread), host_(host), command_line_(command_line) {}

  // False means that an error has been reported.
  bool run();
  bool preload(std::string_view path);
  // Runs what is still to come, unless the program has failed, and gives the exit status.
  int finish(bool has_succeeded, bool runs_loop);
  bool report_errors_of(const std::function<Result<void>()>& body);

 private:
  Result<void> run_program();
  Result<void> run_text(const js::SourceRef& source, bool prints);

  Thread& thread_;
  js::node::Host& host_;
  const CommandLine& command_line_;
};

}  // namespace weft::cli
