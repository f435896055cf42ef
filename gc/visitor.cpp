#include "gc/visitor.h"

#include <algorithm>
#include <cstdlib>

#include "gc/system_memory.h"

namespace weft::gc {

namespace {
constexpr size_t kFirstCapacity = 256;
constexpr ptrdiff_t kKeptCapacity = 1 << 18;
}  // namespace

CellStack::~CellStack() { std::free(begin_); }

void CellStack::grow() {
  size_t count = size();
  size_t capacity = std::max(2 * count, kFirstCapacity);
  void* grown = nullptr;
  while ((grown = std::realloc(begin_, capacity * sizeof(Cell*))) == nullptr)
    if (!spare_memory::release()) give_up_for_lack_of_memory();
  begin_ = static_cast<Cell**>(grown);
  top_ = begin_ + count;
  end_ = begin_ + capacity;
}

void CellStack::trim() {
  if (!empty() || end_ - begin_ <= kKeptCapacity) return;
  std::free(begin_);
  begin_ = top_ = end_ = nullptr;
}

}  // namespace weft::gc
