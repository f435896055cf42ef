// The async functions that wait for the job that is running, through however many promises.
#pragma once

#include "vm/js/execution/coroutine.h"

namespace weft::js {

// The nearest comes first. The list ends at a promise with several waiters, since none of those is the one caller.
std::vector<const Coroutine*> find_awaiters(Thread& thread, size_t limit);

}  // namespace weft::js
