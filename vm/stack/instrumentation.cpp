#include "vm/stack/instrumentation.h"

#include "vm/stack/call.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft {
namespace {

template <class Event>
Result<void> fire(Thread& thread, Event event) {
  if (!wants_events(thread)) return {};
  std::shared_ptr<Probe> probe = thread.probe;  // It may detach itself.
  NoYieldScope no_yield(thread);
  thread.in_probe = true;
  thread.runtime->arm_poll(thread);
  Result<void> result = event(*probe);
  thread.in_probe = false;
  thread.runtime->arm_poll(thread);
  return result;
}

}  // namespace

void instrument(Code& code) {
  if (code.is_instrumented) return;
  code.plain_opcodes.resize(code.instruction_count);
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    code.plain_opcodes[i] = std::exchange(code.instructions[i].opcode, Opcode::Probe);
  }
  code.is_instrumented = true;
}

void remove_instrumentation(Code& code) {
  for (uint32_t i = 0; i < code.instruction_count; i++) code.instructions[i].opcode = code.plain_opcodes[i];
  code.is_instrumented = false;
}

void Thread::attach(std::shared_ptr<Probe> replacement) {
  if (probe) runtime->probed_threads--;
  probe = std::move(replacement);
  runtime->arm_poll(*this);
  if (!probe) return;
  runtime->probed_threads++;
  // Functions that it enters later are instrumented at their poll.
  for (StackWalker walker(*this); !walker.done(); walker.advance()) {
    walker.frame().deoptimize();
    if (Code* code = walker.frame().code()) instrument(*code);
  }
}

Result<void> fire_call(Thread& thread, Transfer arguments) {
  if (wants_events(thread)) thread.previous_instruction = 0;
  return fire(thread, [&](Probe& probe) { return probe.on_call(thread, arguments); });
}

Result<void> fire_return(Thread& thread, Transfer results) {
  if (!wants_events(thread)) return {};
  TRY(fire(thread, [&](Probe& probe) { return probe.on_return(thread, results); }));
  StackWalker walker(thread);
  if (walker.skip(1)) thread.previous_instruction = walker.frame().instruction().value_or(0);
  return {};
}

Result<void> fire_instruction(Thread& thread, const Code& code, uint32_t index) {
  return fire(thread, [&](Probe& probe) {
    return probe.on_instruction(thread, code, index, std::exchange(thread.previous_instruction, index));
  });
}

}  // namespace weft
