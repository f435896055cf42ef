// --stats.
#pragma once

#include <cstdio>

#include "vm/stack/thread.h"

namespace weft::cli {

class StatisticsReport final {
 public:
  // Without a file, it is a table on standard error.
  explicit StatisticsReport(std::FILE* json_file) : json_file_(json_file) {}

  void write(Thread& thread);

 private:
  std::FILE* json_file_;
};

}  // namespace weft::cli
