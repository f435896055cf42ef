// The memory that compiled code lives in. It lies within a 32-bit jump of the executable, and is mapped twice, so that
// no page is ever both writable and executable.
#pragma once

#include <map>

#include "gc/base.h"
#include "jit/orc/fork_observer.h"

namespace weft::jit {

class Arena final : ForkObserver {
 public:
  static constexpr size_t kSize = size_t{128} << 20;
  static constexpr size_t kAlignment = 64;

  // If the system refuses, the arena is simply full. perf names code only in anonymous memory, but valgrind cannot map
  // that twice.
  explicit Arena(bool is_anonymous);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  char* allocate(size_t size);  // The executable address, or null.
  void free(char* start, size_t size);
  char* writable(const char* address) const { return writable_ + (address - executable_); }

 private:
  void before_fork() override;
  void after_fork(bool is_child) override;

  char* executable_ = nullptr;
  char* writable_ = nullptr;
  std::map<char*, size_t> free_;
  size_t reach_ = 0;  // Nothing beyond has ever been allocated.
  int copy_for_child_ = -1;
};

}  // namespace weft::jit
