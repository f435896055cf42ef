// V8's `Error.prepareStackTrace`.
#pragma once

#include "vm/js/runtime/errors.h"

namespace weft::js {

// Calls Error.prepareStackTrace with the frames, and gives its result. Nil if the program has set no such function, or
// if that function is already running.
Result<Value> prepare_stack(Thread& thread, Value error, std::span<const StackEntry> entries);

Result<String*> error_text(Thread& thread, Value error);  // #sec-error.prototype.tostring

}  // namespace weft::js
