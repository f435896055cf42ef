// Turns an instruction's fast path into a handler: a function that ends in a jump to the next one.
//
// Beside the accessors of Operands, a Tier says how to go on:
//   kIsCompiled                   whether it is the baseline
//   site()                        the word in which the frame says that it stands here
//   next(), target(), at(where)   an Entry to jump to, and the word to pass it
#pragma once

#include "vm/ops/interpreter.h"
#include "vm/ops/operands.h"
#include "vm/stack/x86_64/machine.h"

namespace weft::ops {

struct Successor {
  Entry entry;
  uintptr_t word;
};

template <class Op>
concept MakesCalls = Op::kMakesCalls;

template <class Op, class Tier>
WEFT_CONVENTION Returned execute(Thread* thread, Value* base, uintptr_t word, Executable* executable) {
  Code& code = *static_cast<Code*>(executable);
  Tier tier(*thread, base, word, code);
  Step step = Op::run(tier);
  base = tier.base;

  if constexpr (Tier::kIsCompiled && MakesCalls<Op>) {
    // The callee may have attached a probe.
    if ((step == Step::Next || step == Step::Jump) && code.is_instrumented) [[unlikely]] {
      if (step == Step::Jump) [[clang::musttail]]
        return weft_interpret_target(thread, base, tier.site(), executable);
      [[clang::musttail]] return weft_interpret_next(thread, base, tier.site(), executable);
    }
  }

  switch (step) {
    case Step::Entered:
      code.entries++;
      if (--code.budget < 0 || reinterpret_cast<uintptr_t>(base) - machine::stack_pointer() >
                                   thread->poll_word.load(std::memory_order_relaxed)) [[unlikely]] {
        [[clang::musttail]] return weft_stop_at_entry(thread, base, tier.site(), executable);
      }
      [[fallthrough]];
    case Step::Next: {
      Successor next = tier.next();
      [[clang::musttail]] return next.entry(thread, base, next.word, executable);
    }
    case Step::BackEdge:
      if (--code.budget < 0 || thread->is_poll_due()) [[unlikely]] {
        [[clang::musttail]] return weft_stop_at_back_edge(thread, base, tier.site(), executable);
      }
      [[fallthrough]];
    case Step::Jump: {
      Successor target = tier.target();
      [[clang::musttail]] return target.entry(thread, base, target.word, executable);
    }
    case Step::GoTo: {
      Successor target = tier.at(tier.destination);
      [[clang::musttail]] return target.entry(thread, base, target.word, executable);
    }
    [[unlikely]] case Step::Slow:
      [[clang::musttail]] return weft_take_slow_path(thread, base, tier.site(), executable);
    [[unlikely]] case Step::Threw:
      [[clang::musttail]] return weft_catch(thread, base, tier.site(), executable);
    case Step::Return: return tier.returned;
    case Step::TailCall: {
      Executable* callee = function_of(base).executable;
      [[clang::musttail]] return callee->entry(thread, base, tier.argument_count, callee);
    }
  }
  __builtin_unreachable();
}

}  // namespace weft::ops
