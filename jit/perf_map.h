// The file in which Linux's perf finds the names of compiled code. Any thread may use it.
#pragma once

#include <cstdio>
#include <string>

#include "jit/orc/linker.h"
#include "vm/stack/fork_observer.h"

namespace weft::jit {

class PerfMap {
 public:
  void add(const LinkedCode& linked, std::string name);
  std::string error();  // Empty unless it could not be written.

 private:
  ForkSafeMutex mutex_;
  std::FILE* file_ = nullptr;  // Open until the process ends.
  std::string error_;
};

}  // namespace weft::jit
