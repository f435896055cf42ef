// What happens around a built-in's C++ function.
#pragma once

#include "vm/stack/builtin.h"
#include "vm/stack/runtime.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {

WEFT_COLD Result<void> poll_on_builtin_entry(Thread& thread);
WEFT_COLD Returned report_builtin_return(Thread& thread, Value* base, Function* function, Returned returned);

WEFT_INLINE Returned run_builtin(Thread& thread, Value* arguments, uintptr_t count, Builtin::Native native) {
  Function* function = FrameHeader::of(arguments).function;
  thread.top.set(arguments, Link::site(FrameKind::Builtin, static_cast<uint32_t>(count)));
  thread.builtin_frame = __builtin_frame_address(0);
  uintptr_t used = reinterpret_cast<uintptr_t>(arguments) - machine::stack_pointer();
  if (used > thread.poll_word.load(std::memory_order_relaxed)) [[unlikely]]
    TRY(poll_on_builtin_entry(thread));
  Returned returned = native(thread, {arguments, count});
  if (thread.probe && !returned.threw()) [[unlikely]]
    return report_builtin_return(thread, arguments, function, returned);
  return returned;
}

template <Builtin::Native kNative>
WEFT_CONVENTION Returned enter_inlined(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  if (thread->runtime->profile_probe != nullptr) [[unlikely]]
    [[clang::musttail]] return enter_builtin(thread, arguments, count, executable);
  return run_builtin(*thread, arguments, count, kNative);
}

// A built-in that switches stacks. After a switch the processor mispredicts every return, so its C++ function is
// inlined into its entry, which leaves only one machine frame to return from.
template <Builtin::Native kNative>
constexpr Builtin switching_builtin(const char* name) {
  Builtin builtin(name, kNative, Builtin::kTransparent);
  builtin.entry = enter_inlined<kNative>;
  return builtin;
}

}  // namespace weft
