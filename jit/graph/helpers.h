// The helpers that the common instructions call.
#pragma once

#include "jit/graph/memory.h"

namespace weft::jit::helper {

template <class Function>
const void* address_of(Function* function) {
  return reinterpret_cast<const void*>(function);
}

const Helper& move_values();      // (to, from, count)
const Helper& get();              // (object, key)
const Helper& get_name();         // (object, name)
const Helper& get_integer();      // (object, key)
const Helper& set_integer();      // (object, key, value) -> whether there was memory
const Helper& next_entry();       // (object, address of cursor, key and value) -> whether there was one
const Helper& grow_overflow();    // (object, capacity)
const Helper& trace_enter();      // (executable, its frame, the caller's)
const Helper& trace_exit();       // (frame)
const Helper& survives_stress();  // For --stress=deopt: false now and then.

}  // namespace weft::jit::helper
