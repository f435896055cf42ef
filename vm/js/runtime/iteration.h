// The iteration protocol, and the iterator of arrays.
#pragma once

#include "vm/js/runtime/realm.h"

namespace weft::js {

struct IteratorRecord {
  Value iterator, next;
};

Result<IteratorRecord> get_iterator(Thread& thread, Value iterable);
Result<IteratorRecord> get_iterator_from_method(Thread& thread, Value iterable, Value method);
Result<IteratorRecord> get_iterator_direct(Thread& thread, Value iterator);
Result<Value> iterator_step_value(Thread& thread, const IteratorRecord& record);  // Nil at the end.
Result<void> iterator_close(Thread& thread, Value iterator);
// Closes the iterator while an error is being thrown. That error wins over any that closing raises.
Thrown iterator_close_after_error(Thread& thread, Value iterator);

Object* create_iterator_result(Thread& thread, Value value, bool done);
inline Object* iterator_result_of(Thread& thread, Value step) {
  return create_iterator_result(thread, step.is_nil() ? Value::undefined() : step, step.is_nil());
}

// Gives each value to `action`, which returns Result<void>; closes the iterator if that throws.
template <class Action>
Result<void> iterate(Thread& thread, const IteratorRecord& record, Action action) {
  while (true) {
    Value value = TRY(iterator_step_value(thread, record));
    if (value.is_nil()) return {};
    if (action(value).threw()) return iterator_close_after_error(thread, record.iterator);
  }
}
template <class Action>
Result<void> iterate(Thread& thread, Value iterable, Action action) {
  return iterate(thread, TRY(get_iterator(thread, iterable)), action);
}
Result<ValueList> iterator_to_list(Thread& thread, const IteratorRecord& record);

// The `next` method of a built-in iterator. Its `step` gives the next value, or nil at the end, and must check the
// receiver itself. Loops and iterator_step_value run `step` directly, which saves a call and a result object.
struct NativeNext : Native {
  using Step = Result<Value> (*)(Thread& thread, Value iterator);

  constexpr NativeNext(const char* name, Step step) : Native(name, run_step), step(step) {}
  static const NativeNext* from(Value function);  // Null for any other value.

  Step step;

 private:
  static Result<Value> run_step(Thread& thread, Arguments arguments);
};

enum class IterationKind : uint8_t { Keys, Values, Entries };

struct ArrayIterator : Object {
  static const ObjectClass kClass;

  static ArrayIterator* create(Thread& thread, Value iterated, IterationKind kind);
  static Result<Value> step(Thread& thread, Value iterator);
  void visit_references(gc::Visitor& visitor) { visitor.slot(iterated); }

  Slot iterated;  // Nil at the end.
  uint64_t index;
  IterationKind iteration_kind;
};

// For a typed array, its length, or a TypeError if it is out of bounds; nothing for another value. It is defined with
// the typed arrays.
Result<std::optional<uint64_t>> typed_array_length_for_iteration(Thread& thread, Value value);

}  // namespace weft::js
