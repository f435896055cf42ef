// Suspending and resuming generators and async functions: see vm/js/execution/coroutine.h.
#include <ranges>

#include "jit/js/builder.h"
#include "vm/js/execution/coroutine.h"

namespace weft::jit {
namespace {

constexpr Field kSavedRegisters{"saved_registers", offsetof(js::Coroutine, registers), 8, type::kPointer};
constexpr Field kSuspendedAt{"suspended_at", offsetof(js::Coroutine, suspended_at), 8, type::kPointer};

Node* address_of(Compilation& assembler, Node* first, size_t bytes) {
  return assembler.emit(Op::Offset, {first, assembler.integer(static_cast<int64_t>(bytes))});
}

}  // namespace

// The instruction's target is where the coroutine will resume. No jump is built for it: this code goes on to return.
void build_js_suspend(Builder& builder) {
  constexpr auto kFunction = +[](Thread* thread, js::Coroutine* coroutine, const Instruction* instruction) {
    return coroutine->prepare_to_suspend(*thread, *instruction);
  };
  static const Helper kPrepare("prepare_to_suspend", kFunction, Helper::writing({&kSavedRegisters, &kSuspendedAt}));
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  Node* saved = assembler.call(kPrepare, {assembler.cast(builder.get(instruction.b), type::kInstance),
                                          assembler.pointer(builder.code().instructions + builder.index())});
  for (uint32_t reg = 0; reg < instruction.a; reg++) {
    if (js::Coroutine::is_saved(builder.code(), builder.index(), reg))
      assembler.store_register(address_of(assembler, saved, reg * sizeof(Value)), builder.get(reg));
  }
  builder.did_effect();
  for (uint32_t reg : {0, 1}) builder.set(instruction.a + reg, assembler.undefined());
}

void JsFrontEnd::build_resumption(Builder& builder) const {
  Compilation& assembler = builder.assembler;
  Code& code = builder.code();
  Node* coroutine = assembler.cast(assembler.load_register(0), type::kInstance);
  Node* value = assembler.load_register(1);
  Node* mode = assembler.cast(assembler.load_register(2), type::kInteger);
  Node* saved = assembler.load(coroutine, kSavedRegisters);
  Node* suspended_at = assembler.load(coroutine, kSuspendedAt);

  std::vector<uint32_t> suspends;
  for (uint32_t index = 0; index < code.instruction_count; index++)
    if (code.at(index).opcode == Opcode::JsSuspend) suspends.push_back(index);
  // A generator starts only once, so its first suspension is tested for last.
  for (uint32_t index : suspends | std::views::reverse) {
    Instruction suspend = code.at(index);
    Block* here = assembler.fork(index == suspends.front()
                                     ? assembler.boolean(true)
                                     : assembler.identical(suspended_at, assembler.pointer(code.instructions + index)));
    Block* elsewhere = assembler.suspend();
    assembler.join({here});
    for (uint32_t reg = 0; reg < suspend.a; reg++) {
      if (js::Coroutine::is_saved(code, index, reg))
        builder.set(reg, assembler.emit(Op::LoadRegister,
                                        {address_of(assembler, saved, sizeof(ValueArray) + reg * sizeof(Value))}));
    }
    builder.set(suspend.b, coroutine);
    builder.set(suspend.a, value);
    builder.set(suspend.a + 1, mode);
    builder.go_on_at(index + suspend.x);
    if (elsewhere != nullptr) assembler.join({elsewhere});
  }
}

}  // namespace weft::jit
