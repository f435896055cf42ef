// An error's frames are recorded when it is made, but its `stack` is an accessor until it is first read. So the text
// has the name and the message that were set in between, and an error that nobody looks at is never formatted.
#pragma once

#include "vm/js/runtime/errors.h"

namespace weft {
class Frame;
}

namespace weft::js {

StackEntry entry_for(const Frame& frame);
std::string format_entry(const StackEntry& entry);         // The text that follows "at" in a trace.
std::string format_eval_origin(const StackEntry& caller);  // The `origin` of a Source that `caller` evaluates.

size_t trace_limit(Thread& thread);  // From Error.stackTraceLimit.

std::string peek_stack(Thread& thread, const Object& error);  // Without Error.prepareStackTrace: no script runs.

inline constexpr std::string_view kSuperWasNotCalled =
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor";

// For the check of a constructor's result, which the specification makes after the constructor has returned.
Thrown throw_in_realm_of_caller(Thread& thread, Intrinsic type, std::string_view message);

}  // namespace weft::js
