// What a C module needs of the machine that it runs on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::cli::bundle {

// The shared libraries that this one links, apart from the C library's own. None if the bytes are no shared library.
std::vector<std::string> libraries_needed_by(std::string_view bytes);

}  // namespace weft::cli::bundle
