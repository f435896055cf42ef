#include "vm/js/builtins/collections.h"

#include "vm/js/builtins/callback.h"

namespace weft::js::collection {

Result<Value> fill(Thread& thread, Collection& collection, Value iterable, bool has_values) {
  if (iterable.is_nullish()) return &collection;
  Value adder = TRY(js::get(thread, &collection, has_values ? names(thread).set : names(thread).add));
  TRY(require_callable(thread, adder));
  TRY(iterate(thread, iterable, [&](Value item) -> Result<void> {
    Value passed[2] = {item};
    if (has_values) {
      if (!is_object(item)) return throw_is_not(thread, item, "an entry object");
      for (size_t index : {0, 1}) passed[index] = TRY(get_index(thread, item, index));
    }
    TRY(call(thread, adder, &collection, std::span<const Value>(passed, has_values ? 2 : 1)));
    return {};
  }));
  return &collection;
}

Result<Value> call_for_each(Thread& thread, Arguments arguments, Collection& collection, bool has_values) {
  TRY(require_callable(thread, arguments[0]));
  // The cursor is kept in a cell, since C++ locals are not scanned while a coroutine has yielded.
  auto* place = create<CollectionIterator>(thread, nullptr, Map::kIteratorClass);
  while (true) {
    heap_of(thread).will_change(*place);
    OrderedTable::Entry* entry = place->cursor.next(collection.table);
    if (entry == nullptr) return Value::undefined();
    Value key = entry->key.get();
    TRY(call_back_holding(thread, place, arguments[0], arguments[1], has_values ? entry->value.get() : key, key,
                          Value(&collection)));
  }
}

Result<Value> step(Thread& thread, Value receiver, const ObjectClass& iterator_class, bool has_values) {
  if (!receiver.is_instance() || &as_instance(receiver)->object_class() != &iterator_class) {
    return throw_is_not(thread, receiver, std::string("a ") + iterator_class.name);
  }
  auto& iterator = static_cast<CollectionIterator&>(*as_instance(receiver));
  if (!iterator.collection) return Value::nil();
  heap_of(thread).will_change(iterator);
  OrderedTable::Entry* entry = iterator.cursor.next(iterator.collection->table);
  if (!entry) {
    iterator.collection = nullptr;
    iterator.cursor = {};
    return Value::nil();
  }
  Value key = entry->key.get(), value = has_values ? entry->value.get() : key;
  switch (iterator.iteration_kind) {
    case IterationKind::Keys: return key;
    case IterationKind::Values: return value;
    case IterationKind::Entries: return create_pair(thread, key, value);
  }
}

}  // namespace weft::js::collection
