// --compare: runs the program under each --jit setting, and reports on results and times.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

int compare(const CommandLine& command_line);  // Gives the exit status.

}  // namespace weft::cli
