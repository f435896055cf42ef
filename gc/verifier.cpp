#include "gc/verifier.h"

#include <cstdio>
#include <cstdlib>

namespace weft::gc {

namespace {

[[noreturn]] void fail(const char* name, const void* cell, const char* fault) {
  std::fflush(nullptr);
  std::fprintf(stderr, "weft: heap verification failed: %s at %p %s\n", name, cell, fault);
  std::abort();
}

void add_to_each_referent(const Arena& arena, const Counter& counter, const Finalization& finalization, int change) {
  auto add = [&](std::span<Cell* const> targets, const char* holder_name, const Cell* holder) {
    for (Cell* target : targets) {
      if (!arena.contains(target) || !(Segment::bits_of(target).old & CellBits::bit(target)))
        fail(holder_name, holder, "refers to a cell that is free");
      if (holder != nullptr && (holder->state & ~target->state & Cell::kAcyclic))
        fail(holder_name, holder, "is acyclic, but refers to a cell that is not");
      target->count += change;
    }
  };
  add(counter.roots(), "a root", nullptr);
  add(counter.pending_decrements(), "a cell that was freed", nullptr);
  add(finalization.marked(), "a mark for finalization", nullptr);
  Visitor edges;
  arena.for_each_old_cell([&](Cell& cell) {
    // Even a cell that is known to be empty is visited, in case a barrier has been left out.
    auto* visit = counter.kind_of(cell).visit_references;
    if (visit != nullptr && !(cell.state & Cell::kReleased)) visit(cell, edges);
    add(edges.cells(), counter.kind_of(cell).name, &cell);
    edges.clear();
  });
}

}  // namespace

void verify_counts(const Arena& arena, const Counter& counter, const Finalization& finalization) {
  add_to_each_referent(arena, counter, finalization, -1);
  arena.for_each_old_cell([&](Cell& cell) {
    if (cell.count == 0) return;
    bool is_high = static_cast<int32_t>(cell.count) > 0;
    fail(counter.kind_of(cell).name, &cell, is_high ? "has too high a count" : "has too low a count");
  });
  add_to_each_referent(arena, counter, finalization, 1);
}

void verify_empty(const Arena& arena, const Counter& counter) {
  arena.for_each_old_cell([&](Cell& cell) { fail(counter.kind_of(cell).name, &cell, "is still held at the end"); });
}

}  // namespace weft::gc
