// The interpreter is the instructions' handlers, chained by tail calls through a table.
#pragma once

#include <bit>

#include "vm/ops/handler.h"

namespace weft::ops {

struct Interpreter;

// By opcode. They cover every language, so vm/interpreter defines them, above all the languages.
extern const Entry kHandlers[kOpcodeCount];
extern const SlowPath kSlowPaths[kOpcodeCount];
extern Step (*const kFinishers[kOpcodeCount])(Interpreter&, Returned);

WEFT_INLINE Successor interpret(const Instruction* instruction) {
  return {kHandlers[static_cast<size_t>(instruction->opcode)], reinterpret_cast<uintptr_t>(instruction)};
}

// Interpreted and baseline frames are alike, so after any stop a frame goes on in the better of the two.
WEFT_INLINE Successor go_on_at(const Code& code, const Instruction* instruction) {
  if (code.baseline != nullptr && !code.is_instrumented) return {code.baseline[code.index_of(instruction)], 0};
  return interpret(instruction);
}

// The Tier that decodes operands as it goes. The word that one handler passes to the next is its instruction.
struct Interpreter : Operands {
  static constexpr bool kIsCompiled = false;

  Interpreter(Thread& thread, Value* base, uintptr_t word, Code& code)
      : Operands(thread, base, std::bit_cast<const Instruction*>(word), code) {}

  uint64_t site() const { return site_of(FrameKind::Interpreted, code, instruction); }
  Successor next() const { return interpret(instruction + 1); }
  Successor target() const { return interpret(instruction + instruction->x); }
  static Successor at(const Instruction* where) { return interpret(where); }
};

// The handler of Probe: it tells the debugger or the hook, then runs the instruction that was overlaid.
WEFT_CONVENTION Returned execute_probe(Thread* thread, Value* base, uintptr_t word, Executable* executable);

}  // namespace weft::ops
