// A coroutine that waits for a promise.
#pragma once

#include "vm/stack/builtin.h"

namespace weft::polyglot {

// The body of weft.await, which must be transparent. JavaScript must be there.
Returned await_promise(Thread& thread, Arguments arguments);

}  // namespace weft::polyglot
