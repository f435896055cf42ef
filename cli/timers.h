// Signal handlers, and timers that a script cannot take over: their signals have no names in `process.on`, and a C
// module that calls `alarm` leaves them alone.
#pragma once

#include <csignal>
#include <cstdint>
#include <ctime>

namespace weft::cli {

enum class Timer : uint8_t { TimeLimit, SlowMotion, Grace };

inline int signal_of(Timer timer) { return SIGRTMIN + static_cast<int>(timer); }

void handle_signal(int signal, unsigned flags, void (*handler)(int));
void start_timer(Timer timer, clockid_t clock, double first_seconds, double later_seconds);

// --slow-motion: from now on, whatever is computed takes so many times as long, by every clock.
inline constexpr int kSlowMotionFactor = 3;
void start_slow_motion();

}  // namespace weft::cli
