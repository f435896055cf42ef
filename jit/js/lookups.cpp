// Access to properties where no inline cache can say where they are.
#include "jit/js/builder.h"
#include "vm/js/runtime/peek.h"
#include "vm/ops/cache_miss.h"
#include "vm/ops/properties.h"

namespace weft::jit {
namespace {

// Null unless the key is a string. The call is pure, so `key in o`, `o.hasOwnProperty(key)` and `o[key]` share one.
Node* find_slot(Compilation& assembler, Node* object, Node* key) {
  static const Helper kFind("find_value_slot", js::find_value_slot, Helper::pure());
  if (!object->is(type::kInstance) || !key->is(type::kString)) return nullptr;
  return assembler.call(kFind, {assembler.load(object, field::kShape), key});
}

Node* is_found(Compilation& assembler, Node* slot) {
  return assembler.emit(Op::IntLessEqual, {assembler.integer(0), slot});
}

Node* load_any_slot(Builder& builder, Node* object, Node* slot) {
  Compilation& assembler = builder.assembler;
  Node* inline_count = assembler.load(assembler.load(object, field::kShape), field::kInlineCapacity);
  auto load = [&](Node* container, Node* index, size_t offset) {
    return assembler.load_slot({&family::kProperties, container, index, static_cast<int64_t>(offset)});
  };
  return builder.if_else(
      assembler.emit(Op::IntLess, {slot, inline_count}), [&] { return load(object, slot, sizeof(Object)); },
      [&] {
        return load(assembler.annex_of(object), assembler.emit(Op::IntSubtract, {slot, inline_count}),
                    Annex::offset_of(0));
      });
}

// Nil also for a case that has yet to be learnt, so that the slow path learns it.
Value load_by_shared_cache(Thread* thread, const ops::SharedCache* cache, js::Object* object, String* name) {
  const PropertyCase* known = cache->peek(ops::SharedCache::kLoad, object->shape, name);
  if (known == nullptr) return Value::nil();
  if (known->kind != PropertyCase::kPlain) [[unlikely]]
    return js::peek_value(*thread, object, name);
  return known->offset == 0 ? Value(known->inherited_tag, known->inherited_payload)
                            : ops::slot_at(*object, known->offset).get();
}

}  // namespace

Node* peek_value(Builder& builder, Node* base, Node* key) {
  static const Helper kPeek("peek_value", js::peek_value, Helper::allocating());
  Compilation& assembler = builder.assembler;
  auto peek = [&] { return assembler.call(kPeek, {base, key}); };
  Node* slot = key->is_constant() ? nullptr : find_slot(assembler, base, key);
  return slot ? builder.if_else(
                    is_found(assembler, slot), [&] { return load_any_slot(builder, base, slot); }, peek)
              : peek();
}

Node* peek_field(Builder& builder, Node* base, String* name) {
  static const Helper kLoad("load_by_shared_cache", load_by_shared_cache, Helper::allocating());
  Compilation& assembler = builder.assembler;
  Node* cache = assembler.pointer(&ops::SharedCache::of(assembler.runtime));
  return builder.if_else(
      assembler.has_type(base, type::kInstance),
      [&] {
        return builder.as_generic([&] {
          return assembler.call(kLoad, {cache, assembler.cast(base, type::kInstance), assembler.constant(name)});
        });
      },
      [&] { return assembler.nil(); });
}

Node* peek_presence(Builder& builder, Node* object, Node* key, Search search) {
  constexpr Type kAnswer = type::kBoolean | type::kNil;
  static const Helper kOwn("peek_own_presence", js::peek_own_presence, Helper::allocating(), kAnswer);
  static const Helper kInherited("peek_presence", js::peek_presence, Helper::allocating(), kAnswer);
  Compilation& assembler = builder.assembler;
  auto peek = [&] { return assembler.call(search == Search::Own ? kOwn : kInherited, {object, key}); };
  Node* slot = find_slot(assembler, object, key);
  if (slot == nullptr) return peek();
  Node* is_there = is_found(assembler, slot);
  Node* is_sure = search == Search::Own ? assembler.negate(assembler.equals(slot, js::kUnknownSlot)) : is_there;
  return builder.if_else(is_sure, [&] { return is_there; }, peek);
}

Node* unless_nil(Builder& builder, Node* value, bool has_been_nil) {
  if (!has_been_nil && builder.may_guess()) return builder.check_type(value, type::kPresent);
  return builder.if_else(
      builder.assembler.is_nil(value), [&] { return builder.generic_value(); }, [&] { return value; });
}

}  // namespace weft::jit
