// Reference counting, deferred to the end of an epoch. During the epoch the barrier logs what a cell held before its
// first change. At the end, the targets that the cell has gained are incremented, and those that it has lost are
// decremented. A young cell's first increment promotes it: it becomes old, and its own references are counted in turn.
// A root is counted for one epoch.
//
// A small cell is logged whole. A large one ends in a bitmap with a bit for each of its words, and has its slots logged
// one by one, so that a store into a huge array costs no more than any other.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>
#include <utility>
#include <vector>

#include "gc/allocator.h"
#include "gc/visitor.h"

namespace weft::gc {

class Counter {
 public:
  static constexpr size_t kKindLimit = 64;

  Counter(Heap& heap, Arena& arena, Allocator& allocator) : heap_(heap), arena_(arena), allocator_(allocator) {
    increments_.keep_tallies();
    decrements_.keep_tallies();
  }

  const Kind& kind_of(const Cell& cell) const { return kinds[cell.kind]; }
  // For an old cell.
  WEFT_INLINE void visit(Cell& cell, Visitor& visitor) const {
    if (!cell.is_known_empty()) kind_of(cell).visit_references(cell, visitor);
  }

  void log_cell(Cell& cell);
  WEFT_INLINE void log_slot(Cell& holder, Slot& slot) {
    auto index = static_cast<size_t>(&slot - reinterpret_cast<Slot*>(&holder));
    uint64_t& bits = slot_log_of(holder)[index / 64];
    uint64_t bit = uint64_t{1} << (index % 64);
    if (bits & bit) return;
    if (bits == 0) logged_stretches_.push_back({&holder, index / 64});
    bits |= bit;
    holder.add_state(Cell::kHoldsCells);
    logged_slots_++;
    if (slot.holds_cell()) decrements_.push(slot.cell());
  }
  void unlog_slot(Cell& holder, Slot& slot) {
    auto index = static_cast<size_t>(&slot - reinterpret_cast<Slot*>(&holder));
    uint64_t& bits = slot_log_of(holder)[index / 64];
    bits &= ~(uint64_t{1} << (index % 64));
    // A queue empties slot after slot, which must not make the log grow.
    if (bits == 0 && !logged_stretches_.empty() && logged_stretches_.back() == Stretch{&holder, index / 64})
      logged_stretches_.pop_back();
  }
  void log_slots(Cell& holder, std::span<Slot> slots);
  void settle_slots(Cell& holder);  // Counts now what its logged slots hold, which empties its bitmap.
  void clear_slot_log(Cell& holder);
  void hand_over_slots(Cell& from, Cell& to);
  size_t logged_cell_count() const { return logged_cells_.size(); }
  bool has_log() const { return !logged_cells_.empty() || !logged_stretches_.empty(); }

  void notice_death(Cell& cell, Cell::StateBit reason);

  // The steps of an epoch, in order.
  void expire_roots();
  void add_root(Cell& cell) {
    roots_.push(&cell);
    increment(cell);
  }
  void increment(Cell& cell) { increments_.push(&cell); }
  struct Increments {
    size_t applied;
    size_t logged;  // Cells and slots.
  };
  Increments apply_increments();
  void bury_young();
  void decrement(Cell& cell) { decrements_.push(&cell); }
  void apply_decrements(size_t limit = SIZE_MAX);  // What is left waits for the next epoch.
  void swap_decrements(CellStack& other) { decrements_.swap(other); }
  // Applies `times` decrements: all but one directly, and the last through `pending`, since it may free the cell.
  static void fold_decrements(Cell& cell, uint32_t times, CellStack& pending) {
    cell.count -= times - 1;
    pending.push(&cell);
  }
  void decrement(Cell& cell, uint32_t times) { fold_decrements(cell, times, decrements_); }
  void settle_tallies();  // Moves tallied decrements into `pending_decrements`. Call it after `release`.
  void trim();

