// A program that waits inside a C module reaches no poll, perhaps for hours. But while it is in a system call, it is as
// safe to inspect as if the module had called the C API. So the handler of the debugger's signal does the poll's work
// itself. No tool's signal may make that system call fail.
//
// Each function is for a signal handler, and takes the handler's third argument.
#pragma once

namespace weft {

class Thread;

bool is_in_wait(void* signal_context);
Thread* thread_in_foreign_wait(void* signal_context);  // Null unless the signal interrupted a C module's wait.
// If the signal has made the system call fail with EINTR, arranges for the call to be made again.
void resume_wait(void* signal_context);

}  // namespace weft
