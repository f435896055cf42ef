// A timer for each system thread that runs script, which sends it SIGPROF.
#pragma once

#include <csignal>

namespace weft::profiler::sample_timers {

using Handler = void (*)(int, siginfo_t*, void*);

// One that counts the processor's time never interrupts a wait. But it fires only at the kernel's ticks, which are
// usually 4 ms apart.
enum class Counting : bool { WallTime, ProcessorTime };

void start_for_this_thread(Handler handler, Counting counting);  // Unless it has one. It ends with the thread.
void pause_for_this_thread();                                    // Safe in the handler.
void resume_for_this_thread();                                   // If it is paused.
void stop_all();

}  // namespace weft::profiler::sample_timers