  // Decrements what a dead cell holds. The cell itself is freed once the dead cells that hold it are released too.
  void release(Cell& dead) { release(dead, decrements_); }
  WEFT_INLINE void release(Cell& dead, Visitor& decrements) const {
    visit(dead, decrements);
    dead.state = (dead.state & ~Cell::kHoldsCells) | Cell::kTenured | Cell::kReleased;
  }
  void announce_death(Cell& cell);
  // Frees the cell alone: the caller must see to decrementing what it holds.
  WEFT_INLINE void free(Cell& cell) {
    if (cell.state & Cell::kNoticed) announce_death(cell);
    free_unnoticed(cell);
  }
  WEFT_INLINE void free_unnoticed(Cell& cell) {
    CellBits& bits = Segment::bits_of(&cell);
    candidate_count_ -= (bits.candidate & CellBits::bit(&cell)) != 0;
    bits.candidate &= ~CellBits::bit(&cell);
    allocator_.free(cell);
  }
  void destroy_all();

  // Makes the cell a root of this epoch without an increment, by using a count that it already has.
  void adopt_root(Cell& cell) { roots_.push(&cell); }
  std::span<Cell* const> roots() const { return roots_.cells(); }
  std::span<Cell* const> pending_decrements() const { return decrements_.cells(); }
  size_t size_of(const Cell& cell) const { return Segment::block_of(&cell).cell_bytes; }

  // Candidates are cells whose count has fallen, but not to zero: every dead cycle is reached from one,
  // unless it is tenured.
  size_t candidate_count() const { return candidate_count_; }
  WEFT_INLINE void add_candidate(Cell& cell) {
    CellBits& bits = Segment::bits_of(&cell);
    if (bits.candidate & CellBits::bit(&cell)) return;
    bits.candidate |= CellBits::bit(&cell);
    Segment::block_of(&cell).has_candidates = true;
    candidate_count_++;
  }
  // Takes whole blocks of them until it has `limit`. The rest stay candidates.
  template <class Action>
  void take_candidates(size_t limit, Action action) {
    size_t left = candidate_count_ - std::min(candidate_count_, limit);
    auto take = [&](CellBits& bits) {
      candidate_count_ -= std::popcount(bits.candidate);
      return std::exchange(bits.candidate, 0);
    };
    arena_.for_each_block([&](Block& block) {
      if (candidate_count_ > left && std::exchange(block.has_candidates, false))
        Arena::for_each_cell(block, take, action);
    });
  }
  void forget_candidates() {
    take_candidates(SIZE_MAX, [](Cell&) {});
  }

  size_t tracked_count() const { return tracked_count_; }

  std::array<Kind, kKindLimit> kinds{};
  std::unordered_set<Cell*> weak_holders;

  // While a full run is under way, a cell is marked as it is promoted. Until the marking ends, an old cell that gains a
  // reference is also pushed on `to_mark`. Otherwise the marking would miss a cell whose only reference moved into a
  // cell that was already marked.
  bool marks_promoted = false;
  CellStack* to_mark = nullptr;

 private:
  struct LoggedCell {
    Cell* cell;
    size_t end;  // Where this cell's earlier references end in `held_before_`.
  };
  // The 64 words of a large cell that one word of its bitmap stands for.
  struct Stretch {
    bool operator==(const Stretch&) const = default;

    Cell* holder;
    size_t number;
  };

  std::span<uint64_t> slot_log_of(Cell& holder) const {
    size_t bytes = size_of(holder), words = Heap::slot_log_words(bytes);
    return {reinterpret_cast<uint64_t*>(&holder) + bytes / sizeof(uint64_t) - words, words};
  }
  void settle(Stretch stretch);
  void count_changes(std::span<Cell* const> before, std::span<Cell* const> after);
  void promote(Cell& cell);
  template <bool kIsInFullRun>
  Increments promote_reached();

  Heap& heap_;
  Arena& arena_;
  Allocator& allocator_;

  Visitor increments_, decrements_;
  Visitor held_before_, held_now_;
  CellStack roots_;
  CellStack noticed_young_;
  std::vector<LoggedCell> logged_cells_;
  std::vector<Stretch> logged_stretches_;
  size_t logged_slots_ = 0;
  size_t candidate_count_ = 0;
  size_t tracked_count_ = 0;
};

}  // namespace weft::gc
