#include "gc/counter.h"

namespace weft::gc {

namespace {
constexpr size_t kKeptLogCapacity = 1 << 18;
}

void Counter::log_cell(Cell& cell) {
  cell.state &= ~Cell::kPointersCounted;
  logged_cells_.push(&cell);
  decrements_.set_mode(Visitor::Slots::Skip);
  visit(cell, decrements_);
  decrements_.set_mode(Visitor::Slots::Report);
}

void Counter::notice_death(Cell& cell, Cell::StateBit reason) {
  if (!(cell.state & (Cell::kOld | Cell::kTracked | Cell::kObserved))) noticed_young_.push(&cell);
  tracked_count_ += (reason & ~cell.state & Cell::kTracked) != 0;
  cell.state |= reason;
}

void Counter::expire_roots() {
  while (!roots_.empty()) decrements_.push(roots_.pop());
}

size_t Counter::apply_increments() {
  increments_.set_mode(Visitor::Slots::Skip);
  while (!logged_cells_.empty()) {
    Cell& cell = *logged_cells_.pop();
    cell.state |= Cell::kPointersCounted;
    visit(cell, increments_);
  }
  increments_.set_mode(Visitor::Slots::ReportAndCount);
  for (Slot* slot : logged_slots_) increments_.slots(slot, 1);
  logged_slots_.clear();
  return promote_reached();
}

size_t Counter::promote_reached() {
  size_t applied = 0;
  increments_.drain([&](Cell& cell) {
    applied++;
    cell.count++;
    if (cell.state & Cell::kOld) return;
    cell.state |= Cell::kOld | Cell::kPointersCounted | (kind_of(cell).acyclic ? Cell::kAcyclic : 0);
    allocator_.promote(cell);
    visit(cell, increments_);
  });
  return applied;
}

void Counter::bury_young() {
  while (!noticed_young_.empty()) {
    Cell& cell = *noticed_young_.pop();
    if (!(cell.state & Cell::kOld)) announce_death(cell);
  }
}

WEFT_INLINE void Counter::add_candidate(Cell& cell) {
  CellBits& bits = Segment::bits_of(&cell);
  if (bits.candidate & CellBits::bit(&cell)) return;
  bits.candidate |= CellBits::bit(&cell);
  Segment::block_of(&cell).has_candidates = true;
  candidate_count_++;
}

void Counter::apply_decrements(size_t limit) {
  auto decrement = [&](Cell& cell) {
    if (--cell.count == 0) {
      visit(cell, decrements_);
      free(cell);
    } else if (!(cell.state & (Cell::kAcyclic | Cell::kTenured))) {
      add_candidate(cell);
    }
  };
  decrements_.drain(decrement, limit);
}

void Counter::announce_death(Cell& cell) {
  if (cell.state & Cell::kObserved) heap_.host().cell_died(cell);
  if (!(cell.state & Cell::kTracked)) return;
  tracked_count_--;
  kind_of(cell).destroy(heap_, cell);
}

void Counter::destroy_all() {
  bury_young();
  arena_.for_each_old_cell([&](Cell& cell) { free(cell); });
  roots_.clear();
  decrements_.clear();
  logged_cells_.clear();
  logged_slots_.clear();
}

void Counter::trim() {
  increments_.trim();
  decrements_.trim();
  logged_cells_.trim();
  noticed_young_.trim();
  if (logged_slots_.capacity() > kKeptLogCapacity) logged_slots_.shrink_to_fit();
}

}  // namespace weft::gc
