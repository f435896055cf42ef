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
  size_t capacity = std::max<size_t>(2 * (end_ - begin_), kFirstCapacity);
  void* grown = nullptr;
  while ((grown = std::realloc(begin_, capacity * sizeof(Cell*))) == nullptr)
    if (!spare_memory::release()) give_up_for_lack_of_memory();
  begin_ = static_cast<Cell**>(grown);
  top_ = begin_ + count;
  end_ = begin_ + capacity;
}

void CellStack::swap(CellStack& other) {
  std::swap(begin_, other.begin_);
  std::swap(top_, other.top_);
  std::swap(end_, other.end_);
}

void Visitor::begin_tally(Tally& tally, Cell* cell) {
  if (tally.cell != nullptr) closed_tallies_.push_back(tally);
  tally = {cell, 0};
}

void Visitor::many_slots(std::span<const Slot> slots) {
  constexpr size_t kStep = 128, kLongRun = 4096;
  if (long_runs != nullptr && slots.size() >= kLongRun) return long_runs->push_back(slots);
  while (!slots.empty()) {
    size_t count = std::min(slots.size(), kStep);
    if (count > static_cast<size_t>(end_ - top_)) grow();
    push_within_room(slots.first(count));
    slots = slots.subspan(count);
  }
}

void CellStack::trim() {
  if (!empty() || end_ - begin_ <= kKeptCapacity) return;
  std::free(begin_);
  begin_ = top_ = end_ = nullptr;
}

}  // namespace weft::gc
