#include "profiler/overhead.h"

#include <algorithm>

namespace weft::profiler {

void Overhead::note_glimpse(uint32_t function, bool was_in_tracer) {
  if (function >= by_function_.size()) by_function_.resize(function + 1);
  for (Glimpses* glimpses : {&total_, &by_function_[function]}) {
    glimpses->all++;
    glimpses->in_tracer += was_in_tracer ? 1 : 0;
  }
}

std::vector<double> Overhead::ticks_per_event(const CallTree& tree, double least) const {
  struct Stretches {
    double count = 0, ticks = 0;
  };
  Stretches total;
  std::vector<Stretches> by_function(tree.functions.size());
  for (const CallTree::Node& node : tree.nodes()) {
    for (Stretches* stretches : {&total, &by_function[node.function]}) {
      stretches->count += static_cast<double>(node.events);
      stretches->ticks += static_cast<double>(node.self - node.in_long_stretches);
    }
  }

  // Blends a guess with the glimpses. The guess weighs as much as a few glimpses that hit the tracer, so it prevails
  // where events are too small a part of the time to be hit often.
  auto refine = [](double guess, Stretches stretches, Glimpses glimpses) {
    constexpr double kGlimpsesInTracerPerGuess = 6;
    if (stretches.count == 0 || stretches.ticks == 0) return guess;
    double length = stretches.ticks / stretches.count, share = std::min(guess / length, 1.0);
    return length * (glimpses.in_tracer + kGlimpsesInTracerPerGuess) /
           (glimpses.all + kGlimpsesInTracerPerGuess / share);
  };
  double usual = refine(least, total, total_);
  std::vector<double> rates;
  for (size_t index = 0; index < by_function.size(); index++)
    rates.push_back(refine(usual, by_function[index], index < by_function_.size() ? by_function_[index] : Glimpses()));
  return rates;
}

}  // namespace weft::profiler
