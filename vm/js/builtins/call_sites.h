// V8's `Error.prepareStackTrace`, and the call sites that it is given.
#pragma once

#include "vm/js/runtime/errors.h"

namespace weft::js {

// If a script has set that function, its result becomes the `stack`. The frames start below that of `above`.
Result<void> prepare_stack(Thread& thread, Object& error, Value above);

}  // namespace weft::js
