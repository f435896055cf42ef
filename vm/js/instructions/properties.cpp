#include "vm/js/instructions/properties.h"

#include "vm/js/execution/classes.h"
#include "vm/js/execution/globals.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/object/access_plan.h"
#include "vm/ops/cache_miss.h"

namespace weft::ops {
namespace {

using js::PropertyKey;

class Miss : public CacheMiss {
 public:
  Miss(Operands& operands, PropertyCache& cache, js::Object& object, String* name)
      : CacheMiss(*operands.thread.runtime, operands.code, cache, object, name), thread_(operands.thread) {}

  // Nil if the access is not cached.
  WEFT_INLINE Result<Value> load(Value receiver, bool caches_missing = true) {
    PropertyCase& known = find_case(SharedCache::kLoad);
    if (!known.usable) [[unlikely]]
      learn_load(known, caches_missing);
    if (known.kind != PropertyCase::kPlain) [[unlikely]]
      return load_unusually(known, receiver);
    // Objects of one shape tend to come in runs.
    if (!cache_.megamorphic) cache_.first = known;
    return known.offset == 0 ? inherited(known) : slot_at(object_, known.offset).get();
  }

  // False if the access is not cached.
  WEFT_INLINE Result<bool> store(SharedCache::Access access, Value value) {
    PropertyCase& known = find_case(access);
    if (!known.usable) [[unlikely]]
      learn_store(known, access);
    if (known.kind != PropertyCase::kPlain) [[unlikely]] {
      cache_.saw_override = true;
      if (known.kind == PropertyCase::kUncached) return false;
      TRY(js::call(thread_, inherited(known), object_.value(), {value}));
      return true;
    }
    if (known.new_overflow_capacity != 0) object_.resize_overflow(runtime_.heap, known.new_overflow_capacity);
    if (known.next_shape != nullptr) object_.change_shape(runtime_.heap, known.next_shape);
    SlotPlace(object_, known.offset).set(runtime_.heap, value);
    return true;
  }

 private:
  static Value inherited(const PropertyCase& known) { return {known.inherited_tag, known.inherited_payload}; }

  [[gnu::noinline]] Result<Value> load_unusually(const PropertyCase& known, Value receiver) {
    if (known.kind == PropertyCase::kInheritedSlot)
      return slot_at(*js::as_instance(inherited(known)), known.offset).get();
    cache_.saw_override = true;
    if (known.kind == PropertyCase::kUncached) return Value::nil();
    Value getter = known.kind == PropertyCase::kCall ? inherited(known)
                                                     : slot_at(object_, known.offset).get().as_accessor()->getter;
    return getter.is_undefined() ? Value::nil() : js::call(thread_, getter, receiver);
  }

  [[gnu::noinline]] void learn_load(PropertyCase& known, bool caches_missing) {
    using Kind = js::GetPlan::Kind;
    js::GetPlan plan = js::plan_get(thread_, *object_.shape, name_, dependent());
    if (plan.is_missing && !caches_missing) plan = {};
    const Shape& holder = plan.kind == Kind::Inherited ? *js::as_instance(plan.value)->shape : *object_.shape;
    known.offset = plan.kind == Kind::Constant ? 0 : offset_of(holder, plan.slot);
    known.inherited_tag = plan.value.tag();
    known.inherited_payload = plan.value.payload();
    switch (plan.kind) {
      case Kind::Own:
      case Kind::Constant: known.kind = PropertyCase::kPlain; break;
      case Kind::OwnAccessor: known.kind = PropertyCase::kOwnAccessor; break;
      case Kind::Getter: known.kind = PropertyCase::kCall; break;
      case Kind::Inherited: known.kind = PropertyCase::kInheritedSlot; break;
      default: known.kind = PropertyCase::kUncached;
    }
    arm(known);
  }

