#include "vm/stack/builtin.h"

#include <algorithm>

#include "vm/stack/instrumentation.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

WEFT_COLD Result<void> poll_on_entry(Thread& thread) {
  TRY(thread.check_stack(thread.stack_end()));
  TRY(thread.runtime->poll(thread));
  return fire_call(thread, {0, thread.top.position});
}

// The results have overwritten the frame, so it is made again around them.
WEFT_COLD Returned report_return(Thread& thread, Value* base, Function* function, Returned returned) {
  uint32_t count = returned.count();
  Value* results = base - kHeaderSlots;
  if (count > 1) std::copy_backward(results + 1, results + count, base + count);
  base[0] = returned.value();
  FrameHeader::of(base).function = function;
  thread.top.set(base, Link::site(FrameKind::Builtin, count));
  TRY(fire_return(thread, {0, count}));
  return return_values(base, base, count);
}

WEFT_INLINE WEFT_CONVENTION Returned run_builtin(Thread* thread, Value* arguments, uintptr_t count,
                                                 Executable* executable) {
  Function* function = FrameHeader::of(arguments).function;
  thread->top.set(arguments, Link::site(FrameKind::Builtin, static_cast<uint32_t>(count)));
  thread->builtin_frame = __builtin_frame_address(0);
  uintptr_t used = reinterpret_cast<uintptr_t>(arguments) - machine::stack_pointer();
  if (used > thread->poll_word.load(std::memory_order_relaxed)) [[unlikely]]
    TRY(poll_on_entry(*thread));
  Returned returned = static_cast<Builtin*>(executable)->native(*thread, {arguments, count});
  if (thread->probe && !returned.threw()) [[unlikely]]
    return report_return(*thread, arguments, function, returned);
  return returned;
}

WEFT_CONVENTION Returned enter_profiled(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  const auto& builtin = *static_cast<Builtin*>(executable);
  // A nameless one is the host's own.
  bool is_named = builtin.name[0] != '\0';
  if (thread->runtime->traces_calls && is_named)
    return run_traced(*thread, arguments, builtin, run_builtin, count, executable);
  if (thread->poll_word.load(std::memory_order_relaxed) == 0) sample_caller(*thread, arguments);
  Returned returned = run_builtin(thread, arguments, count, executable);
  if (thread->poll_word.load(std::memory_order_relaxed) == 0)
    sample_caller(*thread, arguments, is_named ? &builtin : nullptr);
  return returned;
}

}  // namespace

WEFT_CONVENTION Returned enter_builtin(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  if (thread->runtime->profile_probe != nullptr) [[unlikely]]
    [[clang::musttail]] return enter_profiled(thread, arguments, count, executable);
  return run_builtin(thread, arguments, count, executable);
}

}  // namespace weft
