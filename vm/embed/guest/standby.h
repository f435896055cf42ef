// The debugger is served by runtimes as they run script, and a host may run none for hours, or close each state after
// one request. So a host that may be debugged gets a *standby*: an empty runtime on a thread of its own. The tools see
// it as the first runtime, and it answers whenever no other does. It also takes the signal with which a client asks to
// attach, so the host's own threads are never interrupted, and no handler is installed.
#pragma once

#include <string>

#include "vm/embed/guest/guest_options.h"

namespace weft::embed {

// Call it before any other runtime is made. With --debug-wait it returns once a client is ready. Returns an error's
// text, or nothing.
std::string start_standby(const GuestOptions& options);
bool is_standby_thread();

}  // namespace weft::embed
