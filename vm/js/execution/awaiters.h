// The async functions that wait for the job that is running, through however many promises.
#pragma once

#include "vm/js/execution/coroutine.h"

namespace weft::js {

// The nearest first. It ends at a promise that several wait for, since none of them is then the caller.
std::vector<const Coroutine*> find_awaiters(Thread& thread, size_t limit);

}  // namespace weft::js
