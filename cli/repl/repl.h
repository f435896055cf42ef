// The read-eval-print loop, for both languages.
#pragma once

#include "cli/command_line.h"
#include "vm/polyglot/languages.h"

namespace weft::cli {

// The thread must be inside Runtime::run. Says whether it was at a terminal.
bool run_repl(Thread& thread, polyglot::Languages& languages, const CommandLine& command_line);

}  // namespace weft::cli
