// A full collection marks from the roots. Whether a weak reference is the last one is a question about the whole heap,
// and one marking answers it in a third of the time that trial deletion of everything takes. Counts stay exact.
#pragma once

#include <unordered_map>
#include <vector>

#include "gc/finalization.h"

namespace weft::gc {

class Tracer {
 public:
  struct Yield {
    size_t freed;     // Cells that counting alone would have kept.
    bool was_needed;  // A weak entry was cleared, or a finalizer became due.
  };

  Tracer(Heap& heap, Arena& arena, Counter& counter) : heap(heap), arena_(arena), counter_(counter) {}

  // All counts must be up to date.
  Yield collect(Finalization& finalization);

  // For Kind::trace_weakly and Kind::clear_weak.
  void reach(Cell* cell) { edges_.pointer(cell); }
  void reach_unvisited(Cell& storage) { arena_.bits_of(&storage).marked |= CellBits::bit(&storage); }
  void reach_if_live(Cell& key, Cell& value);
  bool is_live(const Cell& cell) const { return (arena_.bits_of(&cell).marked & CellBits::bit(&cell)) != 0; }

  Heap& heap;

 private:
  struct Ephemeron {
    Cell* key;
    Cell* value;
  };
  struct WeakCell {
    Cell* cell;
    Weakness weakness;
  };

  void mark_from(std::span<Cell* const> cells);
  void drain();
  void wake_ephemerons(Cell& key);
  void clear(Weakness which);
  size_t sweep();

  Arena& arena_;
  Counter& counter_;
  Visitor edges_;
  std::vector<WeakCell> weak_cells_;
  std::vector<Ephemeron> undecided_;
  std::unordered_multimap<Cell*, Cell*> values_by_awaited_key_;
};

}  // namespace weft::gc
