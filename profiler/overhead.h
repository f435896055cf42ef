// What tracing has added to each function's time.
//
// Timing an event in a tight loop underestimates its cost. In a real program it takes longer, by an amount that depends
// on the function and can exceed a small function's whole time. So a timer takes a *glimpse* now and then, to see
// whether the processor is in the tracer or in the program. Each function's time is split in the ratio of its own
// glimpses. Where those are too few, the ratio over all functions fills in.
#pragma once

#include <vector>

#include "profiler/call_tree.h"

namespace weft::profiler {

class Overhead {
 public:
  void note_glimpse(uint32_t function, bool was_in_tracer);
  // The cost of one event, for each function. `least` is its cost in a tight loop.
  std::vector<double> ticks_per_event(const CallTree& tree, double least) const;

 private:
  struct Glimpses {
    double all = 0, in_tracer = 0;
  };

  Glimpses total_;
  std::vector<Glimpses> by_function_;
};

}  // namespace weft::profiler
