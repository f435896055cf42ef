#include "gc/schedule.h"

#include <algorithm>

namespace weft::gc {

namespace {

constexpr size_t kMegabyte = 1 << 20;

constexpr size_t kMinNursery = kMegabyte;
// These bound the pause for promoting it. What a nursery takes beyond the first comes out of the old heap's growth.
constexpr size_t kLargeNursery = 16 * kMegabyte;
constexpr size_t kMaxNursery = 26 * kMegabyte;
constexpr size_t kNurseryPerPromotedByte = 16;
constexpr size_t kNurseryPerRecount = 256;
constexpr size_t kStressNursery = 1024;

constexpr size_t kMinThreshold = 10'000;
constexpr size_t kMaxThreshold = 80'000;
constexpr size_t kGrowthPerCandidate = 128;
constexpr size_t kMinCycleBudget = 2 * kMegabyte;

constexpr size_t kMinFullGrowth = 9 * kMegabyte;  // In lua5.4 too, weak entries outlast 8 MB that come at once.
constexpr size_t kMinPatience = 4;
constexpr size_t kMaxPatience = 1024;
constexpr size_t kMinFinalizable = 200;  // They often stand for something scarce, such as open files.
constexpr size_t kLiveBytesPerFinalizable = 256;

}  // namespace

Schedule::Schedule(bool stress)
    : stress_(stress),
      nursery_bytes_(stress ? kStressNursery : kMinNursery),
      threshold_(kMinThreshold),
      patience_(kMinPatience) {}

void Schedule::after_epoch(const Epoch& epoch) {
  epochs_++;
  // An epoch that was asked for early counts in full, so that asking often enough leads to a full run.
  allocated_since_ += std::max(epoch.young_bytes, nursery_bytes_);
  outside_bytes_ = 0;
  lowest_old_bytes_ = std::min(lowest_old_bytes_, epoch.old_bytes);

  live_bytes_ = std::min(live_bytes_, epoch.old_bytes);
  if (stress_) {
    nursery_bytes_ = kStressNursery + epoch.old_bytes / 16 + epoch.recounted * 8;
    return;
  }
  size_t wanted = std::min(epoch.promoted_bytes * kNurseryPerPromotedByte + epoch.recounted * kNurseryPerRecount,
                           std::clamp(2 * live_bytes_, kLargeNursery, kMaxNursery));
  wanted = std::clamp(wanted, nursery_bytes_ - nursery_bytes_ / 8, nursery_bytes_ * 2);
  nursery_bytes_ = std::max({wanted, kMinNursery, epoch.recounted * sizeof(Slot)});
}

bool Schedule::wants_cycle_run(size_t old_bytes, size_t candidates) const {
  if (stress_) return epochs_ % 4 == 0;
  return candidates > 0 && candidates + (old_bytes - lowest_old_bytes_) / kGrowthPerCandidate >= threshold_;
}

// Enough for all that is new to be garbage.
size_t Schedule::cycle_budget(size_t old_bytes) const { return kMinCycleBudget + old_bytes - lowest_old_bytes_; }

void Schedule::after_cycle_run(size_t old_bytes, CycleYield yield) {
  lowest_old_bytes_ = old_bytes;
  threshold_ = std::clamp(yield.freed > yield.survived ? threshold_ / 2 : threshold_ * 2, kMinThreshold, kMaxThreshold);
}

bool Schedule::has_many_finalizable() const {
  return new_finalizable_ > kMinFinalizable + live_bytes_ / kLiveBytesPerFinalizable;
}

bool Schedule::wants_full_run(size_t old_bytes) const {
  if (stress_ && epochs_ % 15 == 0) return true;
  // A weak table is as large as the garbage that it last held, so it must not buy room for as much again.
  size_t spent = weak_bytes_ - weak_bytes_ / 4 + std::clamp(nursery_bytes_, kLargeNursery, kMaxNursery) - kLargeNursery;
  size_t allowed_growth = std::max(kMinFullGrowth, live_bytes_ - std::min(live_bytes_, spent));
  size_t patience = new_finalizable_ > 0 ? kMinPatience : patience_;
  return old_bytes > live_bytes_ + allowed_growth || outside_since_ > kMinPatience * allowed_growth ||
         allocated_since_ > patience * old_bytes || has_many_finalizable();
}

void Schedule::after_full_run(size_t old_bytes, Tracer::Yield yield) {
  lowest_old_bytes_ = old_bytes;
  live_bytes_ = old_bytes - std::min(old_bytes, yield.revived_bytes);
  weak_bytes_ = yield.weak_bytes;
  allocated_since_ = outside_since_ = new_finalizable_ = 0;
  patience_ = yield.was_needed ? kMinPatience : std::min(4 * patience_, kMaxPatience);
  // Trial deletion could have found these sooner.
  if (yield.freed > old_bytes / kGrowthPerCandidate) threshold_ = std::max(kMinThreshold, threshold_ / 2);
}

}  // namespace weft::gc
