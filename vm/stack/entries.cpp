#include "vm/stack/entries.h"

#include "vm/stack/profile_probe.h"
#include "vm/stack/script_frame.h"

namespace weft {
namespace {

WEFT_CONVENTION Returned enter_debugged(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  enter_for_debugger(*thread, arguments, count, code);
  [[clang::musttail]] return code.own_entry(thread, arguments, count, executable);
}

WEFT_TRACING WEFT_CONVENTION Returned enter_traced(Thread* thread, Value* arguments, uintptr_t count,
                                                   Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  if (thread->runtime->debug_probe != nullptr) [[unlikely]]
    enter_for_debugger(*thread, arguments, count, code);
  if (code.is_lazy || !report_enter(*thread, arguments, code)) [[clang::musttail]]
    return code.own_entry(thread, arguments, count, executable);
  return report_exit(*thread, arguments, code.own_entry(thread, arguments, count, executable));
}

}  // namespace

void set_entry(Runtime& runtime, Code& code, Entry entry, Tier tier) {
  // Optimized code has its arguments in its frame states.
  bool is_wrapped = runtime.traces_calls || (runtime.debug_probe != nullptr && tier != Tier::Optimized);
  code.own_entry = entry;
  code.entry = is_wrapped ? runtime.entry_wrapper : entry;
}

void wrap_entries(Runtime& runtime) {
  runtime.entry_wrapper = runtime.debug_probe != nullptr ? enter_debugged : nullptr;
  if (runtime.traces_calls) runtime.entry_wrapper = enter_traced;
  for (Code* code = runtime.first_code; code != nullptr; code = code->next)
    set_entry(runtime, *code, code->own_entry, Tier::Baseline);
}

void enter_for_debugger(Thread& thread, Value* arguments, size_t count, const Code& code) {
  if (code.is_lazy) return;
  if (!code.is_known_to_debugger) thread.runtime->call_tools();
  const CodeDescription& description = code.description;
  pad_with(description.padding, arguments, count, description.parameter_count);
  thread.saved_arguments.push(arguments, {arguments, description.parameter_count});
}

}  // namespace weft
