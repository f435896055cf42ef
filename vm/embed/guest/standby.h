// The debugger is served by runtimes as they run script, and a host may run none for hours, or close each state after
// one request. So a host that may be debugged gets one more runtime, which is empty, on a thread of its own. To the
// tools that is the first runtime, and it answers whenever no other does. It also takes the signal with which a client
// asks to attach, so the host's own threads are never interrupted, and no handler is installed.
#pragma once

#include <string>

#include "vm/embed/guest/guest_options.h"

namespace weft::embed {

// Before any other runtime. With --debug-wait it returns once a client is ready. Gives an error's text, or nothing.
std::string start_standby(const GuestOptions& options);
bool is_standby_thread();

}  // namespace weft::embed
