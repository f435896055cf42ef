// Mistakes in the files that a command line names, found before any is opened.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

// Each gives an error's text, or nothing.
std::string find_missing_script(const CommandLine& command_line);
std::string find_clash(const CommandLine& command_line);  // Opening a file to write it empties it.

}  // namespace weft::cli
