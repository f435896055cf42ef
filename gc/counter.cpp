#include "gc/counter.h"

#include <algorithm>

namespace weft::gc {
namespace {

constexpr size_t kKeptLogCapacity = 1 << 17;

constexpr uint16_t counted_state(bool holds_cells) { return Cell::kCounted | (holds_cells ? Cell::kHoldsCells : 0); }

}  // namespace

void Counter::log_cell(Cell& cell) {
  visit(cell, held_before_);
  cell.remove_state(Cell::kCounted | Cell::kHoldsCells);
  logged_cells_.push_back({&cell, held_before_.size()});
}

void Counter::log_slots(Cell& holder, std::span<Slot> slots) {
  std::span<uint64_t> log = slot_log_of(holder);
  auto* words = reinterpret_cast<Slot*>(&holder);
  for (size_t index = slots.data() - words, end = index + slots.size(); index < end; index++) {
    if (log[index / 64] == UINT64_MAX)
      index |= 63;
    else
      log_slot(holder, words[index]);
  }
}

WEFT_INLINE void Counter::settle(Stretch stretch) {
  Slot* first = reinterpret_cast<Slot*>(stretch.holder) + stretch.number * 64;
  for (uint64_t bits = std::exchange(slot_log_of(*stretch.holder)[stretch.number], 0); bits != 0; bits &= bits - 1)
    increments_.slot(first[std::countr_zero(bits)]);
}

void Counter::settle_slots(Cell& holder) {
  for (size_t number = 0, count = slot_log_of(holder).size(); number < count; number++) settle({&holder, number});
}

void Counter::clear_slot_log(Cell& holder) { std::ranges::fill(slot_log_of(holder), 0); }

// The new cell is old from the start. It gets one count and a pending decrement, so it is freed if nothing keeps it.
void Counter::hand_over_slots(Cell& from, Cell& to) {
  settle_slots(from);
  constexpr uint16_t kInherited = Cell::kHoldsCells | Cell::kSurvivor | Cell::kTenured;
  to.state = Cell::kOld | Cell::kCounted | Cell::kHasSlotLog | (from.state & kInherited);
  from.add_state(Cell::kGaveSlots);
  clear_slot_log(to);
  allocator_.promote_early(to);
  to.count = 1;
  decrement(to);
  if (marks_promoted && to_mark == nullptr) Segment::mark(&to);
  if (to_mark != nullptr) Segment::unmark(&to);
}

void Counter::notice_death(Cell& cell, Cell::StateBit reason) {
  if (!(cell.state & (Cell::kOld | Cell::kNoticed))) noticed_young_.push(&cell);
  if (!kind_of(cell).acyclic) Segment::block_of(&cell).has_noticed = true;
  tracked_count_ += (reason & ~cell.state & Cell::kTracked) != 0;
  cell.add_state(reason);
}

void Counter::expire_roots() {
  while (!roots_.empty()) decrements_.push(roots_.pop());
}

// Most references are unchanged, and those need no counting.
WEFT_INLINE void Counter::count_changes(std::span<Cell* const> before, std::span<Cell* const> after) {
  if (before.size() == after.size()) {
    for (size_t i = 0; i < before.size(); i++) {
      if (before[i] == after[i]) continue;
      decrement(*before[i]);
      increment(*after[i]);
    }
    return;
  }
  while (!before.empty() && !after.empty() && before.front() == after.front())
    before = before.subspan(1), after = after.subspan(1);
  while (!before.empty() && !after.empty() && before.back() == after.back())
    before = before.first(before.size() - 1), after = after.first(after.size() - 1);
  for (Cell* cell : before) decrement(*cell);
  for (Cell* cell : after) increment(*cell);
}

Counter::Increments Counter::apply_increments() {
  constexpr size_t kLookAhead = 8;
  size_t logged = logged_cells_.size() + std::exchange(logged_slots_, 0);
  for (size_t i = 0, begin = 0; i < logged_cells_.size(); i++) {
    if (i + kLookAhead < logged_cells_.size()) __builtin_prefetch(logged_cells_[i + kLookAhead].cell);
    auto [cell, end] = logged_cells_[i];
    if (auto* visit_references = kind_of(*cell).visit_references) visit_references(*cell, held_now_);
    cell->state |= counted_state(!held_now_.empty());
    count_changes(held_before_.cells().subspan(begin, end - begin), held_now_.cells());
    held_now_.clear();
    begin = end;
  }
  logged_cells_.clear();
  held_before_.clear();
  for (Stretch stretch : logged_stretches_) settle(stretch);
  logged_stretches_.clear();

  Increments done = marks_promoted ? promote_reached<true>() : promote_reached<false>();
  done.logged = logged;
  return done;
}

WEFT_INLINE void Counter::promote(Cell& cell) {
  const Kind& kind = kind_of(cell);
  size_t bytes = allocator_.promote(cell);
  size_t earlier = increments_.reported();
  if (kind.visit_references != nullptr) kind.visit_references(cell, increments_);
  cell.state |= Cell::kOld | counted_state(increments_.reported() != earlier) | (kind.acyclic ? Cell::kAcyclic : 0);
  if (bytes > Heap::kMaxBytesLoggedWhole && kind.has_slot_log) [[unlikely]] {
    cell.state |= Cell::kHasSlotLog;
    clear_slot_log(cell);
  }
}

template <bool kIsInFullRun>
Counter::Increments Counter::promote_reached() {
  Increments done{};
  auto increment_one = [&](Cell& cell) {
    done.applied++;
    cell.count++;
    if (cell.state & Cell::kOld) {
      if (kIsInFullRun && to_mark != nullptr && !Segment::is_marked(&cell)) to_mark->push(&cell);
      return;
    }
    if (kIsInFullRun) Segment::mark(&cell);
    promote(cell);
  };
  while (!increments_.empty()) {
    increments_.drain(increment_one);
    increments_.take_tallies([&](Cell& cell, uint32_t times) {
      cell.count += times - 1;
      increment(cell);
    });
  }
  return done;
}

void Counter::bury_young() {
  noticed_young_.drain([&](Cell& cell) {
    if (!(cell.state & Cell::kOld)) announce_death(cell);
  });
}

void Counter::settle_tallies() {
  decrements_.take_tallies([&](Cell& cell, uint32_t times) { decrement(cell, times); });
}

void Counter::apply_decrements(size_t limit) {
  auto decrement_one = [&](Cell& cell) {
    if (--cell.count == 0) {
      visit(cell, decrements_);
      free(cell);
    } else if (!(cell.state & (Cell::kAcyclic | Cell::kTenured))) {
      add_candidate(cell);
    }
  };
  do {
    limit -= decrements_.drain(decrement_one, limit);
    settle_tallies();
  } while (limit != 0 && !decrements_.empty());
}

void Counter::announce_death(Cell& cell) {
  uint16_t reasons = cell.state;
  cell.state &= ~Cell::kNoticed;
  if (reasons & Cell::kWeakHolder) weak_holders.erase(&cell);
  if (reasons & Cell::kObserved) heap_.host().cell_died(cell);
  if (!(reasons & Cell::kTracked)) return;
  tracked_count_--;
  Cell header = cell;  // A destructor may leave anything in it.
  kind_of(cell).destroy(heap_, cell);
  cell = header;
}

void Counter::destroy_all() {
  bury_young();
  arena_.for_each_old_cell([&](Cell& cell) { free(cell); });
  for (CellStack* stack : std::initializer_list<CellStack*>{&roots_, &increments_, &decrements_, &held_before_})
    stack->clear();
  logged_cells_.clear();
  logged_stretches_.clear();
}

void Counter::trim() {
  for (CellStack* stack : std::initializer_list<CellStack*>{&increments_, &decrements_, &held_before_, &noticed_young_})
    stack->trim();
  if (logged_cells_.capacity() > kKeptLogCapacity) logged_cells_.shrink_to_fit();
  if (logged_stretches_.capacity() > kKeptLogCapacity) logged_stretches_.shrink_to_fit();
}

}  // namespace weft::gc
