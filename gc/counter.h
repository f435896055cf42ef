// Reference counting, deferred to the end of an epoch. Between epochs the barriers note what a slot or a cell held
// before its first change. Then what it holds now is incremented, which promotes the young cells that it reaches, and
// what it held before is decremented. A root is counted for one epoch.
#pragma once

#include <utility>
#include <vector>

#include "gc/allocator.h"

namespace weft::gc {

class Counter {
 public:
  static constexpr size_t kKindLimit = 64;

  Counter(Heap& heap, Arena& arena, Allocator& allocator) : heap_(heap), arena_(arena), allocator_(allocator) {}

  const Kind& kind_of(const Cell& cell) const { return kinds[cell.kind]; }
  WEFT_INLINE void visit(Cell& cell, Visitor& visitor) const {
    if (auto* visit_references = kind_of(cell).visit_references) visit_references(cell, visitor);
  }

  WEFT_INLINE void log_slot(Slot& slot) {
    slot.counted = false;
    if (slot.holds_cell()) decrements_.push(slot.cell());
    logged_slots_.push_back(&slot);
  }
  void log_cell(Cell& cell);
  void notice_death(Cell& cell, Cell::StateBit reason);

  // The steps of an epoch, in order.
  void expire_roots();
  void add_root(Cell& cell) {
    roots_.push(&cell);
    increment(cell);
  }
  void increment(Cell& cell) { increments_.push(&cell); }
  size_t apply_increments();  // Returns how many.
  void bury_young();
  void decrement(Cell& cell) { decrements_.push(&cell); }
  void apply_decrements(size_t limit = SIZE_MAX);  // What is left waits for the next epoch.
  void trim();

  // The caller answers for the references that the cell holds.
  WEFT_INLINE void free(Cell& cell) {
    if (cell.state & (Cell::kTracked | Cell::kObserved)) announce_death(cell);
    CellBits& bits = Segment::bits_of(&cell);
    if (bits.candidate & CellBits::bit(&cell)) {
      bits.candidate &= ~CellBits::bit(&cell);
      candidate_count_--;
    }
    allocator_.free(cell);
  }
  void destroy_all();

  // A count that the cell already has becomes that of a root of this epoch.
  void adopt_root(Cell& cell) { roots_.push(&cell); }
  std::span<Cell* const> roots() const { return roots_.cells(); }
  std::span<Cell* const> pending_decrements() const { return decrements_.cells(); }
  size_t size_of(const Cell& cell) const { return Segment::block_of(&cell).cell_bytes; }

  // Candidates are cells whose count has fallen, but not to zero: every dead cycle is reached from one,
  // unless it is tenured.
  size_t candidate_count() const { return candidate_count_; }
  template <class Action>
  void take_candidates(Action action) {
    arena_.for_each_block([&](Block& block) {
      if (!std::exchange(block.has_candidates, false)) return;
      Arena::for_each_cell(block, [](CellBits& bits) { return std::exchange(bits.candidate, 0); }, action);
    });
    candidate_count_ = 0;
  }

  size_t tracked_count() const { return tracked_count_; }

  std::array<Kind, kKindLimit> kinds{};

 private:
  void add_candidate(Cell& cell);
  size_t promote_reached();
  void announce_death(Cell& cell);

  Heap& heap_;
  Arena& arena_;
  Allocator& allocator_;
  Visitor increments_{Visitor::Slots::ReportAndCount};
  Visitor decrements_;
  CellStack roots_;
  CellStack logged_cells_;
  CellStack noticed_young_;
  std::vector<Slot*> logged_slots_;
  size_t candidate_count_ = 0;
  size_t tracked_count_ = 0;
};

}  // namespace weft::gc
