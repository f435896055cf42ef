// Does the work of one pause: ends an epoch, and then looks for whatever garbage the schedule says is worth a look.
#pragma once

#include <optional>

#include "gc/schedule.h"
#include "gc/sweeper.h"

namespace weft::gc {

// The bytes of memory outside the heap that are charged to it, for each Account.
struct Balances {
  size_t total() const { return data + code; }

  size_t data = 0, code = 0;
};

class Collector {
 public:
  // The outcome of a finished search for cycles.
  struct Run {
    bool is_full;
    size_t candidates, visited, freed;
    size_t revived_bytes = 0;
  };

  Collector(Heap& heap, Arena& arena, Allocator& allocator, const Balances& outside, bool stress);

  size_t old_bytes() const { return allocator_.old_bytes() + outside_.total(); }

  void begin_pause();
  // Call this once the counter has been given the new epoch's roots.
  void end_epoch(Collection collection);
  // After `end_epoch`, call one of these two.
  std::optional<Run> run_as_scheduled();
  Run run_fully();
  void end_pause();

  bool take_cleared_weak_references() { return std::exchange(has_cleared_weak_references_, false); }
  void free_after_sweep(void* memory);
  void forget_full_run();  // For a heap whose cells are all gone.

  Counter counter;
  Finalization finalization;
  Schedule schedule;

 private:
  size_t clear_weak_references_by_count();
  void queue_finalizable_by_count();
  void apply_decrements(size_t limit);
  void begin_full_run();
  std::optional<Run> go_on_with_full_run(size_t budget);

  Heap& heap_;
  Arena& arena_;
  Allocator& allocator_;
  const Balances& outside_;

  Undertaker undertaker_{counter};
  bool has_help_ = false;  // In this pause: the undertaker will do what is left of the decrements and the sweep.
  bool is_help_behind_ = false;
  bool stress_;

  // A full run that is under way has one or the other.
  std::optional<Tracer> tracer_;
  std::optional<Sweeper> sweeper_;
  size_t candidates_at_start_ = 0;

  size_t increments_ = 0;  // Of the epoch that has just ended.
  bool has_cleared_weak_references_ = false;
};

}  // namespace weft::gc
