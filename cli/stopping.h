// Ending a program from outside. A signal only asks for a poll; there the traceback and the reports are written, and
// the process ends without unwinding, so no script can catch it.
#pragma once

#include "vm/stack/exit_observer.h"
#include "vm/stack/runtime.h"

namespace weft::cli {

// Before the others. The observer is told before the process ends.
void prepare_to_stop(Runtime& runtime, ExitObserver& observer);

// Ctrl-C and SIGTERM, unless they are ignored or handled already. A second one ends the process at once.
void stop_at_signals();
void stop_for_reports();  // At a closed pipe too.
void stop_after(double seconds);

// JavaScript is told of a closed pipe by EPIPE. Lua, which does not look, is still ended by it.
void leave_closed_pipes_to_javascript();
void die_of(Thread& thread, int signal);
bool is_being_stopped();  // By a signal, or by --max-time.

// For a debugger's client. The first sends SIGTERM if the program has a handler of its own, and says whether it has.
// The second runs the listeners for "exit", and closes the Lua state.
bool ask_to_end();
void clean_up(Thread& thread);

}  // namespace weft::cli
