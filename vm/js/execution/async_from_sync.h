#pragma once

#include "vm/js/runtime/iteration.h"

namespace weft::js {

Value create_async_from_sync_iterator(Thread& thread, const IteratorRecord& record);

}  // namespace weft::js
