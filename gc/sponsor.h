// Someone outside who must agree to the size of a heap, such as a host's allocator with a quota.
#pragma once

#include <cstddef>

namespace weft::gc {

class Sponsor {
 public:
  // Sets about this much aside in all, in place of what it had. Gives how much that is: less only if it has no more.
  virtual size_t cover(size_t bytes) = 0;

 protected:
  ~Sponsor() = default;
};

}  // namespace weft::gc
