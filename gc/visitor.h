// A kind reports a cell's references to a Visitor, which only stacks them up. Each pass of the collector is then a
// plain loop over that stack, with no recursion and no indirect call for each reference.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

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

  // Pops until nothing is left, or `limit` times, and returns how often; `action` may push. Each cell waits in a short
  // queue while its memory is fetched.
  template <class Action>
  WEFT_INLINE size_t drain(Action action, size_t limit = SIZE_MAX) {
    constexpr size_t kQueueLength = 16;
    Cell* queue[kQueueLength];
    for (size_t head = 0, tail = 0;;) {
      while (tail - head < kQueueLength && !empty() && tail < limit)
        __builtin_prefetch(queue[tail++ % kQueueLength] = pop());
      if (head == tail) return head;
      action(*queue[head++ % kQueueLength]);
    }
  }

  bool empty() const { return top_ == begin_; }
  size_t size() const { return static_cast<size_t>(top_ - begin_); }
  std::span<Cell* const> cells() const { return {begin_, top_}; }
  void clear() { top_ = begin_; }
  void swap(CellStack& other);
  void trim();  // Gives up the memory of an empty stack that was once very deep.

 protected:
  void grow();

  Cell** begin_ = nullptr;
  Cell** top_ = nullptr;
  Cell** end_ = nullptr;
};

class Visitor : public CellStack {
 public:
  // May be null.
  WEFT_INLINE void pointer(Cell* cell) {
    if (cell) push(cell);
  }
  // For a cell that many refer to, such as a shape. If the visitor keeps tallies, it counts such references instead of
  // stacking each one, and the pass deals with the cell once.
  WEFT_INLINE void shared(Cell* cell) {
    if (tallies_ == nullptr) return push(cell);
    Tally& tally = (*tallies_)[reinterpret_cast<uintptr_t>(cell) * kScatter >> (64 - kTallyBits)];
    if (tally.cell != cell) [[unlikely]]
      begin_tally(tally, cell);
    tally.times++;
    tallied_++;
  }
  WEFT_INLINE void slot(const Slot& slot) {
    if (slot.holds_cell()) push(slot.cell());
  }
  WEFT_INLINE void slots(const Slot* first, size_t count) {
    if (count > static_cast<size_t>(end_ - top_)) [[unlikely]]
      return many_slots({first, count});
    push_within_room({first, count});
  }

  // If set, a very long run of slots goes here instead, for the pass to take a part at a time.
  std::vector<std::span<const Slot>>* long_runs = nullptr;

  void keep_tallies() { tallies_ = std::make_unique<std::array<Tally, 1 << kTallyBits>>(); }
  size_t reported() const { return size() + tallied_; }  // It grows with every reference, tallied or not.
  // Calls `action` with each tallied cell and how often it was reported. One cell may take several calls.
  template <class Action>
  void take_tallies(Action action) {
    if (std::exchange(tallied_, 0) == 0) return;
    for (Tally& tally : *tallies_) begin_tally(tally, nullptr);
    for (Tally tally : closed_tallies_) action(*tally.cell, tally.times);
    closed_tallies_.clear();
  }

 private:
  static constexpr int kTallyBits = 6;
  static constexpr uint64_t kScatter = 0x9e3779b97f4a7c15;

  struct Tally {
    Cell* cell;
    uint32_t times;
  };

  void begin_tally(Tally& tally, Cell* cell);
  // Which slots hold cells is hard to predict, so this has no branch on that.
  WEFT_INLINE void push_within_room(std::span<const Slot> slots) {
    Cell** top = top_;
#pragma clang loop unroll(disable) vectorize(disable)
    for (Slot slot : slots) {
      *top = slot.cell();
      top += slot.holds_cell();
    }
    top_ = top;
  }
  void many_slots(std::span<const Slot> slots);

  std::unique_ptr<std::array<Tally, 1 << kTallyBits>> tallies_;
  std::vector<Tally> closed_tallies_;
  size_t tallied_ = 0;
};

}  // namespace weft::gc
