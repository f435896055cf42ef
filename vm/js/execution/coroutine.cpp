#include "vm/js/execution/coroutine.h"

#include "vm/bytecode/liveness.h"
#include "vm/js/runtime/realm.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/entering.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/scanned_call.h"

namespace weft::js {
namespace {

// Whether a coroutine may resume at Code::resumption. The lower tiers tell the tools of the frame, and renew the
// budget. They also poll in a loop that suspends at each turn, which optimized code does not see as a loop.
WEFT_INLINE bool may_skip_lower_tiers(const Thread& thread, const Code& code) {
  const Runtime& runtime = *thread.runtime;
  if (code.budget < 0 || code.is_instrumented || runtime.traces_calls || thread.is_poll_due()) return false;
  return runtime.debug_probe == nullptr || code.is_known_to_debugger;
}

// Takes the coroutine, the value and the mode, and turns its own frame into the coroutine's.
WEFT_CONVENTION Returned enter_coroutine(Thread* thread, Value* arguments, uintptr_t, Executable*) {
  auto& coroutine = *static_cast<Coroutine*>(as_instance(arguments[0]));
  Value value = arguments[1];
  Value mode = arguments[2];
  Code& code = code_of(coroutine.function->body);
  Value* base = hand_frame_to(coroutine.function->body, arguments);
  if (code.resumption != nullptr && may_skip_lower_tiers(*thread, code)) [[likely]] {
    base[0] = &coroutine;
    base[1] = value;
    base[2] = mode;
    [[clang::musttail]] return code.resumption(thread, base, 0, &code);
  }
  const Instruction& suspend = *coroutine.suspended_at;
  std::copy_n(coroutine.registers->values().data(), suspend.a, base);
  base[suspend.a] = value;
  base[suspend.a + 1] = mode;
  base[suspend.b] = &coroutine;
  uint64_t site = site_of(FrameKind::Interpreted, code, &suspend + suspend.x);
  if (thread->runtime->traces_calls) [[unlikely]]
    return run_traced(*thread, base, code, weft_go_on_resumed, site, &code, true);
  [[clang::musttail]] return weft_go_on_resumed(thread, base, site, &code);
}

constexpr Native kResumer = [] {
  Native native("", nullptr);
  native.entry = enter_coroutine;
  return native;
}();

}  // namespace

Value* Coroutine::prepare_to_suspend(Thread& thread, const Instruction& instruction) {
  gc::Heap& heap = heap_of(thread);
  suspension = static_cast<Suspension>(instruction.c);
  if (registers == nullptr || registers->capacity < instruction.a) {
    heap.will_change(*this);
    registers = ValueArray::create(heap, instruction.a);
    if (registers == nullptr) give_up_for_lack_of_memory();
  } else {
    heap.will_change(*registers);
    if (suspended_at != &instruction) pad_with_nil(registers->values().data(), 0, suspended_at->a);
  }
  suspended_at = &instruction;
  return registers->values().data();
}

bool Coroutine::is_saved(Code& code, uint32_t suspend, uint32_t reg) {
  const Instruction& instruction = code.instructions[suspend];
  return reg < instruction.a && reg != instruction.b && code.liveness().is_live(suspend + instruction.x, reg);
}

void Coroutine::suspend(Thread& thread, Code& code, const Instruction& instruction, const Value* frame) {
  Value* saved = prepare_to_suspend(thread, instruction);
  const Liveness& liveness = code.liveness();
  uint32_t target = code.index_of(&instruction + instruction.x);
  for (uint32_t reg = 0; reg < instruction.a; reg++)
    if (reg != instruction.b && liveness.is_live(target, reg)) saved[reg] = frame[reg];
}

Result<Value> Coroutine::resume(Thread& thread, Value value, ResumeMode mode) {
  Value* call_base = thread.first_free_slot();
  if (!thread.has_room_until(call_base)) [[unlikely]]
    TRY(check_stack(thread));
  Function*& resumer = Agent::of(thread).resumer;
  if (resumer == nullptr) [[unlikely]] {
    Realm::Scope scope(thread, Realm::main(thread));
    resumer = Function::create(thread, kResumer);
  }
  suspension = Suspension::None;
  Value* arguments = call_base + kHeaderSlots;
  arguments[0] = this;
  arguments[1] = value;
  arguments[2] = Value::integer(static_cast<int64_t>(mode));
  Returned returned = call_scanned(thread, resumer->body, call_base, 3);
  if (suspension == Suspension::None) end(thread);
  return TRY(returned);
}

void Coroutine::end(Thread& thread) {
  heap_of(thread).will_change(*this);
  function = nullptr;
  registers = nullptr;
  suspension = Suspension::None;
}

}  // namespace weft::js
