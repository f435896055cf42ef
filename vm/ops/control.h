// Entries, jumps, calls and returns. frame_layout.h has the convention.
#pragma once

#include <algorithm>

#include "vm/ops/operands.h"
#include "vm/stack/entering.h"

namespace weft::ops {

void record_call(Thread& thread, Code& code, CallCache& cache, const Executable* target);

template <class Tier>
WEFT_INLINE void profile_call(Tier& tier, const Function& callee) {
  auto& cache = tier.template feedback<CallCache>();
  cache.calls++;
  if (cache.targets[0] != callee.executable) [[unlikely]]
    record_call(tier.thread, tier.code, cache, callee.executable);
}

template <class Tier>
WEFT_INLINE Returned call_from(Tier& tier, Value* call_base, size_t count) {
  profile_call(tier, *call_base->as_function());
  return call_function(tier.thread, tier.base, tier.site(), call_base, count, call_base->as_function());
}

// For a callee of any type. The frame has said where it stands.
Returned call_slowly(Operands& operands, Value* call_base, size_t count);
Returned call_instance(Thread& thread, Code& code, CallCache& cache, Value* call_base, size_t count);

// Calls have a third function, `finish`, which takes the callee's results. A deoptimized frame goes on from there.
template <class Op, class Tier>
WEFT_INLINE Step finish_call(Tier& tier, Returned returned) {
  if (!returned.threw()) [[likely]]
    return Op::finish(tier, returned);
  tier.returned = returned;
  return Step::Threw;
}

template <class Op>
Outcome finish_call_slowly(Operands& operands, Returned returned) {
  if (returned.threw()) return Outcome::kThrew;
  return Outcome::jump_if(Op::finish(operands, returned) == Step::Jump);
}

WEFT_INLINE void store_results(Value* first, Returned returned, size_t wanted) {
  *first = returned.value();
  pad_with_nil(first, std::max(returned.count(), 1U), wanted);
}

struct Enter {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (tier.argument_count < tier.number_a()) [[unlikely]]
      pad_with(static_cast<Tag>(tier.number_b()), tier.base, tier.argument_count, tier.number_a());
    return Step::Entered;
  }
};

struct EnterVariadic {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.base =
        enter_variadic_frame(tier.base, tier.argument_count, tier.number_a(), static_cast<Tag>(tier.number_b()));
    return Step::Entered;
  }
};

struct LoadVarargs {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (tier.vararg_count() > Thread::kSpareSlots) return Step::Slow;
    load(tier);
    return Step::Next;
  }
  static Outcome slow(Operands& operands) {
    TRY(operands.thread.check_stack(&operands.a() + operands.vararg_count()));
    load(operands);
    return Outcome::kNext;
  }

 private:
  template <class Tier>
  WEFT_INLINE static void load(Tier& tier) {
    size_t available = tier.vararg_count();
    size_t wanted = tier.number_b() == kOpen ? available : tier.number_b();
    copy_values(&tier.a(), varargs_of(tier.base), std::min(available, wanted));
    pad_with_nil(&tier.a(), available, wanted);
    set_open_count(tier.base, static_cast<uint32_t>(wanted));
  }
};

struct Jump {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Jump;
  }
};

struct Loop {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::BackEdge;
  }
};

template <bool kSense>
struct NilBranch {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return jump_if(tier.a().is_nil() == kSense);
  }
};
using JumpIfNil = NilBranch<true>;
using JumpUnlessNil = NilBranch<false>;

template <class Op>
struct OrdinaryCall {
  static constexpr bool kMakesCalls = true;

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (!tier.a().is_function()) return Step::Slow;
    return finish_call<Op>(tier, call_from(tier, &tier.a(), Op::argument_count(tier)));
  }
  static Outcome slow(Operands& operands) {
    return finish_call_slowly<Op>(operands, call_slowly(operands, &operands.a(), Op::argument_count(operands)));
  }
};

struct Call : OrdinaryCall<Call> {
  template <class Tier>
  WEFT_INLINE static size_t argument_count(Tier& tier) {
    return tier.number_b();
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    return assign(tier.a(), returned.value());
  }
};

struct CallMany : OrdinaryCall<CallMany> {
  template <class Tier>
  WEFT_INLINE static size_t argument_count(Tier& tier) {
    return value_count(tier);
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    if (tier.number_c() != kOpen) {
      store_results(&tier.a(), returned, tier.number_c());
      return Step::Next;
    }
    set_open_count(tier.base, returned.count());
    tier.template feedback<CallCache>().result_counts |= 1U << std::min(returned.count(), 7U);
    return assign(tier.a(), returned.value());
  }
};

// A built-in is called in the ordinary way, so that its errors can name the caller, and its results are passed on.
struct TailCall {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Value* call_base = &tier.a();
    size_t count = value_count(tier);
    if (!call_base->is_function()) [[unlikely]] {
      tier.thread.stand_at(tier.base, tier.site());
      auto& cache = tier.template feedback<CallCache>();
      if (call_base->is_callable_instance())
        return finish_call<TailCall>(tier, call_instance(tier.thread, tier.code, cache, call_base, count));
      Result<uint32_t> resolved = resolve(tier.thread, cache, call_base, count);
      if (resolved.threw()) return finish_call<TailCall>(tier, Thrown{});
      count = resolved.value();
    }
    Function* callee = call_base->as_function();
    if (!callee->executable->is_script()) return finish_call<TailCall>(tier, call_from(tier, call_base, count));

    profile_call(tier, *callee);
    tier.base = arguments_of(tier.base, tier.code);
    reuse_for_tail_call(tier.base, callee);
    copy_values(tier.base, call_base + kHeaderSlots, count);
    tier.argument_count = count;
    return Step::TailCall;
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    tier.returned = returned;
    if (returned.count() > 1 || tier.code.is_hooked) [[unlikely]]
      tier.returned = pass_on(tier.thread, tier.base, tier.site(), &tier.a(), returned);
    return Step::Return;
  }

 private:
  static Result<uint32_t> resolve(Thread& thread, CallCache& cache, Value* call_base, size_t count);
  static Returned pass_on(Thread& thread, Value* base, uint64_t site, Value* results, Returned returned);
};

struct ReturnNone {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.returned = Returned::none();
    return Step::Return;
  }
};

struct Return {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.returned = tier.a();
    return Step::Return;
  }
};

struct ReturnMany {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.returned = return_values(arguments_of(tier.base, tier.code), &tier.a(), value_count(tier));
    return Step::Return;
  }
};

struct Count {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    tier.template feedback<Counter>().count++;
    return Step::Next;
  }
};

// The interpreter has a handler of its own for this. The compilers read the opcode that it overlays, so they never meet
// it.
struct Probe {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Next;
  }
};

}  // namespace weft::ops
