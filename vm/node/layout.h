// Where the lines break in an inspected object.
#pragma once

#include <string>
#include <vector>

namespace weft::js::node {

struct Listing {
  std::string opening, closing;
  std::vector<std::string> entries;
  size_t element_count = 0;  // This many leading entries may be set in columns.
  size_t line_width = 0;
  bool aligns_right = false;
  bool may_be_one_line = true;
  bool is_packed = false;  // Entries start beside the opening, and the closing follows the last.
  size_t max_columns = 12;
  std::string summary;  // Goes before the opening, or in a packed listing after it.
};

size_t display_width(std::string_view text);                          // Colour codes take no width.
std::string indent_lines(std::string_view text, size_t indentation);  // All but the first.
std::string lay_out(Listing listing, size_t indentation);

}  // namespace weft::js::node