  [[gnu::noinline]] void learn_store(PropertyCase& known, SharedCache::Access access) {
    using Kind = js::SetPlan::Kind;
    js::SetPlan plan = access == SharedCache::kDefine
                           ? js::plan_define(thread_, *object_.shape, name_, kPlain, dependent())
                           : js::plan_set(thread_, *object_.shape, name_, dependent());
    if (access == SharedCache::kStore && plan.kind == Kind::Add && PropertyKey::from_name(name_).is_private())
      plan = {};
    if (!cache_.megamorphic) runtime_.heap.will_change(*code_.owner);
    known.kind = plan.kind == Kind::Uncached ? PropertyCase::kUncached : PropertyCase::kPlain;
    known.next_shape = plan.next_shape;
    known.offset = offset_of(*object_.shape, plan.slot);
    known.replaces_nil = true;
    known.new_overflow_capacity = static_cast<uint16_t>(plan.new_overflow_capacity);
    if (plan.kind == Kind::Setter) {
      known.kind = PropertyCase::kCall;
      known.inherited_tag = plan.setter.tag();
      known.inherited_payload = plan.setter.payload();
    }
    arm(known);
  }

  void arm(PropertyCase& known) {
    // For a watched object, the reason for not caching an access can go away without a change of shape.
    known.usable = known.kind != PropertyCase::kUncached || !known.shape->has(Shape::kWatched);
    if (!cache_.megamorphic && known.kind == PropertyCase::kPlain && known.new_overflow_capacity == 0)
      cache_.first = known;
  }

