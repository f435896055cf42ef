// The memory that all compiled code of a process lives in. It lies within a direct jump of weft's own code, wherever
// that is loaded, and is mapped twice, so that no page is ever both writable and executable. Its Linker guards it.
#pragma once

#include <map>
#include <vector>

#include "gc/base.h"

namespace weft::jit {

bool is_in_own_image(const void* address);  // If so, code in the arena can reach it directly.

class Arena final {
 public:
  static constexpr size_t kSize = size_t{128} << 20;
  static constexpr size_t kAlignment = 64;

  // weft as a library calls this when it is loaded, since the nearby addresses may all be taken by the time that code
  // gets hot.
  static void reserve_addresses();
  static void release_addresses();  // Before the arena is made.

  Arena();  // If the system refuses, the arena is simply full.
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  char* allocate(size_t size);  // The executable address, or null.
  void free(char* start, size_t size);
  char* writable(const char* address) const { return writable_ + (address - executable_); }

  // The two views are shared memory, which a child must not go on sharing with its parent.
  void before_fork();
  void after_fork(bool is_child);

 private:
  bool map_views();
  void unmap_views();

  char* executable_ = nullptr;
  char* writable_ = nullptr;
  std::map<char*, size_t> free_;
  size_t reach_ = 0;  // Nothing beyond has ever been allocated.
  std::vector<char> copy_for_child_;
};

}  // namespace weft::jit
