#pragma once

#include "vm/stack/thread.h"

namespace weft::js {

size_t trace_limit(Thread& thread);  // From Error.stackTraceLimit.

}  // namespace weft::js
