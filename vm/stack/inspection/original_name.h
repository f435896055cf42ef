#pragma once

#include <string>

namespace weft {
struct Code;
}

namespace weft::inspection {

// The function's name as it was before a minifier changed it. Words that the source map does not name are kept.
std::string original_name_of(const Code& code);

}  // namespace weft::inspection
