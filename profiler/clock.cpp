#include "profiler/clock.h"

#include <chrono>

namespace weft::profiler {
namespace {

struct Reading {
  std::chrono::steady_clock::time_point time;
  Ticks ticks;
};

// Reads the counter and the clock several times and keeps the closest pair, since the thread may be preempted between
// the two readings.
Reading read_both() {
  Reading best{};
  Ticks least_gap = UINT64_MAX;
  for (int attempt = 0; attempt < 8; attempt++) {
    Ticks before = read_counter();
    Reading reading{std::chrono::steady_clock::now(), read_counter()};
    if (reading.ticks - before >= least_gap) continue;
    least_gap = reading.ticks - before;
    best = reading;
  }
  return best;
}

const Reading& first_reading() {
  static const Reading first = read_both();
  return first;
}

double measure_microseconds_per_tick() {
  Reading first = first_reading();
  Reading last = read_both();
  while (last.time - first.time < std::chrono::milliseconds(2)) last = read_both();
  return std::chrono::duration<double, std::micro>(last.time - first.time).count() /
         static_cast<double>(last.ticks - first.ticks);
}

}  // namespace

Clock::Clock(bool counts_bytes) : counts_bytes_(counts_bytes) { first_reading(); }

double Clock::microseconds_per_tick() {
  static const double measured = measure_microseconds_per_tick();
  return measured;
}

}  // namespace weft::profiler
