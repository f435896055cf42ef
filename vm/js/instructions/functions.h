// JavaScript's closures, variables and calls, and the prologues and epilogues of its functions.
//
// `new` writes a receiver with Tag::NewTarget and calls. A constructor begins with JsUnlessNew, reads the new.target's
// `prototype` as it would any property, and gives that to JsNewThis; it ends with JsPickResult.
#pragma once

#include "vm/js/instructions/support.h"
#include "vm/ops/control.h"

namespace weft::ops {

struct JsLoadUndefined {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    pad_with(Tag::Undefined, &tier.a(), 0, tier.number_b());
    return Step::Next;
  }
};

struct JsCheckInitialized {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.a().is_nil() ? Step::Slow : Step::Next;
  }
  static Outcome slow(Operands& operands);
};

struct JsGetCapture {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Value value = captured_box(tier).get();
    return value.is_nil() ? Step::Slow : assign(tier.a(), value);
  }
  static Outcome slow(Operands& operands);
};

// Once a lazy child function has been compiled, this replaces the reference to it with the compiled code.
struct JsNewClosure : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

struct JsLoadCallee {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), {Tag::Instance, reinterpret_cast<uint64_t>(&tier.function()) - Function::kEmbeddedOffset});
  }
};

struct JsLoadVararg {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    bool is_given = tier.number_x() < tier.vararg_count();
    return assign(tier.a(), is_given ? varargs_of(tier.base)[tier.number_x()] : Value::undefined());
  }
};

// Its Profile records how many varargs there were in all.
struct JsCollectVarargs : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

// Its Profile records in `left` the type of any receiver that is not a JavaScript object.
struct JsCoerceThis {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.a().is_instance() ? Step::Next : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

struct JsPrepareNew {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (!has_kind(tier.a(), CellKind::CallableInstance) || !as_js_function(tier.a())->is_constructor())
      return Step::Slow;
    return assign((&tier.a())[kHeaderSlots], Value::new_target(js::as_instance(tier.b())));
  }
  static Outcome slow(Operands& operands);
};

// Loads new.target; in a plain call it loads undefined and jumps. The Profile sets `common` for a plain call, and
// `second_common` for `new`.
struct JsUnlessNew {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& profile = tier.template feedback<Profile>();
    if (tier.b().is_new_target()) {
      profile.second_common = true;
      return assign(tier.a(), js::as_instance(tier.b()));
    }
    profile.common = true;
    tier.a() = Value::undefined();
    return Step::Jump;
  }
};

// Chooses a constructor's result: what it returned, R[b], or its `this`, R[c]. R[c] is undefined in a plain call, and
// nil in a derived constructor that has not called `super`.
struct JsPickResult {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (tier.c().is_undefined() || tier.b().is_instance()) return assign(tier.a(), tier.b());
    return tier.b().is_undefined() && !tier.c().is_nil() ? assign(tier.a(), tier.c()) : Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

Returned js_call_slowly(Operands& operands, size_t count);

// CallCache::kCallable stands for a callee that is no JavaScript function.
template <bool kIsOpen>
struct JsAnyCall {
  static constexpr bool kMakesCalls = true;

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (!has_kind(tier.a(), CellKind::CallableInstance)) return Step::Slow;
    Function& callee = as_js_function(tier.a())->body;
    profile_call(tier, callee);
    return finish_call<JsAnyCall>(tier,
                                  call_function(tier.thread, tier.base, tier.site(), &tier.a(), count(tier), &callee));
  }
  static Outcome slow(Operands& operands) {
    return finish_call_slowly<JsAnyCall>(operands, js_call_slowly(operands, count(operands)));
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    return assign(tier.a(), returned.value());
  }

 private:
  template <class Tier>
  WEFT_INLINE static size_t count(Tier& tier) {
    return kIsOpen ? value_count(tier) : tier.number_b();
  }
};
using JsCall = JsAnyCall<false>;
using JsCallOpen = JsAnyCall<true>;

// The Array of arguments is new and has no holes.
struct JsCallSpread : AlwaysSlow, Getting {
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
