// A timer for each system thread that runs script, which sends it SIGPROF every millisecond.
#pragma once

#include <csignal>

namespace weft::profiler::sample_timers {

using Handler = void (*)(int, siginfo_t*, void*);

void start_for_this_thread(Handler handler);  // Unless it has one. It ends with the thread.
void stop_all();

}  // namespace weft::profiler::sample_timers
