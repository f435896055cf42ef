#include "vm/stack/debug_probe.h"

#include "vm/stack/entries.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/pinning.h"
#include "vm/stack/runtime.h"

namespace weft {
namespace {

template <class Event>
Result<void> report(Thread& thread, Event event) {
  Result<void> result;
  run_pinned(thread, [&] { result = event(*thread.runtime->debug_probe); });
  return result;
}

}  // namespace

Result<void> report_trap(Thread& thread, Code& code, uint32_t index) {
  return report(thread, [&](DebugProbe& probe) { return probe.on_trap(thread, code, index); });
}

Result<void> report_poll(Thread& thread) {
  return report(thread, [&](DebugProbe& probe) { return probe.on_poll(thread); });
}

Result<void> report_throw(Thread& thread, Value error) {
  return report(thread, [&](DebugProbe& probe) { return probe.on_throw(thread, error); });
}

void attach_debug_probe(Runtime& runtime, DebugProbe* probe) {
  // Optimized code keeps arguments only if it was compiled for a debugger.
  if (runtime.jit) runtime.jit->drop_optimized_code();
  runtime.debug_probe = probe;
  for (Thread* thread = runtime.threads_with_fiber; thread != nullptr; thread = thread->next_with_fiber) {
    thread->will_change();
    thread->saved_arguments = {};
  }
  for (Code* code = runtime.first_code; code != nullptr; code = code->next) code->is_known_to_debugger = false;
  wrap_entries(runtime);
}

void set_traps(Runtime& runtime, Code& code, std::unique_ptr<Traps> traps) {
  if (traps && code.traps ? *traps == *code.traps : traps == code.traps) return;
  code.traps = std::move(traps);
  overlay_opcodes(code);
  if (runtime.jit) runtime.jit->on_traps_changed(code);
}

}  // namespace weft
