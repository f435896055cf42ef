#include "gc/tracer.h"

namespace weft::gc {

Tracer::Yield Tracer::collect(Finalization& finalization) {
  mark_from(counter_.roots());
  clear(kWeakValues);
  auto due = finalization.queue_if([&](Cell& cell) { return !is_live(cell); });
  is_reviving_ = true;
  mark_from(due);
  clear(due.empty() ? kWeakKeys : Weakness(kWeakKeys | kWeakValues));
  yield_.was_needed = !due.empty() || !counter_.pending_decrements().empty();

  // Clearing went through the barriers.
  counter_.apply_increments();
  counter_.apply_decrements();
  yield_.freed = sweep();
  counter_.apply_decrements();
  counter_.take_candidates([](Cell&) {});
  return yield_;
}

void Tracer::reach_if_live(Cell& key, Cell& value) {
  if (is_live(key))
    reach(&value);
  else
    undecided_.push_back({&key, &value});
}

// Most keys turn out to be live by the time the stack is empty. Only the others are indexed, each once, so a chain of
// ephemerons takes linear time.
void Tracer::mark_from(std::span<Cell* const> cells) {
  for (Cell* cell : cells) reach(cell);
  drain();
  while (!undecided_.empty()) {
    auto [key, value] = undecided_.back();
    undecided_.pop_back();
    if (is_live(*key)) {
      reach(value);
      drain();
    } else {
      key->state |= Cell::kAwaited;
      values_by_awaited_key_.emplace(key, value);
    }
  }
}

void Tracer::drain() {
  edges_.drain([&](Cell& cell) {
    if (is_live(cell)) return;
    mark(cell);
    yield_.marked++;
    if (is_reviving_) [[unlikely]]
      yield_.revived_bytes += counter_.size_of(cell);
    else if (!(cell.state & Cell::kTenured))
      cell.note_survival();
    if (cell.state & Cell::kAwaited) [[unlikely]]
      wake_ephemerons(cell);
    auto* trace_weakly = counter_.kind_of(cell).trace_weakly;
    if (Weakness weakness = trace_weakly ? trace_weakly(cell, *this) : kStrong)
      weak_cells_.push_back({&cell, weakness});
    else
      counter_.visit(cell, edges_);
  });
}

void Tracer::wake_ephemerons(Cell& key) {
  key.state &= ~Cell::kAwaited;
  auto [first, last] = values_by_awaited_key_.equal_range(&key);
  for (; first != last; ++first) reach(first->second);
}

void Tracer::clear(Weakness which) {
  for (auto [cell, weakness] : weak_cells_)
    if (weakness & which) counter_.kind_of(*cell).clear_weak(*cell, *this, Weakness(weakness & which));
}

// Every dead cell is visited before any is destroyed, since a visit may read what another cell owns.
size_t Tracer::sweep() {
  arena_.for_each_block([&](Block& block) {
    auto dead = [](CellBits& bits) { return bits.old & ~bits.marked; };
    Arena::for_each_cell(block, dead, [&](Cell& cell) {
      counter_.visit(cell, edges_);
      while (!edges_.empty())
        if (Cell& target = *edges_.pop(); is_live(target)) counter_.decrement(target);
    });
  });
  size_t freed = 0;
  arena_.for_each_block([&](Block& block) {
    auto dead_and_unmark = [](CellBits& bits) { return bits.old & ~std::exchange(bits.marked, 0); };
    Arena::for_each_cell(block, dead_and_unmark, [&](Cell& cell) {
      counter_.free(cell);
      freed++;
    });
  });
  return freed;
}

}  // namespace weft::gc
