// A program that waits inside a C module comes to no poll, and may not for hours. But while it is in a system call it
// is as safe to look at as if the module had called the C API. So the debugger's signal does the poll's work itself.
// No tool's signal may make that call fail.
//
// Each function is for a handler, and takes its third argument.
#pragma once

namespace weft {

class Thread;

bool is_in_wait(void* signal_context);
Thread* thread_in_foreign_wait(void* signal_context);  // Null unless the signal has found one.
// Arranges for the call to be made again, where it would fail with EINTR.
void resume_wait(void* signal_context);

}  // namespace weft
