// Where a call or an error passes from one language to another. Each step asks the Protocol of the languages involved.
#pragma once

#include <optional>
#include <string>

#include "vm/stack/result.h"

namespace weft {

struct CallCache;
class Language;

namespace crossing {

// For a call instruction at Thread::top that expects a plain function, and has an Instance. It adds no frame.
Returned call_instance(Thread& thread, const Language& caller, Value* call_base, uint32_t count, CallCache& cache);

bool converts_between(const Language& callee, const Language& caller);  // If not, a call between them is a plain one.

// The way back from a call that was inlined across languages and then deoptimized. The caller is at Thread::top.
Returned finish_call(Thread& thread, const Language& callee, const Value* callee_base, Returned returned);

void note_error(Thread& thread, Value error);  // At the throw.
// For a traceback, if the value is an error object: its message, and then its frames that have left the stack.
std::optional<std::string> describe_error(Thread& thread, Value error);

}  // namespace crossing
}  // namespace weft
