// #sec-set-objects
#include "vm/js/builtins/collections.h"

namespace weft::js {

constinit const ObjectClass Set::kClass = define_class<Set>("Set");
constinit const ObjectClass Set::kIteratorClass = define_class<CollectionIterator>("Set Iterator");

namespace {

using Cursor = OrderedTable::Cursor;

// #sec-set-records
struct SetRecord {
  Result<bool> contains(Thread& thread, Value key) const { return to_boolean(TRY(call(thread, has, object, {key}))); }
  Result<IteratorRecord> open(Thread& thread) const { return get_iterator_from_method(thread, object, keys); }

  Value object, has, keys;
  double size;
};

Result<SetRecord> get_set_record(Thread& thread, Value object) {
  TRY(require_object(thread, object));
  double size = std::trunc(TRY(to_number(thread, TRY(get(thread, object, names(thread).size)))));
  if (std::isnan(size)) return throw_type_error(thread, "The size of a set must be a number");
  if (size < 0) return throw_range_error(thread, "The size of a set must not be negative");
  Value has = TRY(get(thread, object, names(thread).has));
  TRY(require_callable(thread, has));
  Value keys = TRY(get(thread, object, names(thread).keys));
  TRY(require_callable(thread, keys));
  return SetRecord{object, has, keys, size};
}

template <Result<Value> (*operation)(Thread&, Set&, const SetRecord&)>
Result<Value> with_other(Thread& thread, Arguments arguments) {
  Set* self = TRY(receiver_as<Set>(thread, arguments));
  return operation(thread, *self, TRY(get_set_record(thread, arguments[0])));
}

Set* empty_set(Thread& thread) { return create<Set>(thread, intrinsic(thread, Intrinsic::SetPrototype)); }

Result<Set*> copy_of(Thread& thread, Set& original) {
  Set* copy = empty_set(thread);
  for (Cursor cursor; auto* entry = cursor.next(original.table);) TRY(copy->put(thread, entry->key.get()));
  return copy;
}

Result<Value> set_union(Thread& thread, Set& self, const SetRecord& other) {
  IteratorRecord keys = TRY(other.open(thread));
  Set* result = TRY(copy_of(thread, self));
  TRY(iterate(thread, keys, [&](Value key) { return result->put(thread, key); }));
  return result;
}

Result<Value> intersection(Thread& thread, Set& self, const SetRecord& other) {
  Set* result = empty_set(thread);
  if (self.table.size() <= other.size) {
    for (Cursor cursor; auto* entry = cursor.next(self.table);) {
      Value key = entry->key.get();
      if (TRY(other.contains(thread, key))) TRY(result->put(thread, key));
    }
    return result;
  }
  TRY(iterate(thread, TRY(other.open(thread)),
              [&](Value key) { return self.contains(thread, key) ? result->put(thread, key) : Result<void>(); }));
  return result;
}

Result<Value> difference(Thread& thread, Set& self, const SetRecord& other) {
  Set* result = TRY(copy_of(thread, self));
  if (self.table.size() <= other.size) {
    for (Cursor cursor; auto* entry = cursor.next(result->table);) {
      Value key = entry->key.get();
      if (TRY(other.contains(thread, key))) result->remove(thread, key);
    }
    return result;
  }
  TRY(iterate(thread, TRY(other.open(thread)), [&](Value key) {
    result->remove(thread, key);
    return Result<void>();
  }));
  return result;
}

Result<Value> symmetric_difference(Thread& thread, Set& self, const SetRecord& other) {
  IteratorRecord keys = TRY(other.open(thread));
  Set* result = TRY(copy_of(thread, self));
  TRY(iterate(thread, keys, [&](Value key) {
    if (!self.contains(thread, key)) return result->put(thread, key);
    result->remove(thread, key);
    return Result<void>();
  }));
  return result;
}

// Whether every key of one set is in the other; or, if `wanted` is false, none is.
Result<Value> all_of_own(Thread& thread, Set& self, const SetRecord& other, bool wanted) {
  for (Cursor cursor; auto* entry = cursor.next(self.table);) {
    if (TRY(other.contains(thread, entry->key.get())) != wanted) return Value::boolean(false);
  }
  return Value::boolean(true);
}

Result<Value> all_of_other(Thread& thread, Set& self, const SetRecord& other, bool wanted) {
  IteratorRecord keys = TRY(other.open(thread));
  for (Value key; !(key = TRY(iterator_step_value(thread, keys))).is_nil();) {
    if (self.contains(thread, key) == wanted) continue;
    TRY(iterator_close(thread, keys.iterator));
    return Value::boolean(false);
  }
  return Value::boolean(true);
}

Result<Value> is_subset_of(Thread& thread, Set& self, const SetRecord& other) {
  return self.table.size() > other.size ? Value::boolean(false) : all_of_own(thread, self, other, true);
}

Result<Value> is_superset_of(Thread& thread, Set& self, const SetRecord& other) {
  return self.table.size() < other.size ? Value::boolean(false) : all_of_other(thread, self, other, true);
}

Result<Value> is_disjoint_from(Thread& thread, Set& self, const SetRecord& other) {
  return (self.table.size() <= other.size ? all_of_own : all_of_other)(thread, self, other, false);
}

constexpr Native kConstructor("Set", collection::construct<Set>);
constexpr Native kMethods[] = {
    {"Set.prototype.add", collection::put<Set>, 1, intrinsic_id::kSetAdd},
    {"Set.prototype.clear", collection::clear<Set>},
    {"Set.prototype.delete", collection::remove<Set>, 1, intrinsic_id::kSetDelete},
    {"Set.prototype.difference", with_other<difference>, 1},
    {"Set.prototype.entries", collection::iterator<Set, IterationKind::Entries>},
    {"Set.prototype.forEach", collection::for_each<Set>, 1},
    {"Set.prototype.has", collection::has<Set>, 1, intrinsic_id::kSetHas},
    {"Set.prototype.intersection", with_other<intersection>, 1},
    {"Set.prototype.isDisjointFrom", with_other<is_disjoint_from>, 1},
    {"Set.prototype.isSubsetOf", with_other<is_subset_of>, 1},
    {"Set.prototype.isSupersetOf", with_other<is_superset_of>, 1},
    {"get Set.prototype.size", collection::size<Set>, 0, intrinsic_id::kSetSize},
    {"Set.prototype.symmetricDifference", with_other<symmetric_difference>, 1},
    {"Set.prototype.union", with_other<set_union>, 1},
    {"Set.prototype.values", collection::iterator<Set, IterationKind::Values>},
};
constexpr NativeNext kNext("SetIterator.prototype.next", collection::next<Set>);

}  // namespace

void install_set(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Set, kConstructor);
  define_species(thread, *constructor);
  define_natives(thread, *prototype, kMethods);
  define_alias(thread, *prototype, names(thread).keys, "values");
  define_alias(thread, *prototype, names(thread).symbol_iterator, "values");
  define_to_string_tag(thread, *prototype, "Set");
  define_iterator_prototype(thread, Set::kIteratorPrototype, kNext, Set::kIteratorClass);
}

}  // namespace weft::js
