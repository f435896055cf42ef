// What tracing has added to each function's time.
//
// To time an event in a loop does not tell. In a real program it takes longer, by an amount that depends on the
// function, and that error is more than the whole time of a small one. So a timer looks now and then whether the
// processor is in the tracer or in the program. A function's time is divided as its own glimpses were; and as far as
// those are too few to say, as all of them together suggest.
#pragma once

#include <vector>

#include "profiler/call_tree.h"

namespace weft::profiler {

class Overhead {
 public:
  void note_glimpse(uint32_t function, bool was_in_tracer);
  // For each function. `least` is what an event takes in a loop.
  std::vector<double> ticks_per_event(const CallTree& tree, double least) const;

 private:
  struct Glimpses {
    double all = 0, in_tracer = 0;
  };

  Glimpses total_;
  std::vector<Glimpses> by_function_;
};

}  // namespace weft::profiler
