// A full run marks from the roots. It finds the cycles that died tenured, and answers whether a weak reference is the
// last one, which is a question about the whole heap.
//
// The marking can stop when its budget is spent, and go on at the end of a later epoch. It needs no barrier of its own:
// every reference that the program makes meanwhile is counted, and the counter hands its target over to be marked.
#pragma once

#include <unordered_map>
#include <vector>

#include "gc/counter.h"
#include "gc/finalization.h"

namespace weft::gc {

class Tracer {
 public:
  struct Yield {
    size_t marked;
    size_t revived_bytes;  // Kept only for finalizers.
    size_t weak_bytes;     // What weak containers themselves take.
    bool was_needed;       // A weak entry was cleared, or a finalizer became due.
  };

  // All counts must be up to date when the constructor, `mark` or `conclude` is called.
  Tracer(Heap& heap, Arena& arena, Allocator& allocator, Counter& counter);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  // Looks at about as many references as the budget allows, and takes them from it. True once all is marked.
  bool mark(size_t& budget);
  // Once `mark` returns true: clears weak references to unmarked cells, and revives what is to be finalized.
  Yield conclude(Finalization& finalization);

  // For Kind::trace_weakly.
  void reach(Cell* cell) { edges_.pointer(cell); }
  void reach_unvisited(Cell& storage) { unvisited_.push_back(&storage); }
  void reach_if_live(Cell& key, Cell& value);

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

  // The slots of a large cell that are still to be looked at.
  struct Remainder {
    Cell* holder;
    std::span<const Slot> slots;
  };

  bool is_still_there(Cell* cell) const;
  void keep_long_runs(Cell& holder);
  size_t take_from_remainder();
  void trace(Cell& cell);
  bool drain(size_t& budget);
  bool drain_waiting(size_t& budget);
  void retrace_weak_cells();
  bool settle_ephemerons(size_t& budget);
  void wake_ephemerons(Cell& key);
  void pause();
  void clear(Weakness which);

  Allocator& allocator_;
  Counter& counter_;
  Yield yield_{};
  bool is_reviving_ = false;
  int attempts_to_end_ = 0;

  // These last from one step of marking to the next. Cells are freed in between, so any cell in them may be gone.
  CellStack waiting_;
  std::vector<Cell*> earlier_weak_cells_;
  std::vector<Remainder> remainders_;
  size_t earlier_remainders_ = 0;  // How many of `remainders_` date from before the program last ran.

  Visitor edges_;
  std::vector<std::span<const Slot>> long_runs_;
  std::vector<WeakCell> weak_cells_;
  std::vector<Cell*> unvisited_;
  std::vector<Ephemeron> undecided_;
  std::unordered_multimap<Cell*, Cell*> values_by_awaited_key_;
};

}  // namespace weft::gc
