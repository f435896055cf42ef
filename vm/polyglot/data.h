// What the two sides of the module `weft` share for tables and bytes.
#pragma once

#include <string_view>

#include "vm/stack/thread.h"

namespace weft::polyglot {

// Fixes whether the table is a list. Returns the reason if it cannot.
const char* try_to_settle(Thread& thread, Object& table, bool as_list);
Result<Value> buffer_with(Thread& thread, std::string_view bytes);  // Raises errors as JavaScript does.

}  // namespace weft::polyglot
