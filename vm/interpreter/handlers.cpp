// Instantiates every instruction of every language for the interpreter.
#include "vm/interpreter/instructions.h"
#include "vm/ops/dispatch.h"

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
