// A kind reports a cell's references to a Visitor, which only stacks them up. Each pass of the collector is then a
// plain loop over that stack, with no recursion and no indirect call for each reference.
#pragma once

#include <span>

#include "gc/cell.h"

namespace weft::gc {

class CellStack {
 public:
  CellStack() = default;
  CellStack(const CellStack&) = delete;
  CellStack& operator=(const CellStack&) = delete;
  ~CellStack();

  WEFT_INLINE void push(Cell* cell) {
    if (top_ == end_) [[unlikely]]
      grow();
    *top_++ = cell;
  }
  WEFT_INLINE Cell* pop() { return *--top_; }

  // Pops until nothing is left, or `limit` times; `action` may push. Each cell waits in a short queue while its memory
  // is fetched.
  template <class Action>
  WEFT_INLINE void drain(Action action, size_t limit = SIZE_MAX) {
    constexpr size_t kQueueLength = 16;
    Cell* queue[kQueueLength];
    for (size_t head = 0, tail = 0;;) {
      while (tail - head < kQueueLength && !empty() && tail < limit)
        __builtin_prefetch(queue[tail++ % kQueueLength] = pop());
      if (head == tail) return;
      action(*queue[head++ % kQueueLength]);
    }
  }

  bool empty() const { return top_ == begin_; }
  size_t size() const { return static_cast<size_t>(top_ - begin_); }
  std::span<Cell* const> cells() const { return {begin_, top_}; }
  void clear() { top_ = begin_; }
  void trim();  // Gives up the memory of an empty stack that was once very deep.

 private:
  void grow();

  Cell** begin_ = nullptr;
  Cell** top_ = nullptr;
  Cell** end_ = nullptr;
};

class Visitor : public CellStack {
 public:
  enum class Slots : uint8_t { Report, ReportAndCount, Skip };

  explicit Visitor(Slots mode = Slots::Report) : mode_(mode) {}

  // May be null.
  WEFT_INLINE void pointer(Cell* cell) {
    if (cell) push(cell);
  }
  WEFT_INLINE void slots(Slot* first, size_t count) {
    if (mode_ == Slots::Skip) return;
    bool counts = mode_ == Slots::ReportAndCount;
    for (Slot& slot : std::span(first, count)) {
      if (counts) slot.counted = true;
      if (slot.holds_cell()) push(slot.cell());
    }
  }

  void set_mode(Slots mode) { mode_ = mode; }

 private:
  Slots mode_;
};

}  // namespace weft::gc
