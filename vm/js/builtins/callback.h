#pragma once

#include "vm/js/runtime/function.h"
#include "vm/stack/scanned_call.h"

namespace weft::js {

// As `call`, but faster, for a built-in that calls back in a loop. It stores the arguments straight into the callee's
// frame. Copying them through a list would load each value whole just after storing it in halves, and that stalls the
// processor for longer than a small callback runs.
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

// As `call_back`, but a coroutine can yield across the call. Meanwhile the collector does not scan the built-in's C++
// locals, so whatever the built-in needs afterwards must be reachable from `held`, from `arguments` or from its own
// arguments. The call may never return, so the built-in must not rely on a destructor.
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
