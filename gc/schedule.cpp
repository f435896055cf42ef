#include "gc/schedule.h"

#include <algorithm>

namespace weft::gc {
namespace {

constexpr size_t kMegabyte = 1 << 20;

constexpr size_t kMinNursery = kMegabyte;
constexpr size_t kLargeNursery = 16 * kMegabyte;  // For any heap.
constexpr size_t kMaxNursery = 32 * kMegabyte;    // For one that is large itself.
constexpr size_t kMaxPromoted = 10 * kMegabyte;   // Bounds the pause. The nursery shrinks when an epoch promotes more.
constexpr size_t kMinNurseryForHelp = kMegabyte + kMegabyte / 2;
// A survivor that is still in the processor's cache is promoted several times as fast. So a large nursery pays only if
// most of it dies. If not, the schedule retreats to a small one, for longer each time.
constexpr size_t kCachedNursery = kMinNurseryForHelp;
constexpr size_t kNurseryToJudge = 6 * kMegabyte;
constexpr size_t kMinRetreat = 64 * kMegabyte, kMaxRetreat = 4096 * kMegabyte;
constexpr size_t kNurseryPerPromotedByte = 24;
constexpr size_t kNurseryPerRecount = 256;
constexpr size_t kLeastNurseryPerRecount = 16;
constexpr size_t kStressNursery = 1024;

constexpr size_t kMinThreshold = 10'000;
constexpr size_t kMaxThreshold = 80'000;
constexpr size_t kMaxThresholdInVain = 2'560'000;  // While runs free next to nothing.
constexpr size_t kGrowthPerCandidate = 128;
constexpr size_t kMinCycleBudget = 2 * kMegabyte;
constexpr size_t kMaxCycleBudget = 12 * kMegabyte;
// More candidates, as after a long full run, would use up that budget by themselves. They are tried in batches.
constexpr size_t kMostCandidatesAtOnce = 200'000, kCandidatesInBatch = 30'000;

constexpr size_t kMinFullGrowth = 9 * kMegabyte;  // In lua5.4 too, weak entries outlast 8 MB that come at once.
// A heap may double between full runs up to this size. Beyond it, it may grow by a third.
constexpr size_t kDoublingBytes = 24 * kMegabyte;
constexpr size_t kMinPatience = 4;
constexpr size_t kMaxPatience = 1024;
constexpr size_t kMinFinalizable = 200;  // They often stand for something scarce, such as open files.
constexpr size_t kLiveBytesPerFinalizable = 256;

// A full run must outpace the program, or the heap would grow by much before it ends.
constexpr size_t kMinFullRunBudget = 200'000;
constexpr size_t kFullRunBudgetPerIncrement = 10;

constexpr size_t kBytesPerListEntry = 32;
constexpr size_t kMaxBackoff = 64;

}  // namespace

void Patience::after_look(size_t entries, bool was_fruitful) {
  backoff_ = was_fruitful ? 1 : std::min(2 * backoff_, kMaxBackoff);
  wait_for(entries * kBytesPerListEntry * backoff_);
}

Schedule::Schedule(bool stress)
    : stress_(stress),
      nursery_bytes_(stress ? kStressNursery : kMinNursery),
      threshold_(kMinThreshold),
      patience_(kMinPatience) {}

size_t Schedule::nursery_bytes() const {
  return is_in_full_run_ && !stress_ ? std::min(nursery_bytes_, kCachedNursery) : nursery_bytes_;
}

void Schedule::after_epoch(const Epoch& epoch) {
  epochs_++;
  // An epoch that was asked for early counts in full, so that asking often enough leads to a full run.
  size_t allocated = std::max(epoch.young_bytes, nursery_bytes());
  allocated_since_ += allocated;
  for_weak_holders.note_allocation(allocated);
  for_finalizable.note_allocation(allocated);
  outside_bytes_ = 0;
  lowest_old_bytes_ = std::min(lowest_old_bytes_, epoch.old_bytes);
  live_bytes_ = std::min(live_bytes_, epoch.old_bytes);
  if (stress_) {
    nursery_bytes_ = kStressNursery + epoch.old_bytes / 16 + epoch.recounted * 8;
    return;
  }
  if (is_in_full_run_) return;
  size_t wanted = std::min(epoch.promoted_bytes * kNurseryPerPromotedByte + epoch.recounted * kNurseryPerRecount,
                           std::clamp(2 * live_bytes_, kLargeNursery, kMaxNursery));
  if (epoch.promoted_bytes > kMaxPromoted) wanted = 0;
  // Cells in a weak cache are promoted however large the nursery is, so a large one does not pay.
  if (epoch.weakly_held_bytes > epoch.promoted_bytes / 2) wanted = 0;
  wanted = std::clamp(wanted, nursery_bytes_ - nursery_bytes_ / 8, nursery_bytes_ * 2);
  if (is_in_retreat(epoch))
    wanted = std::min(wanted, std::max(kCachedNursery, epoch.recounted * kNurseryPerRecount / 4));
  nursery_bytes_ = std::max({wanted, kMinNursery, epoch.recounted * kLeastNurseryPerRecount});
}

bool Schedule::is_in_retreat(const Epoch& epoch) {
  if (retreat_left_ == 0 && epoch.young_bytes >= kNurseryToJudge && epoch.promoted_bytes > epoch.young_bytes / 2) {
    retreat_left_ = last_retreat_ = std::clamp(4 * last_retreat_, kMinRetreat, kMaxRetreat);
    return true;
  }
  bool has_program_changed = epoch.promoted_bytes < epoch.young_bytes / 4;
  retreat_left_ -= std::min(retreat_left_, epoch.young_bytes + (has_program_changed ? last_retreat_ / 8 : 0));
  return retreat_left_ > 0;
}

// A program whose objects all die young needs no thread.
bool Schedule::wants_help() const { return stress_ ? epochs_ % 7 == 0 : nursery_bytes_ >= kMinNurseryForHelp; }

bool Schedule::wants_cycle_run(size_t old_bytes, size_t candidates) const {
  if (stress_) return epochs_ % 4 == 0;
  return candidates > 0 && candidates + (old_bytes - lowest_old_bytes_) / kGrowthPerCandidate >= threshold_;
}

// Enough to examine all that the heap has grown by, up to a bound on the pause.
CycleBudget Schedule::cycle_budget(size_t old_bytes, size_t candidates) const {
  if (candidates > kMostCandidatesAtOnce) return {kCandidatesInBatch, kMaxCycleBudget};
  return {SIZE_MAX, std::min(kMinCycleBudget + old_bytes - lowest_old_bytes_, kMaxCycleBudget)};
}

void Schedule::after_cycle_run(size_t old_bytes, CycleYield yield) {
  lowest_old_bytes_ = old_bytes;
  size_t most = yield.survived > kMinThreshold && yield.was_in_vain() ? kMaxThresholdInVain : kMaxThreshold;
  threshold_ = std::clamp(yield.freed > yield.survived ? threshold_ / 2 : threshold_ * 2, kMinThreshold, most);
}

bool Schedule::has_many_finalizable() const {
  return new_finalizable_ > kMinFinalizable + live_bytes_ / kLiveBytesPerFinalizable;
}

bool Schedule::wants_full_run(size_t old_bytes) const {
  if (stress_ && epochs_ % 15 == 0) return true;
  // A weak table's size reflects the garbage that it last held, so only a quarter of it earns the heap room to grow.
  size_t kept = live_bytes_ - std::min(live_bytes_, weak_bytes_ - weak_bytes_ / 4);
  size_t allowed_growth = std::max({kMinFullGrowth, std::min(kept, kDoublingBytes), kept / 3});
  size_t patience = new_finalizable_ > 0 ? kMinPatience : patience_;
  return old_bytes > live_bytes_ + allowed_growth || outside_since_ > kMinPatience * allowed_growth ||
         allocated_since_ > patience * old_bytes || has_many_finalizable();
}

void Schedule::begin_full_run() {
  is_in_full_run_ = true;
  full_runs_++;
  allocated_since_ = outside_since_ = new_finalizable_ = 0;
}

// Under stress, every other run is done at once, and the rest in several steps.
size_t Schedule::full_run_budget(size_t increments) const {
  if (stress_) return full_runs_ % 2 == 0 ? SIZE_MAX : 2 * increments + nursery_bytes_ / 8;
  return std::max(kMinFullRunBudget, kFullRunBudgetPerIncrement * increments);
}

void Schedule::after_marking(size_t old_bytes, size_t dead_bytes, Tracer::Yield yield) {
  live_bytes_ = old_bytes - std::min(old_bytes, dead_bytes + yield.revived_bytes);
  weak_bytes_ = yield.weak_bytes;
  patience_ = yield.was_needed ? kMinPatience : std::min(4 * patience_, kMaxPatience);
  // Trial deletion could have found these sooner.
  if (dead_bytes > live_bytes_ / 4) threshold_ = std::clamp(threshold_ / 2, kMinThreshold, kMaxThreshold / 2);
}

// A program that has just collected may count on its weak entries for a while.
void Schedule::after_asked_run() { for_weak_holders.wait_for(stress_ ? 0 : kMinFullGrowth); }

void Schedule::after_full_run(size_t old_bytes) {
  is_in_full_run_ = false;
  lowest_old_bytes_ = old_bytes;
}

}  // namespace weft::gc
