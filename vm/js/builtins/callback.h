#pragma once

#include "vm/js/runtime/function.h"
#include "vm/stack/scanned_call.h"

namespace weft::js {

// As `call`, for a built-in's loop. The arguments go from registers straight to their slots: a copy through a list
// reads as a whole what was just written in halves, and that stall costs more than a small callback does.
template <class... Values>
WEFT_INLINE Result<Value> call_back(Thread& thread, Value callee, Value receiver, Values... arguments) {
  Function* function = as<Function>(callee);
  if (!function || !thread.is_in_builtin()) [[unlikely]]
    return call(thread, callee, receiver, {arguments...});
  Value* call_base = thread.stack_end();
  Value* next = call_base + kHeaderSlots;
  *next = receiver;
  ((*++next = arguments), ...);
  return TRY(call_scanned(thread, function->body, call_base, sizeof...(arguments) + 1));
}

// The same, but a coroutine can yield across it. No local of the built-in is scanned meanwhile, so `held`, the
// arguments and the built-in's own must keep alive all that it needs. It may never return, so nothing may wait for a
// destructor.
template <class... Values>
WEFT_INLINE Result<Value> call_back_holding(Thread& thread, Value held, Value callee, Value receiver,
                                            Values... arguments) {
  if (!thread.is_yieldable() || !thread.is_in_builtin()) [[likely]]
    return call_back(thread, callee, receiver, arguments...);
  thread.push(held);
  Value* first = thread.stack_end();
  (thread.push(arguments), ...);
  Value answer = TRY(forward_call(thread, callee, receiver, std::span<const Value>(first, sizeof...(arguments))));
  thread.pop_to(first - 1);
  return answer;
}

}  // namespace weft::js
