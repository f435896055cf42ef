#include "vm/stack/builtin.h"

#include <algorithm>

#include "vm/stack/builtin_entry.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft {

Result<void> poll_on_builtin_entry(Thread& thread) {
  TRY(thread.check_stack(thread.stack_end()));
  TRY(thread.runtime->poll(thread));
  return fire_call(thread, {0, thread.top.position});
}

// The results have overwritten the frame, so it is made again around them.
Returned report_builtin_return(Thread& thread, Value* base, Function* function, Returned returned) {
  uint32_t count = returned.count();
  Value* results = base - kHeaderSlots;
  if (count > 1) std::copy_backward(results + 1, results + count, base + count);
  base[0] = returned.value();
  FrameHeader::of(base).function = function;
  thread.top.set(base, Link::site(FrameKind::Builtin, count));
  TRY(fire_return(thread, {0, count}));
  return return_values(base, base, count);
}

namespace {

WEFT_CONVENTION Returned run_any_builtin(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  return run_builtin(*thread, arguments, count, static_cast<Builtin*>(executable)->native);
}

// A built-in with no name is the host's own, and profiles leave it out.
const Builtin* if_named(const Executable* executable) {
  const auto* builtin = static_cast<const Builtin*>(executable);
  return builtin->name[0] != '\0' ? builtin : nullptr;
}

WEFT_TRACING WEFT_CONVENTION Returned enter_traced(Thread* thread, Value* arguments, uintptr_t count,
                                                   Executable* executable) {
  if (if_named(executable) == nullptr) [[clang::musttail]]
    return run_any_builtin(thread, arguments, count, executable);
  return run_traced(*thread, arguments, *executable, run_any_builtin, count, executable);
}

WEFT_CONVENTION Returned enter_profiled(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  if (thread->runtime->traces_calls) [[clang::musttail]]
    return enter_traced(thread, arguments, count, executable);
  if (thread->is_poll_due()) [[unlikely]]
    sample_caller(*thread, arguments);
  Returned returned = run_builtin(*thread, arguments, count, static_cast<Builtin*>(executable)->native);
  if (thread->is_poll_due()) [[unlikely]]
    sample_caller(*thread, arguments, if_named(executable));
  return returned;
}

}  // namespace

WEFT_CONVENTION Returned enter_builtin(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  if (thread->runtime->profile_probe != nullptr) [[unlikely]]
    [[clang::musttail]] return enter_profiled(thread, arguments, count, executable);
  return run_builtin(*thread, arguments, count, static_cast<Builtin*>(executable)->native);
}

}  // namespace weft
