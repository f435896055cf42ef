// When to collect, and how thoroughly. Each kind of run waits for an amount of allocation in proportion to what the
// last one cost, so that the collector's total work is linear in the program's.
#pragma once

#include "gc/tracer.h"
#include "gc/trial_deletion.h"

namespace weft::gc {

// Spaces out the scans of a list, such as that of the weak containers: the wait grows while scans find nothing.
class Patience {
 public:
  void note_allocation(size_t bytes) { allocated_ += bytes; }
  bool has_run_out() const { return allocated_ >= wanted_; }
  void wait_for(size_t bytes) {
    allocated_ = 0;
    wanted_ = bytes;
  }
  void after_look(size_t entries, bool was_fruitful);

 private:
  size_t allocated_ = 0, wanted_ = 0;
  size_t backoff_ = 1;
};

class Schedule {
 public:
  explicit Schedule(bool stress);

  // Two kinds of memory outside the heap bring the end of the epoch nearer. Held memory is part of each `old_bytes`
  // below until it is released. Nobody reports the release of charged memory, so enough of it brings a full run.
  void note_held_outside(size_t bytes) { outside_bytes_ += bytes; }
  void charge_outside(size_t bytes) {
    outside_bytes_ += bytes;
    outside_since_ += bytes;
  }
  void note_finalizable() { new_finalizable_++; }
  void note_finalized_by_count(size_t count) { new_finalizable_ -= std::min(count, new_finalizable_); }

  bool wants_epoch(size_t young_bytes) const {
    return young_bytes + outside_bytes_ >= nursery_bytes() || (has_many_finalizable() && !is_in_full_run_);
  }
  struct Epoch {
    size_t young_bytes, promoted_bytes, old_bytes;
    size_t recounted;          // Roots, and what the barrier logged.
    size_t weakly_held_bytes;  // Freed because only weak references held them.
  };
  void after_epoch(const Epoch& epoch);

  bool wants_help() const;  // Whether the helper thread should work after this epoch.

  bool wants_cycle_run(size_t old_bytes, size_t candidates) const;
  CycleBudget cycle_budget(size_t old_bytes, size_t candidates) const;
  void after_cycle_run(size_t old_bytes, CycleYield yield);

  bool wants_full_run(size_t old_bytes) const;
  void begin_full_run();
  // How many references to mark after an epoch with so many increments.
  size_t full_run_budget(size_t increments) const;
  void after_marking(size_t old_bytes, size_t dead_bytes, Tracer::Yield yield);
  void after_full_run(size_t old_bytes);
  void after_asked_run();

  size_t nursery_bytes() const;
  size_t threshold() const { return threshold_; }

  Patience for_weak_holders, for_finalizable;

 private:
  bool has_many_finalizable() const;
  bool is_in_retreat(const Epoch& epoch);

  bool stress_;
  bool is_in_full_run_ = false;
  uint64_t epochs_ = 0;
  uint64_t full_runs_ = 0;
  size_t nursery_bytes_;
  size_t outside_bytes_ = 0;
  size_t retreat_left_ = 0, last_retreat_ = 0;  // In bytes to allocate.

  size_t threshold_;             // In candidates; growth of the heap counts too, for the sake of a few huge cycles.
  size_t lowest_old_bytes_ = 0;  // Since cycles were last looked for.

  // As of the last full run.
  size_t live_bytes_ = 0;
  size_t weak_bytes_ = 0;
  size_t allocated_since_ = 0;
  size_t outside_since_ = 0;
  size_t new_finalizable_ = 0;
  size_t patience_;  // How many times the heap's size may be allocated before the next full run.
};

}  // namespace weft::gc
