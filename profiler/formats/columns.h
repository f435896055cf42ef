// What the tables share: text in columns, which fit a terminal.
#pragma once

#include <string>
#include <string_view>

#include "profiler/output.h"

namespace weft::profiler {

size_t width_of(std::string_view text);
std::string fitted(std::string_view text,
                   size_t width);  // Keeps the end, where a path has its file and a call path its leaf.

class Page {
 public:
  explicit Page(Output& output);

  std::string shortened(const std::string& place) const;  // On a screen, it is relative to the current directory.
  void line(std::string_view text);
  // Narrows the two columns so that they fit beside other columns, whose total width is `taken`.
  void share_room(size_t taken, size_t& name_width, size_t& place_width) const;

  const size_t width;
  const bool is_file;  // Then nothing is cut or left out.

 private:
  Output& output_;
};

}  // namespace weft::profiler
