// The interpreter is the instructions' handlers, chained by tail calls through a table.
#include "vm/ops/interpreter.h"

#include "vm/ops/handler.h"
#include "vm/ops/instructions.h"
#include "vm/stack/crossing.h"
#include "vm/stack/instrumentation.h"

namespace weft {
namespace {

using ops::Outcome;
using ops::Step;
using ops::Successor;

extern const Entry kHandlers[kOpcodeCount];

WEFT_INLINE Successor interpret(const Instruction* instruction) {
  return {kHandlers[static_cast<size_t>(instruction->opcode)], reinterpret_cast<uintptr_t>(instruction)};
}

struct Interpreter : ops::Operands {
  static constexpr bool kIsCompiled = false;

  Interpreter(Thread& thread, Value* base, uintptr_t word, Code& code)
      : Operands(thread, base, std::bit_cast<const Instruction*>(word), code) {}

  uint64_t site() const { return Link::site(FrameKind::Interpreted, position_of(code, instruction)); }
  Successor next() const { return interpret(instruction + 1); }
  Successor target() const { return interpret(instruction + instruction->x); }
};

// At a function's first instruction, the word is the count of arguments.
struct InterpreterEntry : Interpreter {
  InterpreterEntry(Thread& thread, Value* base, uintptr_t word, Code& code)
      : Interpreter(thread, base, reinterpret_cast<uintptr_t>(code.instructions), code) {
    argument_count = word;
  }
};

WEFT_INLINE const Instruction* instruction_of(const Code& code, uintptr_t site) {
  return instruction_at(code, static_cast<uint32_t>(site >> 32));
}

// Interpreted and baseline frames are alike, so after any stop a frame goes on in the better of the two.
WEFT_INLINE Successor go_on_at(const Code& code, const Instruction* instruction) {
  if (code.baseline != nullptr && !code.is_instrumented) return {code.baseline[code.index_of(instruction)], 0};
  return interpret(instruction);
}

void stand_at(Thread& thread, Value* base, const Code& code, const Instruction* instruction) {
  FrameKind kind = code.baseline != nullptr && !code.is_instrumented ? FrameKind::Baseline : FrameKind::Interpreted;
  thread.top.set(base, Link::site(kind, position_of(code, instruction)));
}

// Whether the JIT should hear of this code now.
bool has_become_hot(Runtime& runtime, Code& code) {
  constexpr int32_t kBudgetWhileInstrumented = 1000;
  if (code.budget >= 0) return false;
  code.budget = runtime.jit ? kBudgetWhileInstrumented : INT32_MAX;
  return runtime.jit && !code.is_instrumented;
}

// With the frame at its second instruction.
Result<void> poll_at_entry(Thread& thread, Value* base, Code& code) {
  if (!thread.has_room_until(base)) {
    // The overflow is the caller's: this frame has not begun.
    const Link& caller = FrameHeader::of(arguments_of(base, code)).caller;
    if (caller.kind == FrameKind::Interpreted || caller.kind == FrameKind::Baseline ||
        caller.kind == FrameKind::Optimized) {
      thread.top.set(caller.base, Link::site(caller.kind, caller.position));
    }
    return thread.check_stack(base);
  }
  TRY(thread.runtime->poll(thread));
  if (!wants_events(thread)) return {};
  instrument(code);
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

WEFT_CONVENTION Returned execute_probe(Thread* thread, Value* base, uintptr_t word, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Interpreter tier(*thread, base, word, code);
  uint32_t index = code.index_of(tier.instruction);
  if (thread->runtime->probed_threads == 0) {
    remove_instrumentation(code);
  } else if (wants_events(*thread)) {
    thread->top.set(base, tier.site());
    TRY(report_instruction(tier, index));
  }
  [[clang::musttail]] return kHandlers[static_cast<size_t>(code.at(index).opcode)](thread, base, word, executable);
}

template <class Op>
constexpr Entry handler_of() {
  if constexpr (std::is_same_v<Op, ops::Probe>) return execute_probe;
  return ops::execute<Op, Interpreter>;
}

template <class Op>
WEFT_CONVENTION Outcome run_slow_path(Thread* thread, Value* base, const Instruction* instruction, Code* code) {
  ops::Operands operands(*thread, base, instruction, *code);
  return Op::slow(operands);
}

template <class Op>
constexpr ops::SlowPath slow_path() {
  if constexpr (requires { &Op::slow; }) return run_slow_path<Op>;
  return nullptr;
}

template <class Op>
Step finish(Interpreter& tier, Returned returned) {
  if constexpr (requires { Op::finish(tier, returned); }) return ops::finish_call<Op>(tier, returned);
  __builtin_unreachable();
}

#define WEFT_HANDLER(name, ...) handler_of<ops::name>(),
#define WEFT_SLOW_PATH(name, ...) slow_path<ops::name>(),
#define WEFT_FINISH(name, ...) finish<ops::name>,
constexpr Entry kHandlers[kOpcodeCount] = {WEFT_INSTRUCTIONS(WEFT_HANDLER)};
constexpr ops::SlowPath kSlowPaths[kOpcodeCount] = {WEFT_INSTRUCTIONS(WEFT_SLOW_PATH)};
constexpr Step (*kFinishers[kOpcodeCount])(Interpreter&, Returned) = {WEFT_INSTRUCTIONS(WEFT_FINISH)};

// Gives the thread's error to the handler of an instruction. Returns where that begins, or null if there is none.
const Instruction* enter_handler(Thread& thread, Value* base, const Code& code, const Instruction* instruction) {
  const Handler* handler = code.handler_at(code.index_of(instruction));
  if (handler == nullptr) return nullptr;
  base[handler->reg] = std::exchange(thread.error, Value::nil());
  return code.instructions + handler->target;
}

// Completes what a rebuilt frame was waiting for. Returns where it goes on, or null if it has returned.
const Instruction* catch_up(Thread& thread, Thread::Rebuilt& frame) {
  Code& code = code_of(frame.innermost.base);
  const Instruction* instruction = instruction_at(code, frame.innermost.position);
  if (frame.continuation == Continuation::Retry) return instruction;
  if (frame.continuation == Continuation::AfterSlowPath) {
    auto outcome = static_cast<Outcome::Kind>(frame.returned.payload);
    frame.returned = Thrown{};
    if (outcome == Outcome::kThrew) return enter_handler(thread, frame.innermost.base, code, instruction);
    return instruction + (outcome == Outcome::kJump ? instruction->x : 1);
  }
  Interpreter tier(thread, frame.innermost.base, reinterpret_cast<uintptr_t>(instruction), code);
  Step step = kFinishers[static_cast<size_t>(code.at(code.index_of(instruction)).opcode)](tier, frame.returned);
  frame.returned = tier.returned;
  if (step == Step::Threw) return enter_handler(thread, frame.innermost.base, code, instruction);
  return step == Step::Return ? nullptr : instruction + (step == Step::Jump ? instruction->x : 1);
}

// Runs the inlined frames to their ends, innermost first, and leaves `frame` describing the outermost.
[[gnu::noinline]] Thread::Rebuilt run_inlined_frames(Thread& thread) {
  Thread::Rebuilt frame = thread.rebuilt.extract(thread.rebuilt.begin()).mapped();
  for (; frame.depth > 1; frame.depth--) {
    Value* base = frame.innermost.base;
    Code& code = code_of(base);
    Link caller = FrameHeader::of(arguments_of(base, code)).caller;
    if (const Instruction* instruction = catch_up(thread, frame)) {
      Successor next = interpret(instruction);
      frame.returned = next.entry(&thread, base, next.word, &code);
    }
    if (code.description.language != code_of(caller.base).description.language) {
      thread.top.set(caller.base, Link::site(caller.kind, caller.position));
      frame.returned = thread.runtime->crossing->finish_call(thread, base, frame.returned);
    }
    frame.innermost = caller;
    frame.continuation = Continuation::AfterCall;
  }
  return frame;
}

}  // namespace

ops::SlowPath ops::slow_path_of(Opcode opcode) { return kSlowPaths[static_cast<size_t>(opcode)]; }

WEFT_CONVENTION Returned enter_interpreter(Thread* thread, Value* arguments, uintptr_t count, Executable* code) {
  if (static_cast<Code*>(code)->description.is_variadic) {
    [[clang::musttail]] return ops::execute<ops::EnterVariadic, InterpreterEntry>(thread, arguments, count, code);
  }
  [[clang::musttail]] return ops::execute<ops::Enter, InterpreterEntry>(thread, arguments, count, code);
}

WEFT_CONVENTION Returned weft_take_slow_path(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  const Instruction* instruction = instruction_of(code, site);
  Opcode opcode = code.is_instrumented ? code.plain_opcodes[code.index_of(instruction)] : instruction->opcode;
  thread->top.set(base, site);
  Outcome::Kind outcome = kSlowPaths[static_cast<size_t>(opcode)](thread, base, instruction, &code).kind();
  if (outcome == Outcome::kThrew) [[clang::musttail]]
    return weft_catch(thread, base, site, executable);
  Successor next = go_on_at(code, instruction + (outcome == Outcome::kJump ? instruction->x : 1));
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_catch(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  const Instruction* handler = enter_handler(*thread, base, code, instruction_of(code, site));
  if (handler == nullptr) return Thrown{};
  Successor next = go_on_at(code, handler);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_go_on(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Successor next = go_on_at(code, instruction_of(code, site));
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_stop_at_entry(Thread* thread, Value* base, uintptr_t, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  stand_at(*thread, base, code, code.instructions + 1);
  TRY(poll_at_entry(*thread, base, code));
  if (has_become_hot(*thread->runtime, code)) thread->runtime->jit->on_hot_entry(*FrameHeader::of(base).function);
  Successor next = go_on_at(code, code.instructions + 1);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_stop_at_back_edge(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Runtime& runtime = *thread->runtime;
  const Instruction* head = instruction_of(code, site);
  head += head->x;
  stand_at(*thread, base, code, head);
  if (runtime.poll(*thread).threw()) [[clang::musttail]]
    return weft_catch(thread, base, Link::site(FrameKind::Interpreted, position_of(code, head)), executable);
  if (has_become_hot(runtime, code)) {
    if (Entry entry = runtime.jit->on_hot_loop(*FrameHeader::of(base).function, code.index_of(head))) {
      [[clang::musttail]] return entry(thread, base, 0, executable);
    }
  }
  Successor next = go_on_at(code, head);
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

WEFT_CONVENTION Returned weft_interpret_next(Thread* thread, Value* base, uintptr_t site, Executable* code) {
  Successor next = interpret(instruction_of(*static_cast<Code*>(code), site) + 1);
  [[clang::musttail]] return next.entry(thread, base, next.word, code);
}

WEFT_CONVENTION Returned weft_interpret_target(Thread* thread, Value* base, uintptr_t site, Executable* code) {
  const Instruction* instruction = instruction_of(*static_cast<Code*>(code), site);
  Successor next = interpret(instruction + instruction->x);
  [[clang::musttail]] return next.entry(thread, base, next.word, code);
}

WEFT_CONVENTION Returned weft_enter_slowly(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  Code& code = code_of(arguments);
  executable = &code;
  uintptr_t parameters = code.description.parameter_count;
  pad_with(code.description.padding, arguments, count, parameters);
  count = std::max(count, parameters);
  // The margin is for optimized code, which measures the stack after it has pushed its frame.
  constexpr size_t kMargin = 256;
  bool can_retry = thread->has_room_until(arguments + count + kMargin);
  if (can_retry && thread->poll_word.load(std::memory_order_relaxed) == 0) {
    Value* base = code.description.is_variadic ? enter_variadic_frame(arguments, count, parameters) : arguments;
    stand_at(*thread, base, code, code.instructions + 1);
    can_retry = !thread->runtime->poll_quietly(*thread) && thread->poll_word.load(std::memory_order_relaxed) != 0;
  }
  [[clang::musttail]] return (can_retry ? code.entry : enter_interpreter)(thread, arguments, count, executable);
}

WEFT_CONVENTION Returned weft_resume_rebuilt(Thread* thread, Value*, uintptr_t, Executable*) {
  Thread::Rebuilt frame = run_inlined_frames(*thread);
  Value* base = frame.innermost.base;
  const Instruction* instruction = catch_up(*thread, frame);
  if (instruction == nullptr) return frame.returned;
  Successor next = interpret(instruction);
  [[clang::musttail]] return next.entry(thread, base, next.word, &code_of(base));
}

}  // namespace weft