  Thread& thread_;
};

WEFT_INLINE Result<Value> load(Operands& operands, Value base, Value receiver) {
  auto& cache = operands.feedback<PropertyCache>();
  String* name = operands.constant_x().as_string();
  cache.receivers |= tag_bit(base.tag());
  js::Object* holder = base.is_instance() ? js::as_instance(base) : nullptr;
  if (holder == nullptr && !js::is_object(base)) holder = realm_of(operands).prototype_of_primitive(base);
  if (holder != nullptr) {
    Value value = TRY(Miss(operands, cache, *holder, name).load(receiver));
    if (!value.is_nil()) return value;
  }
  cache.saw_override = true;
  if (!js::is_object(base)) return js::get(operands.thread, base, PropertyKey::from_name(name));
  auto get = [&] { return js::get(operands.thread, base, PropertyKey::from_name(name), receiver); };
  if (!base.is_object()) return get();
  return CacheMiss(*operands.thread.runtime, operands.code, cache, *base.as_object(), name).access_foreign(get);
}

WEFT_INLINE Result<bool> store(Operands& operands, SharedCache::Access access, String* name) {
  auto& cache = operands.feedback<PropertyCache>();
  cache.receivers |= tag_bit(operands.b().tag());
  if (operands.b().is_instance())
    return Miss(operands, cache, *js::as_instance(operands.b()), name).store(access, operands.a());
  if (operands.b().is_object())
    CacheMiss(*operands.thread.runtime, operands.code, cache, *operands.b().as_object(), name).note_foreign_shape();
  cache.saw_override = true;
  return false;
}

Symbol* take_private_name(Operands& operands) {
  auto& cache = operands.feedback<PropertyCache>();
  Symbol* name = operands.c().as_symbol();
  if (cache.key == nullptr) cache.key = name;
  cache.megamorphic |= cache.key != name;
  return name;
}

// Null unless a later script has declared the name.
Result<Box*> find_lexical(Operands& operands, String* name) {
  Box* box = js::Globals::of(operands.thread).find(name);
  if (box == nullptr) return box;
  operands.feedback<PropertyCache>().saw_override = true;
  if (box->get().is_nil()) return js::throw_uninitialized(operands.thread, js::to_utf8(operands.thread, name));
  return box;
}

}  // namespace

Result<void> js_store(Thread& thread, Value base, PropertyKey key, Value value, bool is_strict) {
  if (TRY(js::try_set(thread, base, key, value)) || !is_strict) return {};
  return js::throw_refused_store(thread, base, key);
}

Outcome JsGetField::slow(Operands& operands) {
  return finish_with(operands.a(), load(operands, operands.b(), operands.b()));
}

Outcome JsGetSuperField::slow(Operands& operands) {
  return finish_with(operands.a(), load(operands, operands.b(), operands.c()));
}

Outcome JsGetMethod::slow(Operands& operands) {
  Value receiver = operands.b();
  operands.a() = TRY(load(operands, receiver, receiver));
  (&operands.a())[kHeaderSlots] = receiver;
  return Outcome::kNext;
}

Outcome JsSetField::slow(Operands& operands) {
  String* name = operands.constant_x().as_string();
  if (TRY(store(operands, SharedCache::kStore, name))) return Outcome::kNext;
  return js_store(operands.thread, operands.b(), PropertyKey::from_name(name), operands.a(), operands.number_c() != 0);
}

Outcome JsDefineField::slow(Operands& operands) {
  String* name = operands.constant_x().as_string();
  if (TRY(store(operands, SharedCache::kDefine, name))) return Outcome::kNext;
  return js::create_data_property_or_throw(operands.thread, operands.b(), PropertyKey::from_name(name), operands.a());
}

Outcome JsGetPrivate::slow(Operands& operands) {
  auto& cache = operands.feedback<PropertyCache>();
  Symbol* name = take_private_name(operands);
  Value base = operands.b();
  cache.receivers |= tag_bit(base.tag());
  Value value =
      base.is_instance() ? TRY(Miss(operands, cache, *js::as_instance(base), name).load(base, false)) : Value::nil();
  return finish_with(operands.a(), value.is_nil() ? js::get_private(operands.thread, base, name) : value);
}

Outcome JsSetPrivate::slow(Operands& operands) {
  Symbol* name = take_private_name(operands);
  if (TRY(store(operands, SharedCache::kStore, name))) return Outcome::kNext;
  return js::set_private(operands.thread, operands.b(), name, operands.a());
}

Outcome JsDefinePrivate::slow(Operands& operands) {
  Symbol* name = take_private_name(operands);
  if (TRY(store(operands, SharedCache::kDefine, name))) return Outcome::kNext;
  return js::add_private(operands.thread, operands.b(), name, operands.a(), kPlain);
}

Outcome JsGetGlobal::slow(Operands& operands) {
  Thread& thread = operands.thread;
  String* name = operands.constant_x().as_string();
  if (Box* box = TRY(find_lexical(operands, name))) return finish_with(operands.a(), box->get());

  js::Object* global = realm_of(operands).global;
  bool may_be_missing = operands.number_c() != 0;
  Miss miss(operands, operands.feedback<PropertyCache>(), *global, name);
  PropertyKey key = PropertyKey::from_name(name);
  if (!may_be_missing && !TRY(js::has_property(thread, global, key))) return js::throw_not_defined(thread, name);
  js::Globals::of(thread).new_declaration.add(miss.dependent());
  Value value = TRY(miss.load(global, may_be_missing));
  return finish_with(operands.a(), value.is_nil() ? js::get(thread, global, key) : value);
}

Outcome JsSetGlobal::slow(Operands& operands) {
  Thread& thread = operands.thread;
  String* name = operands.constant_x().as_string();
  js::Globals& globals = js::Globals::of(thread);
  if (Box* box = TRY(find_lexical(operands, name))) {
    if (globals.is_constant(name)) return js::throw_type_error(thread, js::kAssignmentToConstant);
    box->set(*thread.runtime, operands.a());
    return Outcome::kNext;
  }

  js::Object* global = realm_of(operands).global;
  PropertyKey key = PropertyKey::from_name(name);
  bool is_strict = operands.number_c() != 0;
  if (global->find_own(key)) {
    Miss miss(operands, operands.feedback<PropertyCache>(), *global, name);
    globals.new_declaration.add(miss.dependent());
    if (TRY(miss.store(SharedCache::kStore, operands.a()))) return Outcome::kNext;
  } else if (is_strict && !TRY(js::has_property(thread, global, key))) {
    return js::throw_not_defined(thread, name);
  }
  return js_store(thread, global, key, operands.a(), is_strict);
}

}  // namespace weft::ops
