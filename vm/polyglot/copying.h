// weft.copy: a deep copy of data from either language, made of one language's own kinds of value.
#pragma once

#include "vm/stack/thread.h"

namespace weft::polyglot {

// Both are for an opaque built-in, raise errors as JavaScript does, and need both languages to be there.
Result<Value> copy_for_lua(Thread& thread, Value value, Value null);
Result<Value> copy_for_javascript(Thread& thread, Value value, Value null);

}  // namespace weft::polyglot
