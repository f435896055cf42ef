// Tells a cell with weak references which of them are to go.
#pragma once

#include "gc/segment.h"

namespace weft::gc {

class Heap;

class Verdict {
 public:
  // A full run goes by its marks. Between full runs, a cell is dead if the weak reference is its only one.
  enum class Evidence : uint8_t { Marks, Counts };

  Verdict(Heap& heap, Evidence evidence) : heap(heap), evidence_(evidence) {}

  bool is_live(const Cell& target) const {
    return evidence_ == Evidence::Marks ? Segment::is_marked(&target) : target.count > 1;
  }

  Heap& heap;
  size_t examined = 0;  // `clear_weak` adds the entries that it looked at, so that the heap knows the cost.

 private:
  Evidence evidence_;
};

}  // namespace weft::gc
