// Writes the executable. It appears whole, or not at all.
#pragma once

#include <string>

#include "cli/bundle/archive.h"
#include "cli/bundle/layout.h"

namespace weft::cli::bundle {

bool is_same_file(const std::string& one, const std::string& other);
bool is_bundle(const std::string& path);

// Gives the complaint, if there is one.
std::string write_bundle(const std::string& output, const Start& start, const Layout& layout);

}  // namespace weft::cli::bundle
