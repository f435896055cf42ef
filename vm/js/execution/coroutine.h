// A call that can be suspended: of a generator, an async function or an async generator. It has one frame, whose live
// registers JsSuspend copies here before the function returns as any other does. To resume it is an ordinary call, to
// an entry that rebuilds the frame and goes on in the best tier that is at hand. Code::resumption instead gets a frame
// with the coroutine, the value and the mode in its first three registers, and loads the others itself.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/js/runtime/function.h"
#include "vm/object/value_array.h"

namespace weft::js {

enum class Suspension : uint8_t {
  None,  // It is running, or it has ended.
  Start,
  Await,
  Yield,
  YieldResult,  // What `yield*` yields is an iterator result already.
};

enum class ResumeMode : uint8_t { Next, Throw, Return };

struct Coroutine : Object {
  void suspend(Thread& thread, Code& code, const Instruction& instruction, const Value* frame);
  // The first half of `suspend`. Gives the storage for the registers; the caller stores each for which is_saved holds.
  Value* prepare_to_suspend(Thread& thread, const Instruction& instruction);
  // The register that holds the coroutine itself is not saved, since that would make a cycle.
  static bool is_saved(Code& code, uint32_t suspend, uint32_t reg);
  // Gives what the function returns or yields. It has ended unless `suspension` is set.
  Result<Value> resume(Thread& thread, Value value, ResumeMode mode);
  void end(Thread& thread);
  bool has_ended() const { return function == nullptr; }

  void visit_references(gc::Visitor& visitor) {
    visitor.pointer(function);
    visitor.pointer(registers);
  }

  Function* function;
  ValueArray* registers;
  const Instruction* suspended_at;
  Suspension suspension;
};

}  // namespace weft::js
