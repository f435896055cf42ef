// Ending a program from outside. A signal only asks for a poll; there the traceback and the reports are written, and
// the process ends without unwinding, so no script can catch it.
#pragma once

#include "vm/stack/exit_observer.h"
#include "vm/stack/runtime.h"

namespace weft::cli {

// Call this before the functions below. The observer is told before the process ends.
void prepare_to_stop(Runtime& runtime, ExitObserver& observer);

// Stops at Ctrl-C and SIGTERM, unless they are ignored or handled already. A second signal ends the process at once.
void stop_at_signals();
void stop_for_reports();  // Like stop_at_signals, and stops at SIGPIPE too.
void stop_after(double seconds);

// Lets JavaScript see a closed pipe as EPIPE. Lua programs do not check their writes, so a write from Lua still ends
// the process.
void leave_closed_pipes_to_javascript();
void die_of(Thread& thread, int signal);
bool is_being_stopped();  // By a signal, or by --max-time.

// These two are for a debugger's client. `ask_to_end` sends SIGTERM if the program has its own handler for it, and
// returns whether it did. `clean_up` runs the listeners for "exit", and closes the Lua state.
bool ask_to_end();
void clean_up(Thread& thread);

}  // namespace weft::cli
