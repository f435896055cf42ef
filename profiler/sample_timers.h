// A timer for each system thread that runs script, which sends it SIGPROF.
#pragma once

#include <chrono>
#include <csignal>

namespace weft::profiler::sample_timers {

using Handler = void (*)(int, siginfo_t*, void*);

// A timer that counts processor time never interrupts a wait, but it fires only at the kernel's ticks, which are
// usually 4 ms apart.
enum class Counting : bool { WallTime, ProcessorTime };

constexpr std::chrono::microseconds kFirstInterval{1000};

// Does nothing if the thread has a timer. The timer ends with the thread.
void start_for_this_thread(Handler handler, Counting counting);
void set_interval_for_this_thread(std::chrono::microseconds interval);  // Less than a second.
void pause_for_this_thread();  // Until either function above is called. Safe in the signal's handler.
void stop_all();

}  // namespace weft::profiler::sample_timers
