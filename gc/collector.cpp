#include "gc/collector.h"

#include <algorithm>
#include <cstdlib>

#include "gc/verdict.h"

namespace weft::gc {
namespace {

// Each decrement undoes an increment, so an epoch that may do this many more than twice its increments catches up.
constexpr size_t kSpareDecrements = 50'000;
constexpr size_t kSmallHeapBytes = 4 << 20;
// With a helper thread, a pause still does this many decrements itself: so few are not worth waking a thread for.
constexpr size_t kDecrementsWithHelp = 8'000;

}  // namespace

Collector::Collector(Heap& heap, Arena& arena, Allocator& allocator, const Balances& outside, bool stress)
    : counter(heap, arena, allocator),
      finalization(counter),
      schedule(stress),
      heap_(heap),
      arena_(arena),
      allocator_(allocator),
      outside_(outside),
      stress_(stress) {}

void Collector::begin_pause() { is_help_behind_ = !undertaker_.end(); }

void Collector::end_pause() {
  if (has_help_) undertaker_.begin();
}

// Whatever the helper has not got through by the next pause is done here, so a busy machine cannot make the heap grow.
void Collector::apply_decrements(size_t limit) {
  counter.apply_decrements(has_help_ && !is_help_behind_ ? std::min(limit, stress_ ? 0 : kDecrementsWithHelp) : limit);
}

void Collector::end_epoch(Collection collection) {
  has_help_ = collection != Collection::Full && schedule.wants_help() && helper_thread::is_worth_having();
  Schedule::Epoch epoch{.young_bytes = allocator_.young_bytes()};
  size_t bytes_before = allocator_.old_bytes();
  finalization.count_references();
  Counter::Increments increments = counter.apply_increments();
  increments_ = increments.applied;
  epoch.promoted_bytes = allocator_.old_bytes() - bytes_before;
  epoch.recounted = increments.logged + counter.roots().size();
  counter.bury_young();
  undertaker_.decrement_noticed();
  apply_decrements(kSpareDecrements + 2 * increments_);
  // A full run finds all that is dead together, which is what keeps finalizers in order.
  if (collection != Collection::Full && !tracer_ && !sweeper_) {
    epoch.weakly_held_bytes = clear_weak_references_by_count();
    queue_finalizable_by_count();
  }
  epoch.old_bytes = old_bytes();
  schedule.after_epoch(epoch);
}

// Returns the bytes that this has freed.
size_t Collector::clear_weak_references_by_count() {
  if (counter.weak_holders.empty() || !schedule.for_weak_holders.has_run_out()) return 0;
  Verdict verdict(heap_, Verdict::Evidence::Counts);
  for (Cell* holder : counter.weak_holders)
    counter.kind_of(*holder).clear_weak(*holder, verdict, Weakness(kWeakKeys | kWeakValues));
  bool has_cleared = counter.has_log();
  schedule.for_weak_holders.after_look(verdict.examined + counter.weak_holders.size(), has_cleared);
  if (!has_cleared) return 0;
  has_cleared_weak_references_ = true;
  size_t bytes_before = allocator_.old_bytes();
  size_t cleared = counter.apply_increments().logged;
  counter.apply_decrements(kSpareDecrements + 4 * cleared + 2 * increments_);
  return bytes_before - std::min(bytes_before, allocator_.old_bytes());
}

// What only a finalizable cell reaches must vanish from weak values before the finalizer runs. Counts cannot tell what
// that is, so they make a finalizer due only while no container has weak values.
//
// Scripts also take a finalizer as the sign that weak keys have been cleared, but counts clear a chain of weak keys
// only one link at a time. So on a small heap, where a full run is cheap, any weak container leaves finalizers to a
// full run.
void Collector::queue_finalizable_by_count() {
  if (finalization.marked().empty() || !schedule.for_finalizable.has_run_out()) return;
  auto has_weak_values = [&](Cell* holder) {
    return (counter.kind_of(*holder).weakness(heap_, *holder) & kWeakValues) != 0;
  };
  size_t entries = finalization.marked().size() + counter.weak_holders.size();
  size_t queued = 0;
  bool prefers_full_run = !counter.weak_holders.empty() && old_bytes() < kSmallHeapBytes;
  if (!prefers_full_run && std::ranges::none_of(counter.weak_holders, has_weak_values))
    queued = finalization.queue_if([](Cell& cell) { return cell.count == 1; }).size();
  schedule.for_finalizable.after_look(entries, queued != 0);
  schedule.note_finalized_by_count(queued);
}

std::optional<Collector::Run> Collector::run_as_scheduled() {
  if (!tracer_ && !sweeper_ && schedule.wants_full_run(old_bytes())) begin_full_run();
  if (tracer_ || sweeper_) return go_on_with_full_run(schedule.full_run_budget(increments_));

  size_t candidates = counter.candidate_count();
  if (!schedule.wants_cycle_run(old_bytes(), candidates)) return std::nullopt;
  CycleYield yield = collect_cycles(counter, schedule.cycle_budget(old_bytes(), candidates));
  // If one batch was alive, the rest probably are too. A full run will find any that are not.
  if (yield.was_in_vain()) counter.forget_candidates();
  apply_decrements(kSpareDecrements + 4 * yield.freed);
  schedule.after_cycle_run(old_bytes(), yield);
  return Run{false, candidates, yield.freed + yield.survived, yield.freed};
}

Collector::Run Collector::run_fully() {
  has_help_ = false;
  if (sweeper_) sweeper_->sweep(SIZE_MAX);
  forget_full_run();
  counter.apply_decrements();
  begin_full_run();
  std::optional<Run> run = go_on_with_full_run(SIZE_MAX);
  WEFT_CHECK(run.has_value());
  counter.forget_candidates();
  schedule.after_asked_run();
  return *run;
}

void Collector::forget_full_run() {
  tracer_.reset();
  sweeper_.reset();
}

void Collector::begin_full_run() {
  candidates_at_start_ = counter.candidate_count();
  schedule.begin_full_run();
  tracer_.emplace(heap_, arena_, allocator_, counter);
}

// Does one step. Returns the Run in the step that ends the marking, though some of the sweep may be still to come.
std::optional<Collector::Run> Collector::go_on_with_full_run(size_t budget) {
  std::optional<Run> run;
  if (tracer_) {
    if (!tracer_->mark(budget)) return std::nullopt;
    Tracer::Yield yield = tracer_->conclude(finalization);
    tracer_.reset();
    has_cleared_weak_references_ = true;
    apply_decrements(budget);
    sweeper_.emplace(arena_, counter);
    sweeper_->announce_deaths();
    schedule.after_marking(old_bytes(), sweeper_->dead_bytes(), yield);
    size_t freed = sweeper_->dead_cells();
    run = {true, candidates_at_start_, yield.marked + freed, freed, yield.revived_bytes};
  }
  // Sweeping a dead cell, and freeing it, costs about as much as marking this many references.
  constexpr size_t kCostOfCell = 6;
  // What the undertaker was given in the last pause has been released by now.
  bool is_done = sweeper_->is_done();
  size_t cells = budget / kCostOfCell + 1;
  if (has_help_ && !is_help_behind_) {
    sweeper_->sweep(cells, &undertaker_);
  } else {
    sweeper_->sweep(cells);
    counter.apply_decrements(budget);
    is_done = sweeper_->is_done();
  }
  if (is_done) {
    sweeper_.reset();
    schedule.after_full_run(old_bytes());
  }
  return run;
}

void Collector::free_after_sweep(void* memory) { sweeper_ ? sweeper_->free_at_end(memory) : std::free(memory); }

}  // namespace weft::gc
