#include "gc/base.h"

#include <cstdio>
#include <cstdlib>

namespace weft {

void check_failed(const char* condition, const char* file, int line) {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: internal error at %s:%d: %s\n", file, line, condition);
  std::abort();
}

void give_up_for_lack_of_memory() {
  if (on_hopeless_lack_of_memory != nullptr) on_hopeless_lack_of_memory();
  std::fputs("weft: not enough memory\n", stderr);
  std::abort();
}

}  // namespace weft
