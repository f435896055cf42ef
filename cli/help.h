// What weft says about its own command line.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

std::string_view help_text(CommandLine::Help help);
std::string usage_error_text(const CommandLine& command_line);
void print_version(const CommandLine& command_line);

}  // namespace weft::cli
