// Source files as people save them, and their text as messages quote it. All languages share these.
#pragma once

#include <string>
#include <string_view>

namespace weft {

bool has_extension(std::string_view path, std::string_view extension);  // In any case. `extension` is in lower case.
std::string_view without_byte_order_mark(std::string_view text);
// Why a file that begins with this text cannot be read as UTF-8; empty if it can.
std::string_view encoding_complaint(std::string_view text);

// Counting from 1, and without its end. Empty if there is no such line.
std::string_view indented_line_of_text(std::string_view text, int line);
std::string_view line_of_text(std::string_view text, int line);  // Without its indentation too.
// Safe for a terminal, and cut short if it is long: a tab is a space, and other control characters are escaped.
std::string printable(std::string_view text);

}  // namespace weft
