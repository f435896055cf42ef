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
    size_t marked;
    size_t freed;          // Cells that counting alone would have kept.
    size_t revived_bytes;  // Kept only for finalizers.
    size_t weak_bytes;     // What weak containers themselves take.
    bool was_needed;       // A weak entry was cleared, or a finalizer became due.
  };

  Tracer(Heap& heap, Arena& arena, Counter& counter) : heap(heap), arena_(arena), counter_(counter) {}

  // All counts must be up to date.
  Yield collect(Finalization& finalization);

  // For Kind::trace_weakly and Kind::clear_weak.
  void reach(Cell* cell) { edges_.pointer(cell); }
  void reach_unvisited(Cell& storage) {
    mark(storage);
    yield_.weak_bytes += counter_.size_of(storage);
  }
  void reach_if_live(Cell& key, Cell& value);
  bool is_live(const Cell& cell) const { return (Segment::bits_of(&cell).marked & CellBits::bit(&cell)) != 0; }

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

  void mark(Cell& cell) { Segment::bits_of(&cell).marked |= CellBits::bit(&cell); }
  void mark_from(std::span<Cell* const> cells);
  void drain();
  void wake_ephemerons(Cell& key);
  void clear(Weakness which);
  size_t sweep();

  Arena& arena_;
  Counter& counter_;
  Yield yield_{};
  bool is_reviving_ = false;
  Visitor edges_;
  std::vector<WeakCell> weak_cells_;
  std::vector<Ephemeron> undecided_;
  std::unordered_multimap<Cell*, Cell*> values_by_awaited_key_;
};

}  // namespace weft::gc
