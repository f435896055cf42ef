#include "gc/tracer.h"

#include <algorithm>

#include "gc/verdict.h"

namespace weft::gc {
namespace {

// Each attempt looks at every weak container anew, so the last one has no budget.
constexpr int kMaxAttemptsToEnd = 4;

bool lies_within(std::span<const Slot> slots, const Cell& cell, size_t bytes) {
  size_t offset = reinterpret_cast<uintptr_t>(slots.data()) - reinterpret_cast<uintptr_t>(&cell);
  return offset < bytes && offset + slots.size_bytes() <= bytes;
}

}  // namespace

Tracer::Tracer(Heap& heap, Arena& arena, Allocator& allocator, Counter& counter)
    : heap(heap), allocator_(allocator), counter_(counter) {
  arena.clear_marks();
  counter.forget_candidates();
  counter.marks_promoted = true;
  counter.to_mark = &waiting_;
  edges_.long_runs = &long_runs_;
  for (Cell* root : counter.roots()) reach(root);
}

Tracer::~Tracer() { counter_.to_mark = nullptr; }

bool Tracer::mark(size_t& budget) {
  if (drain(budget) && drain_waiting(budget)) {
    size_t endless = SIZE_MAX;
    size_t& last_budget = ++attempts_to_end_ < kMaxAttemptsToEnd ? budget : endless;
    retrace_weak_cells();
    if (drain(last_budget) && settle_ephemerons(last_budget)) return true;
  }
  pause();
  return false;
}

Tracer::Yield Tracer::conclude(Finalization& finalization) {
  auto mark_storage = [&] {
    for (Cell* storage : std::exchange(unvisited_, {})) {
      Segment::mark(storage);
      yield_.weak_bytes += counter_.size_of(*storage);
    }
  };
  mark_storage();
  clear(kWeakValues);
  auto due = finalization.queue_if([](Cell& cell) { return !Segment::is_marked(&cell); });
  is_reviving_ = true;
  for (Cell* cell : due) reach(cell);
  size_t endless = SIZE_MAX;
  drain(endless);
  settle_ephemerons(endless);
  mark_storage();
  clear(due.empty() ? kWeakKeys : Weakness(kWeakKeys | kWeakValues));
  for (auto [key, value] : values_by_awaited_key_) key->state &= ~Cell::kAwaited;

  // Clearing went through the barrier.
  yield_.was_needed = !due.empty() || counter_.has_log();
  counter_.to_mark = nullptr;
  counter_.apply_increments();
  return yield_;
}

// The cell may have been freed and another put in its place. Marking that other cell does no harm.
bool Tracer::is_still_there(Cell* cell) const { return allocator_.is_old_cell(cell); }

WEFT_INLINE void Tracer::trace(Cell& cell) {
  if (cell.is_known_empty()) return;
  const Kind& kind = counter_.kind_of(cell);
  if (Weakness weakness = kind.trace_weakly ? kind.trace_weakly(cell, *this) : kStrong)
    weak_cells_.push_back({&cell, weakness});
  else
    kind.visit_references(cell, edges_);
  if (!long_runs_.empty()) [[unlikely]]
    keep_long_runs(cell);
}

void Tracer::keep_long_runs(Cell& holder) {
  for (std::span<const Slot> slots : std::exchange(long_runs_, {})) {
    if (lies_within(slots, holder, counter_.size_of(holder)))
      remainders_.push_back({&holder, slots});
    else
      for (const Slot& slot : slots) edges_.slot(slot);
  }
}

// Scans some more slots of a large cell, and returns the cost. If the program has run meanwhile, another cell may lie
// there now, so each word is checked.
size_t Tracer::take_from_remainder() {
  constexpr size_t kStep = 1024, kSlotsPerReference = 16;
  auto& [holder, slots] = remainders_.back();
  bool is_earlier = remainders_.size() <= earlier_remainders_;
  if (is_earlier && !(is_still_there(holder) && lies_within(slots, *holder, counter_.size_of(*holder)))) slots = {};
  size_t count = std::min(slots.size(), kStep);
  for (const Slot& slot : slots.first(count))
    if (slot.holds_cell() && (!is_earlier || is_still_there(slot.cell()))) edges_.push(slot.cell());
  slots = slots.subspan(count);
  if (slots.empty()) remainders_.pop_back();
  earlier_remainders_ = std::min(earlier_remainders_, remainders_.size());
  return count / kSlotsPerReference;
}

bool Tracer::drain(size_t& budget) {
  auto mark_one = [&](Cell& cell) {
    if (!Segment::mark(&cell)) return;
    yield_.marked++;
    if (is_reviving_) [[unlikely]]
      yield_.revived_bytes += counter_.size_of(cell);
    else if (!(cell.state & Cell::kTenured))
      cell.note_survival();
    if (cell.state & Cell::kAwaited) [[unlikely]]
      wake_ephemerons(cell);
    trace(cell);
  };
  for (;;) {
    budget -= edges_.drain(mark_one, budget);
    if (budget == 0 || remainders_.empty()) return edges_.empty() && remainders_.empty();
    budget -= std::min(budget, take_from_remainder());
  }
}

bool Tracer::drain_waiting(size_t& budget) {
  constexpr size_t kBatch = 256;  // Enough for their memory to be fetched ahead.
  while (!waiting_.empty()) {
    for (size_t i = 0; i < kBatch && !waiting_.empty(); i++, budget -= budget != 0)
      if (Cell* cell = waiting_.pop(); is_still_there(cell)) reach(cell);
    if (!drain(budget) || budget == 0) return false;
  }
  return true;
}

// The program may have changed the weak containers that an earlier step traced.
void Tracer::retrace_weak_cells() {
  for (Cell* cell : std::exchange(earlier_weak_cells_, {}))
    if (is_still_there(cell) && Segment::is_marked(cell)) trace(*cell);
}

void Tracer::reach_if_live(Cell& key, Cell& value) {
  if (Segment::is_marked(&key))
    reach(&value);
  else
    undecided_.push_back({&key, &value});
}

// A few plain passes settle most ephemerons. Any that remain are indexed by key, so that a chain takes linear time.
bool Tracer::settle_ephemerons(size_t& budget) {
  constexpr int kPlainPasses = 3;
  for (int pass = 0; pass < kPlainPasses; pass++) {
    size_t marked_before = yield_.marked;
    std::erase_if(undecided_, [&](Ephemeron each) {
      bool is_live = Segment::is_marked(each.key);
      if (is_live) reach(each.value);
      return is_live;
    });
    if (!drain(budget)) return false;
    if (yield_.marked == marked_before) return true;
  }
  while (!undecided_.empty()) {
    auto [key, value] = undecided_.back();
    undecided_.pop_back();
    if (Segment::is_marked(key)) {
      reach(value);
      if (!drain(budget)) return false;
    } else {
      key->state |= Cell::kAwaited;
      values_by_awaited_key_.emplace(key, value);
    }
  }
  return true;
}

void Tracer::wake_ephemerons(Cell& key) {
  key.state &= ~Cell::kAwaited;
  auto [first, last] = values_by_awaited_key_.equal_range(&key);
  for (; first != last; ++first) reach(first->second);
}

// Keeps only what can be checked after the program has run.
void Tracer::pause() {
  if (waiting_.size() < edges_.size()) waiting_.swap(edges_);
  while (!edges_.empty()) waiting_.push(edges_.pop());
  for (WeakCell weak : weak_cells_) earlier_weak_cells_.push_back(weak.cell);
  for (auto [key, value] : values_by_awaited_key_) key->state &= ~Cell::kAwaited;
  earlier_remainders_ = remainders_.size();
  weak_cells_.clear();
  unvisited_.clear();
  undecided_.clear();
  values_by_awaited_key_.clear();
}

void Tracer::clear(Weakness which) {
  Verdict verdict(heap, Verdict::Evidence::Marks);
  for (auto [cell, weakness] : weak_cells_)
    if (weakness & which) counter_.kind_of(*cell).clear_weak(*cell, verdict, Weakness(weakness & which));
}

}  // namespace weft::gc
