// Private names, which are symbols that no reflection lists and that no proxy or prototype sees.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

enum MethodFlags : uint8_t { kIsGetter = 1, kIsSetter = 2, kIsEnumerable = 4, kNeedsName = 8 };

Result<Value> get_private(Thread& thread, Value base, Symbol* name);
Result<void> set_private(Thread& thread, Value base, Symbol* name, Value value);
Result<void> add_private(Thread& thread, Value base, Symbol* name, Value value, Attributes attributes);

}  // namespace weft::js
