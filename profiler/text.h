// Users' names and strings, made safe for files and terminals.
#pragma once

#include <string>
#include <string_view>

namespace weft::profiler {

// One line of valid UTF-8, cut to about `limit` bytes. Control characters become spaces, and bad bytes U+FFFD.
std::string printable(std::string_view text, size_t limit = 300);
// Of printable text. It is safe inside a script element too.
std::string json_string(std::string_view text);

}  // namespace weft::profiler
