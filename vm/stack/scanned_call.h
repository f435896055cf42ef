// Calls for C++ code that holds cells in its locals although it may be no built-in, such as the slow path of an
// instruction. The callee and its arguments are at `call_base`, above the top frame's live values.
#pragma once

#include "vm/stack/thread.h"

namespace weft {

Function* top_function(const Thread& thread);  // Null if it has no frame.

// Scans nothing, so the callee can yield.
Returned call_from_top(Thread& thread, Function& callee, Value* call_base, uint32_t count);

// The machine stack is scanned conservatively while these run, and nothing can yield across them.
Returned call_scanned(Thread& thread, Function& callee, Value* call_base, uint32_t count);
void run_scanned(Thread& thread, void (*body)(void*), void* context);

template <class Body>
auto scanned(Thread& thread, Body body) {
  decltype(body()) result = Thrown{};
  auto run = [&] { result = body(); };
  run_scanned(thread, [](void* context) { (*static_cast<decltype(run)*>(context))(); }, &run);
  return result;
}

}  // namespace weft
