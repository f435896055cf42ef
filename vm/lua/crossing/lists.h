// Which tables are lists, to a language that counts from 0.
//
// A table is a list if its keys are 1 to n. To prove that takes a pass over it, so the answer is kept in its shape, and
// an access to one element only makes sure of what can be seen at a glance. A list that becomes empty is still one.
// A table that is *settled* is a list or is none for good, whatever its keys.
#pragma once

#include "vm/stack/thread.h"

namespace weft::lua {

bool is_list(Thread& thread, Object& table);
bool check_list(Thread& thread, Object& table);  // Looks at every key again.
int64_t length_of_list(Object& list);            // A settled one may have holes.
void settle(Thread& thread, Object& table, bool as_list);

}  // namespace weft::lua
