// --stats.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "vm/stack/statistics.h"

namespace weft::embed {

class StatisticsReport final {
 public:
  // With an empty path, it is a table on standard error. Gives an error's text, or nothing.
  std::string open(std::string_view path);

  // These give an error's text too.
  std::string write(std::vector<Statistic> statistics);
  std::string write_json(const std::string& text);  // If there is a file.

 private:
  std::FILE* json_file_ = nullptr;
};

}  // namespace weft::embed
