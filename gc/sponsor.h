// Someone outside who must agree to the size of a heap, such as a host's allocator with a quota.
#pragma once

#include <cstddef>

namespace weft::gc {

class Sponsor {
 public:
  // Asks for about this many bytes in all, replacing any earlier request. Returns how many are granted, which is fewer
  // only if the sponsor has no more.
  virtual size_t cover(size_t bytes) = 0;

 protected:
  ~Sponsor() = default;
};

}  // namespace weft::gc
