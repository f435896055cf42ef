// Which tables are lists, to a language that counts from 0.
//
// A table is a list if its keys are 1 to n. Proving that takes a pass over the table, so the answer is kept in its
// shape, and an access to one element makes only cheap checks. A list that becomes empty is still a list. For a table
// that is *settled*, the answer is fixed for good, whatever its keys.
#pragma once

#include "vm/stack/thread.h"

namespace weft::lua {

bool is_list(Thread& thread, Object& table);
bool check_list(Thread& thread, Object& table);  // Looks at every key again.
int64_t length_of_list(Object& list);            // A settled one may have holes.
void settle(Thread& thread, Object& table, bool as_list);

}  // namespace weft::lua
