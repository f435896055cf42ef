// Instantiates every instruction of every language for the interpreter.
#include "vm/interpreter/instructions.h"
#include "vm/ops/dispatch.h"
#include "vm/stack/profile_probe.h"

namespace weft::ops {
namespace {

template <class Op>
constexpr Entry handler_of() {
  if constexpr (std::is_same_v<Op, Probe>) return execute_probe;
  return execute<Op, Interpreter>;
}

template <class Op>
WEFT_CONVENTION Outcome run_slow_path(Thread* thread, Value* base, const Instruction* instruction, Code* code) {
  Operands operands(*thread, base, instruction, *code);
  return Op::slow(operands);
}

template <class Op>
constexpr SlowPath slow_path() {
  if constexpr (requires { &Op::slow; }) return run_slow_path<Op>;
  return nullptr;
}

template <class Op>
Step finish(Interpreter& tier, Returned returned) {
  if constexpr (requires { Op::finish(tier, returned); }) return finish_call<Op>(tier, returned);
  __builtin_unreachable();
}

}  // namespace

#define WEFT_HANDLER(name, ...) handler_of<name>(),
#define WEFT_SLOW_PATH(name, ...) slow_path<name>(),
#define WEFT_FINISH(name, ...) finish<name>,
constexpr Entry kHandlers[kOpcodeCount] = {WEFT_INSTRUCTIONS(WEFT_HANDLER)};
constexpr SlowPath kSlowPaths[kOpcodeCount] = {WEFT_INSTRUCTIONS(WEFT_SLOW_PATH)};
constexpr Step (*kFinishers[kOpcodeCount])(Interpreter&, Returned) = {WEFT_INSTRUCTIONS(WEFT_FINISH)};

}  // namespace weft::ops

namespace weft {

// It lies here so that it is inlined in the handlers of the instructions that have no fast path.
WEFT_CONVENTION Returned weft_take_slow_path(Thread* thread, Value* base, uintptr_t site, Executable* executable) {
  using namespace ops;
  Code& code = *static_cast<Code*>(executable);
  const Instruction* instruction = instruction_at_site(code, site);
  Opcode opcode = code.is_instrumented ? code.plain_opcodes[code.index_of(instruction)] : instruction->opcode;
  WEFT_ASSERT(kSlowPaths[static_cast<size_t>(opcode)] != nullptr);
  thread->stand_at(base, site);
  Outcome::Kind outcome = kSlowPaths[static_cast<size_t>(opcode)](thread, base, instruction, &code).kind();
  if (thread->is_poll_due()) [[unlikely]] {
    thread->stand_at(base, site);
    sample_if_due(*thread);
  }
  if (outcome == Outcome::kThrew) [[clang::musttail]]
    return weft_catch(thread, base, site, executable);
  Successor next = go_on_at(code, instruction + (outcome == Outcome::kJump ? instruction->x : 1));
  [[clang::musttail]] return next.entry(thread, base, next.word, executable);
}

}  // namespace weft
