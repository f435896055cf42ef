// Options that are right one by one, but cannot all be honoured together.
#pragma once

#include <string>

#include "cli/command_line.h"

namespace weft::cli {

std::string find_conflict(const CommandLine& line);  // An error's text, or nothing.

}  // namespace weft::cli
