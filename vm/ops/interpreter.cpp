// What the interpreter does between instructions: entries, polls, probes, slow paths, errors and rebuilt frames.
#include "vm/ops/interpreter.h"

#include "vm/ops/control.h"
#include "vm/ops/dispatch.h"
#include "vm/stack/crossing.h"
#include "vm/stack/debug_probe.h"
#include "vm/stack/entries.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/profile_probe.h"

namespace weft {
namespace {

using ops::go_on_at;
using ops::interpret;
using ops::Interpreter;
using ops::kFinishers;
using ops::kHandlers;
using ops::Outcome;
using ops::Step;
using ops::Successor;

// At a function's first instruction, the word is the count of arguments.
struct InterpreterEntry : Interpreter {
  InterpreterEntry(Thread& thread, Value* base, uintptr_t word, Code& code)
      : Interpreter(thread, base, reinterpret_cast<uintptr_t>(code.instructions), code) {
    argument_count = word;
  }
};

void stand_at(Thread& thread, Value* base, const Code& code, const Instruction* instruction) {
  FrameKind kind = code.baseline != nullptr && !code.is_instrumented ? FrameKind::Baseline : FrameKind::Interpreted;
  thread.stand_at(base, site_of(kind, code, instruction));
}

// If the code has spent its budget, tells the JIT, which gives it another.
template <class Tell>
void renew_budget(Thread& thread, Code& code, Tell tell) {
  constexpr int32_t kBudgetWhileInstrumented = 1000;
  Runtime& runtime = *thread.runtime;
  if (code.budget >= 0) return;
  code.budget = runtime.jit ? kBudgetWhileInstrumented : INT32_MAX;
  if (runtime.jit && may_be_compiled(code)) tell(*runtime.jit);
  if (runtime.estimates_work) estimate_work_of_budget(thread, code);
}

// With the frame at its second instruction.
Result<void> poll_at_entry(Thread& thread, Value* base, Code& code) {
  if (!thread.has_room_until(base)) {
    // The overflow is the caller's: this frame has not begun.
    Value* arguments = arguments_of(base, code);
    if (was_called_by_script(arguments)) put_caller_on_top(thread, arguments);
    return thread.check_stack(base);
  }
  sample_caller(thread, arguments_of(base, code));
  TRY(thread.runtime->poll(thread));
  if (!wants_events(thread)) return fire_if_work_is_done(thread);
  set_hooked(code, true);
  return fire_call(thread, {0, code.description.parameter_count});
}

Result<void> report_instruction(ops::Operands operands, uint32_t index) {
  Opcode opcode = operands.code.at(index).opcode;
  TRY(fire_instruction(operands.thread, operands.code, index));
  auto first = static_cast<uint32_t>(operands.number_a());
  if (opcode == Opcode::ReturnNone) return fire_return(operands.thread, {0, 0});
  if (opcode == Opcode::Return) return fire_return(operands.thread, {first, 1});
  if (opcode != Opcode::ReturnMany) return {};
  return fire_return(operands.thread, {first, static_cast<uint32_t>(ops::value_count(operands))});
}

Result<void> run_probes(Interpreter& tier, uint32_t index) {
  Thread& thread = tier.thread;
  Code& code = tier.code;
  thread.stand_at(tier.base, tier.site());
  if (code.traps && code.traps->is_set[index]) TRY(report_trap(thread, code, index));
  if (thread.runtime->probed_threads == 0) set_hooked(code, false);
  return code.is_hooked && wants_events(thread) ? report_instruction(tier, index) : Result<void>();
}

WEFT_COLD const Instruction* restart_if_reached(Thread& thread, Value* base, const Code& code) {
  if (thread.is_terminating() || arguments_of(base, code) != thread.restart_address) return nullptr;
  thread.unwinding = Thread::Unwinding::Error;
  for (const SavedArguments::Entry& saved : thread.saved_arguments.of(thread.restart_address)) *base++ = saved.value;
  return code.instructions + 1;
}

// Gives the thread's error to the handler of an instruction. Returns where that begins, or null if there is none.
const Instruction* enter_handler(Thread& thread, Value* base, const Code& code, const Instruction* instruction) {
  if (thread.skips_handlers()) return restart_if_reached(thread, base, code);
  const Handler* handler = code.handler_at(code.index_of(instruction));
  if (handler == nullptr) return nullptr;
  base[handler->reg] = std::exchange(thread.error, Value::nil());
  return code.instructions + handler->target;
}

// Completes what a rebuilt frame was waiting for. Returns where it goes on, or null if it has returned.
const Instruction* catch_up(Thread& thread, Thread::Rebuilt& frame) {
  Value* base = frame.place().base;
  Code& code = code_of(base);
  const Instruction* instruction = instruction_at_site(code, frame.place().site);
  if (frame.continuation == Continuation::Retry) return instruction;
  if (frame.continuation != Continuation::AfterCall) {
    bool has_outcome = frame.continuation == Continuation::AfterSlowPath;
    auto outcome = has_outcome ? static_cast<Outcome::Kind>(frame.returned.payload) : Outcome::kThrew;
    frame.returned = Thrown{};
    if (outcome == Outcome::kThrew) return enter_handler(thread, base, code, instruction);
    return instruction + (outcome == Outcome::kJump ? instruction->x : 1);
  }
  Interpreter tier(thread, base, reinterpret_cast<uintptr_t>(instruction), code);
  Step step = kFinishers[static_cast<size_t>(code.at(code.index_of(instruction)).opcode)](tier, frame.returned);
  frame.returned = tier.returned;
  if (step == Step::Threw) return enter_handler(thread, base, code, instruction);
  return step == Step::Return ? nullptr : instruction + (step == Step::Jump ? instruction->x : 1);
}

// Runs the inlined frames to their ends, innermost first, and leaves `frame` describing the outermost.
[[gnu::noinline]] Thread::Rebuilt run_inlined_frames(Thread& thread) {
  Thread::Rebuilt frame = thread.rebuilt->extract(thread.rebuilt->begin()).mapped();
  for (; frame.depth > 1; frame.depth--) {
    Value* base = frame.place().base;
    Code& code = code_of(base);
    Value* arguments = arguments_of(base, code);
    FramePlace caller = caller_of(arguments);
    if (const Instruction* instruction = catch_up(thread, frame)) {
      Successor next = interpret(instruction);
      frame.returned = next.entry(&thread, base, next.word, &code);
    }
    if (thread.runtime->traces_calls) thread.runtime->profile_probe->on_exit(arguments, frame.returned.threw());
    if (crossing::converts_between(*code.description.language, *code_of(caller.base).description.language)) {
      thread.stand_at(caller.base, caller.site);
      frame.returned = crossing::finish_call(thread, *code.description.language, base, frame.returned);
    }
    frame.return_to(caller);
    frame.continuation = Continuation::AfterCall;
  }
  return frame;
}

}  // namespace

WEFT_CONVENTION Returned ops::execute_probe(Thread* thread, Value* base, uintptr_t word, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Interpreter tier(*thread, base, word, code);
  uint32_t index = code.index_of(tier.instruction);
  if (run_probes(tier, index).threw()) [[clang::musttail]]
    return weft_catch(thread, base, tier.site(), executable);
  [[clang::musttail]] return kHandlers[static_cast<size_t>(code.at(index).opcode)](thread, base, word, executable);
}

ops::SlowPath ops::slow_path_of(Opcode opcode) { return kSlowPaths[static_cast<size_t>(opcode)]; }

WEFT_CONVENTION Returned enter_interpreter(Thread* thread, Value* arguments, uintptr_t count, Executable* code) {
  if (static_cast<Code*>(code)->description.is_variadic) {
    [[clang::musttail]] return ops::execute<ops::EnterVariadic, InterpreterEntry>(thread, arguments, count, code);
  }
  [[clang::musttail]] return ops::execute<ops::Enter, InterpreterEntry>(thread, arguments, count, code);
}

WEFT_CONVENTION Returned weft_catch(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  const Instruction* handler = enter_handler(*thread, base, code, instruction_at_site(code, site));
  if (handler == nullptr) return Thrown{};
  Successor next = go_on_at(code, handler);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_go_on(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  if (thread->runtime->debug_probe != nullptr) [[unlikely]] {
    thread->stand_at(base, site);
    if (thread->runtime->poll(*thread).threw()) [[clang::musttail]]
      return weft_catch(thread, base, site, executable);
  }
  Successor next = go_on_at(code, instruction_at_site(code, site));
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_go_on_resumed(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  code.was_resumed = true;
  code.entries++;
  code.budget--;
  renew_budget(*thread, code, [&](Jit& jit) {
    thread->stand_at(base, site);
    jit.on_hot_entry(function_of(base));
  });
  [[clang::musttail]] return weft_go_on(thread, base, site, executable);
}

WEFT_CONVENTION Returned weft_stop_at_entry(Thread* thread, Value* base, uintptr_t, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  stand_at(*thread, base, code, code.instructions + 1);
  if (poll_at_entry(*thread, base, code).threw() && restart_if_reached(*thread, base, code) == nullptr) return Thrown{};
  renew_budget(*thread, code, [&](Jit& jit) { jit.on_hot_entry(function_of(base)); });
  Successor next = go_on_at(code, code.instructions + 1);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_stop_at_back_edge(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Runtime& runtime = *thread->runtime;
  const Instruction* head = instruction_at_site(code, site);
  head += head->x;
  stand_at(*thread, base, code, head);
  bool is_work_done = runtime.work_until_probe < 0;
  if (runtime.poll(*thread).threw() || fire_if_work_is_done(*thread).threw()) [[clang::musttail]]
    return weft_catch(thread, base, site_of(FrameKind::Interpreted, code, head), executable);
  // Optimized code leaves for a probe to run, and should not be away for long.
  Entry entry = is_work_done && runtime.jit && may_be_compiled(code)
                    ? runtime.jit->loop_entry(code, code.index_of(head))
                    : nullptr;
  renew_budget(*thread, code, [&](Jit& jit) { entry = jit.on_hot_loop(function_of(base), code.index_of(head)); });
  if (entry != nullptr) [[clang::musttail]]
    return entry(thread, base, 0, executable);
  Successor next = go_on_at(code, head);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_interpret_next(Thread* thread, Value* base, uintptr_t site, Executable* code) {
  Successor next = interpret(instruction_at_site(*static_cast<Code*>(code), site) + 1);
  [[clang::musttail]] return next.entry(thread, base, next.word, code);
}

WEFT_CONVENTION Returned weft_interpret_target(Thread* thread, Value* base, uintptr_t site, Executable* code) {
  const Instruction* instruction = instruction_at_site(*static_cast<Code*>(code), site);
  Successor next = interpret(instruction + instruction->x);
  [[clang::musttail]] return next.entry(thread, base, next.word, code);
}

WEFT_CONVENTION Returned weft_enter_slowly(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  Code& code = code_of(arguments);
  executable = &code;
  uintptr_t parameters = code.description.parameter_count;
  pad_with(code.description.padding, arguments, count, parameters);
  count = std::max(count, parameters);
  if (thread->runtime->debug_probe != nullptr) enter_for_debugger(*thread, arguments, count, code);
  // The margin is for optimized code, which measures the stack after it has pushed its frame.
  constexpr size_t kMargin = 256;
  bool can_retry = thread->has_room_until(arguments + count + kMargin);
  if (can_retry && thread->is_poll_due()) {
    Value* base = code.description.is_variadic ? enter_variadic_frame(arguments, count, parameters) : arguments;
    sample_caller(*thread, arguments);
    stand_at(*thread, base, code, code.instructions + 1);
    can_retry = !thread->runtime->poll_quietly(*thread) && !thread->is_poll_due();
  }
  [[clang::musttail]] return (can_retry ? code.own_entry : enter_interpreter)(thread, arguments, count, executable);
}

WEFT_CONVENTION Returned weft_resume_rebuilt(Thread* thread, Value*, uintptr_t, Executable*) {
  Thread::Rebuilt frame = run_inlined_frames(*thread);
  Value* base = frame.place().base;
  const Instruction* instruction = catch_up(*thread, frame);
  if (instruction == nullptr) return frame.returned;
  Successor next = interpret(instruction);
  [[clang::musttail]] return next.entry(thread, base, next.word, &code_of(base));
}

}  // namespace weft
