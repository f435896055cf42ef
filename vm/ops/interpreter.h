// The interpreter's entry, and the shared handlers that any tier jumps to when it has no fast path.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/stack/result.h"

namespace weft {

WEFT_CONVENTION Returned enter_interpreter(Thread* thread, Value* arguments, uintptr_t count, Executable* code);

extern "C" {

// These take the site of the instruction that jumps to them, and go on in the best tier that the code has.
WEFT_CONVENTION Returned weft_take_slow_path(Thread* thread, Value* base, uintptr_t site, Executable* code);
WEFT_CONVENTION Returned weft_catch(Thread* thread, Value* base, uintptr_t site, Executable* code);
WEFT_CONVENTION Returned weft_stop_at_entry(Thread* thread, Value* base, uintptr_t site, Executable* code);
WEFT_CONVENTION Returned weft_stop_at_back_edge(Thread* thread, Value* base, uintptr_t site, Executable* code);

// Goes on at that instruction itself.
WEFT_CONVENTION Returned weft_go_on(Thread* thread, Value* base, uintptr_t site, Executable* code);
// Likewise for a frame that was suspended, which counts towards compiling it.
WEFT_CONVENTION Returned weft_go_on_resumed(Thread* thread, Value* base, uintptr_t site, Executable* code);

// These go on in the interpreter, after that instruction or at its target.
WEFT_CONVENTION Returned weft_interpret_next(Thread* thread, Value* base, uintptr_t site, Executable* code);
WEFT_CONVENTION Returned weft_interpret_target(Thread* thread, Value* base, uintptr_t site, Executable* code);

// An Entry for optimized code to fall back on before it has done anything: when it must poll, or lacks arguments.
WEFT_CONVENTION Returned weft_enter_slowly(Thread* thread, Value* arguments, uintptr_t count, Executable* code);

// Runs the frames that the innermost Thread::Rebuilt describes. Takes only the thread.
WEFT_CONVENTION Returned weft_resume_rebuilt(Thread* thread, Value*, uintptr_t, Executable*);
}

}  // namespace weft
