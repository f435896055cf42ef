// The built-ins of arrays, objects, collections and views, as graph.
#include "jit/js/intrinsics.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/runtime/proxy.h"

namespace weft::jit::js_intrinsics {
namespace {

Node* build_is_array(const Call& call) {
  constexpr Type kForeign = type::kObject | type::kFunction | type::kUserdata | type::kThread;
  Compilation& assembler = call.assembler;
  Node* value = call.argument(0, type::kAny & ~kForeign);
  return call.builder.if_else(
      assembler.has_type(value, type::kInstance),
      [&] {
        Node* object = assembler.cast(value, type::kInstance);
        call.builder.guard(
            assembler.negate(assembler.identical(class_of(assembler, object), assembler.pointer(&js::Proxy::kClass))));
        return assembler.has_kind(object, CellKind::Array);
      },
      [&] { return assembler.boolean(false); });
}

Node* build_array(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* receiver = call.values[0];
  bool is_plain = !receiver->may_be(type::kNewTarget) ||
                  (receiver->is(type::kNewTarget) && assembler.cast(receiver, type::kInstance) == call.callee);
  if (!is_plain) return nullptr;
  call.builder.guard(
      assembler.identical(call.callee, assembler.constant(realm_of(call.builder)[js::Intrinsic::Array])));
  if (call.size() == 1) return array_of_length(call.builder, call.index(0));
  return new_array(call.builder, {call.values.begin() + 1, call.values.end()});
}

Node* build_push(const Call& call) {
  if (call.size() != 1 || !assume_holes_are_plain(call.builder)) return nullptr;
  Node* array = check_array(call.builder, call.values[0]);
  Node* length = call.assembler.load(array, kArrayLength);
  store_in_hole(call.builder, array, length, call.values[1], true);
  return call.assembler.emit(Op::IntAdd, {length, call.assembler.integer(1)});
}

Node* build_pop(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* array = check_array(call.builder, call.values[0]);
  Node* last = assembler.emit(Op::IntSubtract, {assembler.load(array, kArrayLength), assembler.integer(1)});
  Node* elements = assembler.load(array, field::kElements);
  call.builder.guard(assembler.emit(Op::UnsignedLess, {last, assembler.load(elements, field::kCapacity)}));
  Node* value = call.builder.check_type(assembler.load_slot(place_of_element(elements, last)), type::kPresent);
  assembler.store_slot(place_of_element(elements, last), assembler.nil());
  assembler.store(array, kArrayLength, last);
  call.builder.did_effect();
  return value;
}

// Gives the index or -1, and -2 if it cannot tell.
int64_t search_array(Thread* thread, js::Array* array, Value wanted) {
  return array->is_dense(*thread) && !wanted.is_undefined() ? array->search(wanted, 0).value_or(-2) : -2;
}

Node* build_index_of(const Call& call) {
  static const Helper kSearch("search_array", search_array, Helper::reading());
  if (call.size() != 1) return nullptr;
  Node* index = call.assembler.call(kSearch, {check_array(call.builder, call.values[0]), call.values[1]});
  call.builder.guard(call.assembler.emit(Op::IntLess, {call.assembler.integer(-2), index}));
  return index;
}

Node* build_includes(const Call& call) {
  Node* index = build_index_of(call);
  return index ? call.assembler.emit(Op::IntLessEqual, {call.assembler.integer(0), index}) : nullptr;
}

// The object is the receiver, or else the first argument.
template <size_t kObject>
Node* build_has_own(const Call& call) {
  Node* object = call.builder.check_type(call.values[kObject], type::kInstance);
  return call.builder.check_type(peek_presence(call.builder, object, call.values[kObject + 1], Search::Own),
                                 type::kBoolean);
}

template <class T>
Node* build_get(const Call& call) {
  constexpr auto kFunction = +[](Thread* thread, js::Collection* self, Value key) {
    js::OrderedTable::Entry* entry = self->table.find(*thread, key);
    return entry ? entry->value.get() : Value::undefined();
  };
  static const Helper kGet("collection_get", kFunction, Helper::allocating(), type::kPresent);
  return call.assembler.call(kGet, {check_class(call.builder, call.values[0], T::kClass), call.values[1]});
}

template <class T>
Node* build_has(const Call& call) {
  constexpr auto kFunction =
      +[](Thread* thread, js::Collection* self, Value key) { return self->contains(*thread, key); };
  static const Helper kHas("collection_has", kFunction, Helper::allocating());
  return call.assembler.call(kHas, {check_class(call.builder, call.values[0], T::kClass), call.values[1]});
}

template <class T>
Node* build_put(const Call& call) {
  constexpr auto kFunction = +[](Thread* thread, js::Collection* self, Value key, Value value) {
    return self->table.try_put(*thread, *self, key, value);
  };
  static const Helper kPut("collection_put", kFunction, Helper::writing({&family::kHelpersOwn}));
  Node* self = check_class(call.builder, call.values[0], T::kClass);
  call.builder.guard(
      call.assembler.call(kPut, {self, call.values[1], T::kHasValues ? call.optional(1) : call.assembler.undefined()}));
  call.builder.did_effect();
  return self;
}

template <class T>
Node* build_delete(const Call& call) {
  constexpr auto kFunction =
      +[](Thread* thread, js::Collection* self, Value key) { return self->remove(*thread, key); };
  static const Helper kDelete("collection_delete", kFunction, Helper::writing({&family::kHelpersOwn}));
  Node* was_there =
      call.assembler.call(kDelete, {check_class(call.builder, call.values[0], T::kClass), call.values[1]});
  call.builder.did_effect();
  return was_there;
}

template <class T>
Node* build_size(const Call& call) {
  static const Helper kSize(
      "collection_size", +[](js::Collection* self) -> int64_t { return self->table.size(); }, Helper::reading());
  return call.assembler.call(kSize, {check_class(call.builder, call.values[0], T::kClass)});
}

Node* build_typed_array_length(const Call& call) { return typed_array_length(call.builder, call.values[0]); }

template <size_t kKind, bool kStores>
Node* build_view_access(const Call& call) {
  return access_view(call.builder, call.values[0], static_cast<js::ElementKind>(kKind), call.index(0),
                     call.optional(kStores ? 2 : 1), kStores ? call.values[2] : nullptr);
}

template <size_t... kKinds>
constexpr auto make_table(std::index_sequence<kKinds...>) {
  return std::to_array<Intrinsic>({
      {&id::kArray, 0, build_array},
      {&id::kArrayIncludes, 1, build_includes},
      {&id::kArrayIndexOf, 1, build_index_of},
      {&id::kArrayIsArray, 1, build_is_array},
      {&id::kArrayPop, 0, build_pop},
      {&id::kArrayPush, 1, build_push},
      {&id::kMapDelete, 1, build_delete<js::Map>},
      {&id::kMapGet, 1, build_get<js::Map>},
      {&id::kMapHas, 1, build_has<js::Map>},
      {&id::kMapSet, 1, build_put<js::Map>},
      {&id::kMapSize, 0, build_size<js::Map>},
      {&id::kObjectHasOwn, 2, build_has_own<1>},
      {&id::kObjectHasOwnProperty, 1, build_has_own<0>},
      {&id::kSetAdd, 1, build_put<js::Set>},
      {&id::kSetDelete, 1, build_delete<js::Set>},
      {&id::kSetHas, 1, build_has<js::Set>},
      {&id::kSetSize, 0, build_size<js::Set>},
      {&id::kTypedArrayLength, 0, build_typed_array_length},
      {&id::kWeakMapGet, 1, build_get<js::WeakMap>},
      {&id::kWeakMapHas, 1, build_has<js::WeakMap>},
      {&id::kWeakSetHas, 1, build_has<js::WeakSet>},
      {&id::kDataViewGet[kKinds], 1, build_view_access<kKinds, false>}...,
      {&id::kDataViewSet[kKinds], 2, build_view_access<kKinds, true>}...,
  });
}

constexpr auto kIntrinsics = make_table(std::make_index_sequence<js::kElementKindCount>());

}  // namespace

std::span<const Intrinsic> object_intrinsics() { return kIntrinsics; }

}  // namespace weft::jit::js_intrinsics
