// The helpers that the common instructions call.
#pragma once

#include "jit/graph/helper.h"

namespace weft::jit::helper {

const Helper& move_values();      // (to, from, count)
const Helper& get();              // (object, key)
const Helper& get_name();         // (object, name)
const Helper& get_integer();      // (object, key)
const Helper& set_integer();      // (object, key, value) -> whether there was memory
const Helper& next_entry();       // (object, address of cursor, key and value) -> whether there was one
const Helper& metatable();        // (table) -> its metatable, or nil
const Helper& grow_overflow();    // (object, capacity)
const Helper& trace_enter();      // (executable, its frame, the caller's)
const Helper& trace_exit();       // (frame)
const Helper& survives_stress();  // (n) -> false about one time in n

// A function of the C library, such as std::sin.
template <double (*kFunction)(double)>
const Helper& real_function() {
  static const Helper kHelper("libm", +[](double number) { return kFunction(number); }, Helper::pure());
  return kHelper;
}

}  // namespace weft::jit::helper
