// Time by the processor's counter, which is a hundred times cheaper to read than the kernel's clock for a thread.
#pragma once

#include "profiler/functions.h"

namespace weft::profiler {

inline Ticks read_counter() { return __builtin_readcyclecounter(); }

class Clock {
 public:
  Clock();  // The first takes two milliseconds to find the counter's rate.

  double microseconds(Ticks ticks) const { return static_cast<double>(ticks) * microseconds_per_tick_; }
  double milliseconds(Ticks ticks) const { return microseconds(ticks) / 1000; }
  uint64_t nanoseconds(Ticks ticks) const { return static_cast<uint64_t>(microseconds(ticks) * 1000); }

 private:
  double microseconds_per_tick_;
};

}  // namespace weft::profiler
