#include "vm/js/execution/coroutine.h"

#include "vm/bytecode/liveness.h"
#include "vm/js/execution/support.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/entering.h"
#include "vm/stack/profile_probe.h"

namespace weft::js {
namespace {

// Takes the coroutine, the value and the mode, and turns its own frame into the coroutine's.
WEFT_CONVENTION Returned enter_coroutine(Thread* thread, Value* arguments, uintptr_t, Executable*) {
  auto& coroutine = *static_cast<Coroutine*>(as_instance(arguments[0]));
  Value value = arguments[1];
  Value mode = arguments[2];
  Code& code = code_of(coroutine.function->body);
  Value* base = hand_frame_to(coroutine.function->body, arguments);
  const Instruction& suspend = *coroutine.suspended_at;
  std::copy_n(coroutine.registers->values().data(), suspend.a, base);
  base[suspend.a] = value;
  base[suspend.a + 1] = mode;
  base[suspend.b] = &coroutine;
  uint64_t site = site_of(FrameKind::Interpreted, code, &suspend + suspend.x);
  if (thread->runtime->traces_calls) [[unlikely]]
    return run_traced(*thread, base, code, weft_go_on, site, &code, true);
  [[clang::musttail]] return weft_go_on(thread, base, site, &code);
}

constexpr Native kResumer = [] {
  Native native("", nullptr);
  native.entry = enter_coroutine;
  return native;
}();

}  // namespace

void Coroutine::suspend(Thread& thread, Code& code, const Instruction& instruction, const Value* frame) {
  gc::Heap& heap = heap_of(thread);
  if (registers == nullptr || registers->capacity < instruction.a) {
    heap.will_change(*this);
    registers = ValueArray::create(heap, instruction.a);
    if (registers == nullptr) give_up_for_lack_of_memory();
  }
  heap.will_change(*registers);
  const Liveness& liveness = code.liveness();
  uint32_t target = code.index_of(&instruction + instruction.x);
  uint32_t count = std::max<uint32_t>(instruction.a, suspended_at ? suspended_at->a : 0);
  for (uint32_t reg = 0; reg < count; reg++) {
    // The coroutine's own register is left out, or it would be a cycle.
    bool is_saved = reg < instruction.a && reg != instruction.b && liveness.is_live(target, reg);
    registers->values()[reg] = is_saved ? frame[reg] : Value::nil();
  }
  suspended_at = &instruction;
  suspension = static_cast<Suspension>(instruction.c);
}

Result<Value> Coroutine::resume(Thread& thread, Value value, ResumeMode mode) {
  TRY(check_stack(thread));
  Function*& resumer = Support::of(thread).resumer;
  if (resumer == nullptr) resumer = Function::create(thread, kResumer);
  suspension = Suspension::None;
  Result<Value> result = call(thread, resumer, this, {value, Value::integer(static_cast<int64_t>(mode))});
  if (suspension == Suspension::None) end(thread);
  return result;
}

void Coroutine::end(Thread& thread) {
  heap_of(thread).will_change(*this);
  function = nullptr;
  registers = nullptr;
  suspension = Suspension::None;
}

}  // namespace weft::js
