// The interpreter's entry, and the shared handlers that compiled code jumps to when it has no fast path.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/stack/result.h"

namespace weft {

WEFT_CONVENTION Returned enter_interpreter(Thread* thread, Value* arguments, uintptr_t count, Executable* code);

}  // namespace weft
