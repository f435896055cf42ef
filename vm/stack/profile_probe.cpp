#include "vm/stack/profile_probe.h"

#include "vm/stack/entries.h"

namespace weft {

void attach_profile_probe(Runtime& runtime, ProfileProbe* probe) {
  bool traces_calls = probe != nullptr && probe->traces_calls;
  runtime.profile_probe = probe;
  if (runtime.traces_calls == traces_calls) return;
  if (runtime.jit) runtime.jit->drop_optimized_code();
  runtime.traces_calls = traces_calls;
  wrap_entries(runtime);
}

WEFT_TRACING Returned run_traced(Thread& thread, Value* arguments, const Executable& callee, Entry entry,
                                 uintptr_t word, Executable* executable, bool is_resumed) {
  report_enter(thread, arguments, callee, is_resumed);
  return report_exit(thread, arguments, entry(&thread, arguments, word, executable));
}

void sample_caller(Thread& thread, Value* arguments, const Builtin* returned) {
  ProfileProbe* probe = thread.runtime->profile_probe;
  if (probe == nullptr || !probe->is_sample_due.load(std::memory_order_relaxed)) return;
  Link top = std::exchange(thread.top, FrameHeader::of(arguments).caller);
  probe->on_sample(thread, returned);
  thread.top = top;
}

void sample_if_due(Thread& thread) {
  ProfileProbe* probe = thread.runtime->profile_probe;
  if (probe != nullptr && probe->is_sample_due.load(std::memory_order_relaxed)) probe->on_sample(thread, nullptr);
}

}  // namespace weft
