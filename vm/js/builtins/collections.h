// What Map, Set, WeakMap and WeakSet share. A set's values are undefined.
#pragma once

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/library.h"
#include "vm/js/builtins/ordered_table.h"

namespace weft::js {

struct Collection : Object {
  Result<void> put(Thread& thread, Value key, Value value = Value::undefined()) {
    return table.put(thread, *this, key, value);
  }
  bool contains(Thread& thread, Value key) const { return table.find(thread, key) != nullptr; }
  bool remove(Thread& thread, Value key) { return table.remove(thread, *this, key); }
  void visit_references(gc::Visitor& visitor) { table.visit_references(visitor); }

  OrderedTable table;
};

struct Map : Collection {
  static const ObjectClass kClass, kIteratorClass;
  static constexpr bool kHasValues = true;
  static constexpr Intrinsic kPrototype = Intrinsic::MapPrototype, kIteratorPrototype = Intrinsic::MapIteratorPrototype;
};

struct Set : Collection {
  static const ObjectClass kClass, kIteratorClass;
  static constexpr bool kHasValues = false;
  static constexpr Intrinsic kPrototype = Intrinsic::SetPrototype, kIteratorPrototype = Intrinsic::SetIteratorPrototype;
};

struct WeakCollection : Collection {
  static constexpr gc::Weakness kWeakness = gc::kWeakKeys;
  void trace_weakly(gc::Tracer& tracer) { table.trace_as_ephemerons(tracer); }
  void clear_weak(gc::Verdict& verdict) { table.remove_dead_keys(verdict); }
};

struct WeakMap : WeakCollection {
  static const ObjectClass kClass;
  static constexpr bool kHasValues = true;
  static constexpr Intrinsic kPrototype = Intrinsic::WeakMapPrototype;
};

struct WeakSet : WeakCollection {
  static const ObjectClass kClass;
  static constexpr bool kHasValues = false;
  static constexpr Intrinsic kPrototype = Intrinsic::WeakSetPrototype;
};

struct CollectionIterator : Object {
  void visit_references(gc::Visitor& visitor) {
    visitor.pointer(collection);
    cursor.visit_references(visitor);
  }

  Collection* collection;  // Null at the end.
  OrderedTable::Cursor cursor;
  IterationKind iteration_kind;
};

// #sec-canbeheldweakly
Result<void> require_weak_target(Thread& thread, Value value);

// The methods that the four collections have in common. T is Map, Set, WeakMap or WeakSet.
namespace collection {

// #sec-add-entries-from-iterable, and its like for sets.
Result<Value> fill(Thread& thread, Collection& collection, Value iterable, bool has_values);
Result<Value> call_for_each(Thread& thread, Arguments arguments, Collection& collection, bool has_values);
Result<Value> step(Thread& thread, Value receiver, const ObjectClass& iterator_class, bool has_values);

template <class T>
Result<Value> construct(Thread& thread, Arguments arguments) {
  return fill(thread, *create<T>(thread, TRY(prototype_for_new(thread, arguments, T::kPrototype))), arguments[0],
              T::kHasValues);
}

template <class T>
Result<Value> put(Thread& thread, Arguments arguments) {
  T* self = TRY(receiver_as<T>(thread, arguments));
  if constexpr (requires { &T::trace_weakly; }) TRY(require_weak_target(thread, arguments[0]));
  TRY(self->put(thread, arguments[0], T::kHasValues ? arguments[1] : Value::undefined()));
  return self;
}

template <class T>
Result<Value> get(Thread& thread, Arguments arguments) {
  OrderedTable::Entry* entry = TRY(receiver_as<T>(thread, arguments))->table.find(thread, arguments[0]);
  return entry ? entry->value.get() : Value::undefined();
}

// getOrInsert, and getOrInsertComputed.
template <class T, bool kComputes>
Result<Value> get_or_insert(Thread& thread, Arguments arguments) {
  T* self = TRY(receiver_as<T>(thread, arguments));
  Value key = arguments[0], value = arguments[1];
  if constexpr (requires { &T::trace_weakly; }) TRY(require_weak_target(thread, key));
  if (kComputes) TRY(require_callable(thread, value));
  if (OrderedTable::Entry* entry = self->table.find(thread, key)) return entry->value.get();
  if (key.is_float() && key.as_float() == 0) key = Value::integer(0);
  if (kComputes) value = TRY(call(thread, value, Value::undefined(), {key}));
  TRY(self->put(thread, key, value));
  return value;
}

template <class T>
Result<Value> has(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(receiver_as<T>(thread, arguments))->contains(thread, arguments[0]));
}

template <class T>
Result<Value> remove(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(receiver_as<T>(thread, arguments))->remove(thread, arguments[0]));
}

template <class T>
Result<Value> clear(Thread& thread, Arguments arguments) {
  T* self = TRY(receiver_as<T>(thread, arguments));
  self->table.clear(thread, *self);
  return Value::undefined();
}

template <class T>
Result<Value> size(Thread& thread, Arguments arguments) {
  return index_value(TRY(receiver_as<T>(thread, arguments))->table.size());
}

template <class T>
Result<Value> for_each(Thread& thread, Arguments arguments) {
  return call_for_each(thread, arguments, *TRY(receiver_as<T>(thread, arguments)), T::kHasValues);
}

template <class T, IterationKind kind>
Result<Value> iterator(Thread& thread, Arguments arguments) {
  T* self = TRY(receiver_as<T>(thread, arguments));
  auto* iterator = create<CollectionIterator>(thread, intrinsic(thread, T::kIteratorPrototype), T::kIteratorClass);
  iterator->collection = self;
  iterator->iteration_kind = kind;
  return iterator;
}

template <class T>
Result<Value> next(Thread& thread, Value receiver) {
  return step(thread, receiver, T::kIteratorClass, T::kHasValues);
}

}  // namespace collection
}  // namespace weft::js
