// --bundle: makes one executable of a script and all that it needs. docs/bundling.md describes it.
#pragma once

#include "cli/command_line.h"

namespace weft::cli::bundle {

int make_bundle(const CommandLine& command_line);  // Gives the exit status.

}  // namespace weft::cli::bundle
