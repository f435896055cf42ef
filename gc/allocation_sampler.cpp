#include "gc/allocation_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gc/segment.h"

namespace weft::gc {

// The gap between picks grows with what has been allocated. So a small program is seen closely, and a busy one cheaply.
double AllocationSampler::mean_gap() const {
  constexpr size_t kLeastGap = 8 << 10, kGreatestGap = 512 << 10, kPicksBeforeDoubling = 400;
  return static_cast<double>(std::clamp(picked_bytes_ / kPicksBeforeDoubling, kLeastGap, kGreatestGap));
}

// Gaps of a fixed length would fall in step with a loop, and find the same one of its allocations every time.
AllocationSampler::Countdown AllocationSampler::draw(size_t cell_bytes) {
  auto bytes = static_cast<double>(cell_bytes);
  double picks_per_cell = bytes / mean_gap();
  auto cells_before = static_cast<size_t>(std::exponential_distribution(picks_per_cell)(random_));
  double chance = -std::expm1(-picks_per_cell);
  return {cells_before * cell_bytes, static_cast<size_t>(std::llround(bytes / chance))};
}

void AllocationSampler::pick(const void* cell, size_t bytes) {
  picked_bytes_ += bytes;
  on_pick(cell, bytes);
}

size_t AllocationSampler::longest_run(size_t size_class) {
  Countdown& countdown = countdowns_[size_class];
  if (countdown.weight == 0) countdown = draw(size_class * Heap::kGranule);
  return std::max(countdown.bytes_before, size_class * Heap::kGranule);
}

void AllocationSampler::note_run(size_t size_class, Heap::Run run) {
  Countdown& countdown = countdowns_[size_class];
  if (countdown.bytes_before == 0) return pick(run.cursor, std::exchange(countdown.weight, 0));
  countdown.bytes_before -= run.limit - run.cursor;
}

void AllocationSampler::note_unused(size_t size_class, size_t bytes) { countdowns_[size_class].bytes_before += bytes; }

void AllocationSampler::consider(const void* cell, size_t bytes) {
  if (bytes == 0) return;
  if (Countdown countdown = draw(bytes); countdown.bytes_before == 0) pick(cell, countdown.weight);
}

void AllocationSampler::follow(const void* cell, size_t bytes, const void* site) {
  followed_.push_back({cell, bytes, site});
}

void AllocationSampler::bury_dead() {
  std::erase_if(followed_, [&](const Followed& each) {
    bool is_dead = (Segment::bits_of(each.cell).old & CellBits::bit(each.cell)) == 0;
    if (is_dead) on_death(each.bytes, each.site);
    return is_dead;
  });
}

}  // namespace weft::gc
