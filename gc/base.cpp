#include "gc/base.h"

#include <cstdio>
#include <cstdlib>

namespace weft {

void check_failed(const char* condition, const char* file, int line) {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: internal error at %s:%d: %s\n", file, line, condition);
  std::abort();
}

}  // namespace weft
