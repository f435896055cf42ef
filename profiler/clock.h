// Time by the processor's counter, which is a hundred times cheaper to read than the kernel's clock for a thread.
#pragma once

#include "profiler/functions.h"

namespace weft::profiler {

inline Ticks read_counter() { return __builtin_readcyclecounter(); }

class Clock {
 public:
  // In a profile of allocations a tick is a byte. A format that knows only time shows it as a nanosecond.
  explicit Clock(bool counts_bytes = false);

  double microseconds(Ticks ticks) const {
    return counts_bytes_ ? static_cast<double>(ticks) / 1000 : static_cast<double>(ticks) * microseconds_per_tick();
  }
  double milliseconds(Ticks ticks) const { return microseconds(ticks) / 1000; }
  uint64_t nanoseconds(Ticks ticks) const {
    return counts_bytes_ ? ticks : static_cast<uint64_t>(microseconds(ticks) * 1000);
  }

 private:
  static double microseconds_per_tick();  // From how far the counter has come since the first clock was made.

  bool counts_bytes_;
};

}  // namespace weft::profiler
