// The patterns of --bundle-include.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::cli::bundle {

struct Matches {
  std::vector<std::string> paths;  // Absolute, and in order. They may lead through links.
  std::string error;               // For a folder that cannot be listed.
};

// `*`, `?` and `[...]` are as in the shell, and `**` is any depth of folders. None matches a dot that begins a name. A
// folder whose name is spelled out stands for all that is in it.
Matches expand_glob(std::string_view pattern);

}  // namespace weft::cli::bundle
