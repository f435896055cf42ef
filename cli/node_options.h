// The options of Node's that tools pass to their children, on the command line or in NODE_OPTIONS.
#pragma once

#include "cli/command_line.h"

namespace weft::cli {

// False if the word at `index` is no such option. If the next word is the option's value, `index` is advanced to it.
bool apply_node_option(CommandLine& line, size_t& index);
void apply_node_environment(CommandLine& line);  // Reads the files of --env-file, and then NODE_OPTIONS.
std::vector<std::string_view> node_option_names();
std::string read_worker_options(const std::vector<std::string>& words, js::node::HostOptions& options);

}  // namespace weft::cli
