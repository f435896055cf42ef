// The total time of a step that takes a few nanoseconds and runs millions of times. Some of its runs are timed, and
// stand for the others.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

namespace weft::jit {

class StepTimer {
 public:
  // For the step's nth run. The clock is read twice, to learn what reading it takes just now.
  void start(uint64_t run) {
    constexpr uint64_t kRunsPerTiming = 31;  // A prime, so that a loop over a list does not keep in step with it.
    weight_ = run <= kRunsPerTiming ? 1 : run % kRunsPerTiming == 0 ? kRunsPerTiming : 0;
    if (weight_ == 0) return;
    before_start_ = Clock::now();
    start_ = Clock::now();
  }

  // A run is counted as at most kLimit. Any more is due to a getter, a long string or another process, and not to the
  // step being generic.
  void stop() {
    constexpr std::chrono::nanoseconds kLimit{1000};
    if (weight_ == 0) return;
    Clock::duration taken = (Clock::now() - start_) - (start_ - before_start_);
    total_ += std::clamp<Clock::duration>(taken, -kLimit, kLimit) * std::exchange(weight_, 0);
  }

  double milliseconds() const { return std::max(std::chrono::duration<double, std::milli>(total_).count(), 0.0); }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point before_start_, start_;
  Clock::duration total_{};
  int64_t weight_ = 0;  // How many runs the present one stands for.
};

}  // namespace weft::jit
