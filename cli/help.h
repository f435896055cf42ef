// What weft says about its own command line.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

std::string_view help_text(CommandLine::Help help);
std::string usage_error_text(const CommandLine& command_line);
void print_version(const CommandLine& command_line);

// weft's equivalent of an option of node, luajit or the like. Empty if none is known.
std::string_view counterpart_of(std::string_view option);

// "; did you mean 'name'?", with the names that are nearest to what was typed. Empty if none is near.
std::string suggestion_for(std::string_view typed, std::span<const std::string_view> names);

}  // namespace weft::cli
