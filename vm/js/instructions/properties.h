// JavaScript's accesses by name, through the common inline caches. A primitive uses the case of its prototype's shape.
// `saw_override` means that an access was uncached, or called a getter or a setter.
#pragma once

#include "vm/js/instructions/support.h"
#include "vm/ops/properties.h"

namespace weft::ops {

// What an assignment does, with no cache.
Result<void> js_store(Thread& thread, Value base, js::PropertyKey key, Value value, bool is_strict);

// The fast path of a load. It needs no test for nil, since a JavaScript object's slots never hold that, and a cache's
// first case is always either a slot or a known inherited value.
WEFT_INLINE Step js_try_load(const PropertyCache& cache, Object& object, Value& target) {
  const PropertyCase& known = cache.first;
  if (object.shape != known.shape) return Step::Slow;
  if (known.offset == 0) return assign(target, {known.inherited_tag, known.inherited_payload});
  return assign_from(target, slot_at(object, known.offset));
}

WEFT_INLINE Step js_try_store(const PropertyCache& cache, const Value& receiver, const Value& value) {
  return receiver.is_instance() ? try_store(cache, *js::as_instance(receiver), value) : Step::Slow;
}

struct JsGetField : Getting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    if (!tier.b().is_instance()) return Step::Slow;
    return js_try_load(tier.template feedback<PropertyCache>(), *js::as_instance(tier.b()), tier.a());
  }
  static Outcome slow(Operands& operands);
};

struct JsGetSuperField : JsGetField {
  static Outcome slow(Operands& operands);
};

struct JsGetLength : Getting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& cache = tier.template feedback<PropertyCache>();
    if (has_kind(tier.b(), CellKind::Array)) [[likely]] {
      cache.saw_array = true;
      return assign(tier.a(), Value::integer(as_js_array(tier.b())->length));
    }
    if (!tier.b().is_string()) return JsGetField::run(tier);
    cache.receivers |= tag_bit(Tag::String);
    return assign(tier.a(), Value::integer(tier.b().as_string()->length));
  }
  static Outcome slow(Operands& operands) {
    return run(operands) == Step::Next ? Outcome::kNext : JsGetField::slow(operands);
  }
};

struct JsGetMethod {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto& cache = tier.template feedback<PropertyCache>();
    Value receiver = tier.b();
    Object* holder = nullptr;
    if (receiver.is_instance()) [[likely]] {
      holder = js::as_instance(receiver);
    } else {
      if (!receiver.is_string()) return Step::Slow;
      cache.receivers |= tag_bit(Tag::String);
      holder = realm_of(tier)[js::Intrinsic::StringPrototype];
    }
    Step step = js_try_load(cache, *holder, tier.a());
    if (step == Step::Next) (&tier.a())[kHeaderSlots] = receiver;
    return step;
  }
  static Outcome slow(Operands& operands);
};

struct JsSetField : Setting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return js_try_store(tier.template feedback<PropertyCache>(), tier.b(), tier.a());
  }
  static Outcome slow(Operands& operands);
};

struct JsDefineField : JsSetField {
  static Outcome slow(Operands& operands);
};

// Each evaluation of a class has its own private names. A site that meets a second one becomes megamorphic.
template <class Plain>
struct WithPrivateName : Plain {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return tier.template feedback<PropertyCache>().key == tier.c().as_symbol() ? Plain::run(tier) : Step::Slow;
  }
};

struct JsGetPrivate : WithPrivateName<JsGetField> {
  static Outcome slow(Operands& operands);
};

struct JsSetPrivate : WithPrivateName<JsSetField> {
  static Outcome slow(Operands& operands);
};

struct JsDefinePrivate : WithPrivateName<JsSetField> {
  static Outcome slow(Operands& operands);
};

// These are for names that were no global lexical declaration when the code was compiled: see js::Globals.
struct JsGetGlobal : Getting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return js_try_load(tier.template feedback<PropertyCache>(), *realm_of(tier).global, tier.a());
  }
  static Outcome slow(Operands& operands);
};

struct JsSetGlobal : Setting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return try_store(tier.template feedback<PropertyCache>(), *realm_of(tier).global, tier.a());
  }
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
