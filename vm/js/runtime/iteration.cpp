// #sec-operations-on-iterator-objects
#include "vm/js/runtime/iteration.h"

#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

Result<void> require_result(Thread& thread, Value result) {
  return is_object(result)
             ? Result<void>()
             : throw_type_error(thread, "Iterator result " + describe(thread, result) + " is not an object");
}

Result<uint64_t> iterated_length(Thread& thread, Value iterated) {
  if (Array* array = as<Array>(iterated)) return uint64_t{array->length};
  std::optional<uint64_t> length = TRY(typed_array_length_for_iteration(thread, iterated));
  return length ? *length : length_of_array_like(thread, iterated);
}

}  // namespace

Result<IteratorRecord> get_iterator(Thread& thread, Value iterable) {
  Value method = iterable.is_nullish() ? iterable : TRY(get(thread, iterable, names(thread).symbol_iterator));
  if (!is_callable(method)) return throw_is_not(thread, iterable, "iterable");
  return get_iterator_from_method(thread, iterable, method);
}

Result<IteratorRecord> get_iterator_from_method(Thread& thread, Value iterable, Value method) {
  Value iterator = TRY(call(thread, method, iterable));
  if (!is_object(iterator)) return throw_type_error(thread, "Result of the Symbol.iterator method is not an object");
  return get_iterator_direct(thread, iterator);
}

Result<IteratorRecord> get_iterator_direct(Thread& thread, Value iterator) {
  return IteratorRecord{iterator, TRY(get(thread, iterator, names(thread).next))};
}

Result<Value> iterator_step_value(Thread& thread, const IteratorRecord& record) {
  if (const NativeNext* next = NativeNext::from(record.next)) {
    TRY(poll(thread));
    return next->step(thread, record.iterator);
  }
  Value result = TRY(call(thread, record.next, record.iterator));
  TRY(require_result(thread, result));
  if (to_boolean(TRY(get(thread, result, names(thread).done)))) return Value::nil();
  return get(thread, result, names(thread).value);
}

Result<void> iterator_close(Thread& thread, Value iterator) {
  Value method = TRY(get_method(thread, iterator, names(thread).return_));
  return method.is_undefined() ? Result<void>() : require_result(thread, TRY(call(thread, method, iterator)));
}

Thrown iterator_close_after_error(Thread& thread, Value iterator) {
  Value error = thread.error;
  attempt(thread, [&]() -> Result<Value> {
    TRY(iterator_close(thread, iterator));
    return Value::undefined();
  });
  return thread.pass_on(error);
}

Object* create_iterator_result(Thread& thread, Value value, bool done) {
  Realm& realm = Realm::of(thread);
  Object* result = Object::with_shape(thread, realm.iterator_result_shape);
  result->slot(0).initialize(heap_of(thread), value);
  result->slot(1).initialize(heap_of(thread), Value::boolean(done));
  return result;
}

Result<ValueList> iterator_to_list(Thread& thread, const IteratorRecord& record) {
  ValueList list;
  for (Value value; !(value = TRY(iterator_step_value(thread, record))).is_nil();) list.append(thread, value);
  return list;
}

const NativeNext* NativeNext::from(Value function) {
  const Native* native = as<Function>(function) ? as<Function>(function)->native() : nullptr;
  return native && native->body == run_step ? static_cast<const NativeNext*>(native) : nullptr;
}

Result<Value> NativeNext::run_step(Thread& thread, Arguments arguments) {
  return iterator_result_of(thread, TRY(from(&arguments.callee())->step(thread, arguments.receiver())));
}

constinit const ObjectClass ArrayIterator::kClass = define_class<ArrayIterator>("Array Iterator");

ArrayIterator* ArrayIterator::create(Thread& thread, Value iterated, IterationKind kind) {
  auto* iterator = js::create<ArrayIterator>(thread, intrinsic(thread, Intrinsic::ArrayIteratorPrototype));
  iterator->iterated.initialize(heap_of(thread), iterated);
  iterator->iteration_kind = kind;
  return iterator;
}

Result<Value> ArrayIterator::step(Thread& thread, Value iterator) {
  auto* self = as<ArrayIterator>(iterator);
  if (!self) return throw_incompatible_receiver(thread, iterator);
  Value iterated = self->iterated.get();
  if (iterated.is_nil()) return iterated;
  uint64_t index = self->index;
  if (index >= TRY(iterated_length(thread, iterated))) {
    self->iterated.set(heap_of(thread), *self, Value::nil());
    return Value::nil();
  }
  self->index = index + 1;
  if (self->iteration_kind == IterationKind::Keys) return index_value(index);
  Value value = TRY(js::get_index(thread, iterated, index));
  if (self->iteration_kind == IterationKind::Values) return value;
  return Array::create(thread, std::array{index_value(index), value});
}

}  // namespace weft::js
