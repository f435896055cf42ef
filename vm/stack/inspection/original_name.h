#pragma once

#include <string>

namespace weft {
struct Code;
}

namespace weft::inspection {

// The name in its description, with each word as it was before a minifier changed it, wherever its source map says.
std::string original_name_of(const Code& code);

}  // namespace weft::inspection
