// Mistakes in the files that a command line names, found before any is opened.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

// Each gives an error's text, or nothing.
std::string find_missing_script(const CommandLine& command_line);
// Finds an output file that is named twice, or that is also a script and would be overwritten.
std::string find_clash(const CommandLine& command_line);

}  // namespace weft::cli
