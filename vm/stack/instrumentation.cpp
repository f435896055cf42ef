#include "vm/stack/instrumentation.h"

#include "vm/bytecode/traps.h"
#include "vm/stack/call.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/slowdown.h"
#include "vm/stack/walker.h"

namespace weft {
namespace {

// While work is estimated, budgets are short, and each entry or back-edge counts as a few instructions.
constexpr int32_t kShortBudget = 400, kInstructionsPerTick = 6;

constexpr Slowdown kHook{
    "a hook was set, so code is interpreted while it is there, or for a count, keeps count ever after",
    "set hooks only while you need them"};

template <class Event>
Result<void> fire(Thread& thread, Event event, bool (*is_wanted)(const Thread&) = wants_events) {
  if (!is_wanted(thread)) return {};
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

void set_hooked(Code& code, bool is_hooked) {
  if (std::exchange(code.is_hooked, is_hooked) != is_hooked) overlay_opcodes(code);
}

void overlay_opcodes(Code& code) {
  std::span instructions(code.instructions, code.instruction_count);
  if (code.plain_opcodes.empty()) {
    for (const Instruction& instruction : instructions) code.plain_opcodes.push_back(instruction.opcode);
  }
  for (uint32_t i = 0; i < instructions.size(); i++) {
    bool is_overlaid = code.is_hooked || (code.traps && code.traps->is_set[i]);
    instructions[i].opcode = is_overlaid ? Opcode::Probe : code.plain_opcodes[i];
  }
  code.is_instrumented = code.is_hooked || code.traps;
}

void Thread::attach(std::shared_ptr<Probe> replacement) {
  if (has_exact_probe(*this)) runtime->probed_threads--;
  probe = std::move(replacement);
  runtime->arm_poll(*this);
  if (!probe) return;
  runtime->probed_threads++;
  confirm_slowdown(*runtime, kHook);
  // Functions that it enters later are instrumented at their poll.
  for (StackWalker walker(*this); !walker.done(); walker.advance()) {
    walker.frame().deoptimize();
    if (Code* code = walker.frame().code()) set_hooked(*code, true);
  }
}

void turn_to_estimates(Thread& thread, int64_t work_until_first) {
  Runtime& runtime = *thread.runtime;
  thread.probe->takes_estimates = true;
  runtime.probed_threads--;
  runtime.work_until_probe = work_until_first;
  if (!std::exchange(runtime.estimates_work, true) && runtime.jit) runtime.jit->drop_optimized_code();
  if (!thread.is_active()) return;  // It is a new coroutine of a thread that already takes estimates.
  for (Code* code = runtime.first_code; code != nullptr; code = code->next)
    code->budget = std::min(code->budget, kShortBudget);
}

void estimate_work_of_budget(Thread& thread, Code& code) {
  code.budget = std::min(code.budget, kShortBudget);
  thread.runtime->work_until_probe -= (int64_t{code.budget} + 1) * kInstructionsPerTick;
  thread.runtime->arm_poll(thread);
}

Result<void> fire_if_work_is_done(Thread& thread) {
  if (thread.runtime->work_until_probe >= 0) return {};
  return fire(thread, [&](Probe& probe) { return probe.on_work_done(thread); }, wants_estimates);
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
