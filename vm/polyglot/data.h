// What the two sides of the module `weft` share for tables and bytes.
#pragma once

#include <string_view>

#include "vm/stack/thread.h"

namespace weft::polyglot {

const char* try_to_settle(Thread& thread, Object& table, bool as_list);  // Gives the reason if it cannot.
Result<Value> buffer_with(Thread& thread, std::string_view bytes);       // Raises errors as JavaScript does.

}  // namespace weft::polyglot
