// --stats.
#pragma once

#include <cstdio>

#include "vm/lua/library.h"

namespace weft::cli {

class StatisticsReport final : public lua::ExitObserver {
 public:
  // Without a file, it is a table on standard error.
  explicit StatisticsReport(std::FILE* json_file) : json_file_(json_file) {}

  void before_exit(Thread& thread) override;

 private:
  std::FILE* json_file_;
};

}  // namespace weft::cli
