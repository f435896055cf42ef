#include "vm/stack/profile_probe.h"

#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft {
namespace {

WEFT_INLINE bool report_enter(Thread& thread, Value* arguments, const Executable& callee) {
  return thread.runtime->profile_probe->on_enter({&callee, arguments, FrameHeader::of(arguments).caller.base, false});
}

// The callee may have stopped the profiler.
WEFT_INLINE Returned report_exit(Thread& thread, Value* arguments, Returned returned) {
  if (thread.runtime->traces_calls) thread.runtime->profile_probe->on_exit(arguments, returned.threw());
  return returned;
}

WEFT_CONVENTION Returned enter_traced(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  if (code.is_lazy || !report_enter(*thread, arguments, code)) [[clang::musttail]]
    return code.own_entry(thread, arguments, count, executable);
  return report_exit(*thread, arguments, code.own_entry(thread, arguments, count, executable));
}

}  // namespace

void attach_profile_probe(Runtime& runtime, ProfileProbe* probe) {
  bool traces_calls = probe != nullptr && probe->traces_calls;
  runtime.profile_probe = probe;
  if (std::exchange(runtime.traces_calls, traces_calls) == traces_calls) return;
  runtime.entry_wrapper = traces_calls ? enter_traced : nullptr;
  for (Code* code = runtime.first_code; code != nullptr; code = code->next)
    code->entry = traces_calls ? enter_traced : code->own_entry;
  if (runtime.jit) runtime.jit->drop_optimized_code();
}

Returned run_traced(Thread& thread, Value* arguments, const Executable& callee, Entry entry, uintptr_t word,
                    Executable* executable) {
  report_enter(thread, arguments, callee);
  return report_exit(thread, arguments, entry(&thread, arguments, word, executable));
}

void sample_caller(Thread& thread, Value* arguments, const Builtin* returned) {
  ProfileProbe* probe = thread.runtime->profile_probe;
  if (probe == nullptr || !probe->is_sample_due.load(std::memory_order_relaxed)) return;
  Link top = std::exchange(thread.top, FrameHeader::of(arguments).caller);
  probe->on_sample(thread, returned);
  thread.top = top;
}

}  // namespace weft
