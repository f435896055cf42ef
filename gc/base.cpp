#include "gc/base.h"

#include <cstdio>
#include <cstdlib>

namespace weft {

void check_failed(const char* condition, const char* file, int line) {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: internal error at %s:%d: %s\n", file, line, condition);
  std::abort();
}

void exit_for_lack_of_memory() {
  std::fflush(nullptr);
  std::fputs("weft: not enough memory\n", stderr);
  std::_Exit(1);
}

}  // namespace weft
