// Which options go with --bundle, and which of those the bundle keeps.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command_line.h"

namespace weft::cli::bundle {

std::string check_options(const CommandLine& line);  // Gives the complaint, if there is one.
std::vector<std::string> options_to_store(const CommandLine& line);
// Whether a stored option also holds when the bundle is started as process.execPath.
bool is_for_children_too(std::string_view word);

}  // namespace weft::cli::bundle
