#pragma once

#include <vector>

#include "gc/heap.h"

namespace weft {

// Turns a report of roots into a list, for a cell that has its references counted from a copy.
class ReferenceLister final : public gc::RootVisitor {
 public:
  explicit ReferenceLister(std::vector<gc::Cell*>& list) : list_(list) { list.clear(); }
  void root(gc::Cell* cell) override {
    if (cell != nullptr) list_.push_back(cell);
  }
  // Only a running thread has C++ frames to scan, since nothing yields across those.
  void conservative(const void*, const void*) override { WEFT_CHECK(false); }

 private:
  std::vector<gc::Cell*>& list_;
};

}  // namespace weft
