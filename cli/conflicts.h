// Finds options that are each valid, but cannot be used together.
#pragma once

#include <string>

#include "cli/command_line.h"

namespace weft::cli {

std::string find_conflict(const CommandLine& line);  // An error's text, or nothing.

}  // namespace weft::cli
