// V8's `Error.prepareStackTrace`.
#pragma once

#include "vm/js/runtime/errors.h"

namespace weft::js {

// What Error.prepareStackTrace makes of the frames. Nil if there is none, or it is running.
Result<Value> prepare_stack(Thread& thread, Value error, std::span<const StackEntry> entries);

Result<String*> error_text(Thread& thread, Value error);  // #sec-error.prototype.tostring

}  // namespace weft::js
