// Coroutines, iterators and promises across the border.
#pragma once

#include "vm/stack/builtin.h"

namespace weft::polyglot {

// The bodies of weft.await, which must be transparent, and of weft.iterate. JavaScript must be there.
Returned await_promise(Thread& thread, Arguments arguments);
Returned iterate_javascript(Thread& thread, Arguments arguments);

}  // namespace weft::polyglot
