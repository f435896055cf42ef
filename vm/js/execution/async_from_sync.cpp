// #sec-async-from-sync-iterator-objects
#include "vm/js/execution/async_from_sync.h"

#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/iteration.h"

namespace weft::js {
namespace {

struct AsyncFromSyncIterator : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.slot(iterator);
    visitor.slot(next);
  }

  Slot iterator, next;
};

constinit const ObjectClass AsyncFromSyncIterator::kClass =
    define_class<AsyncFromSyncIterator>("Async-from-Sync Iterator");

Result<Value> wrap_value(Thread& thread, Arguments arguments) {
  return create_iterator_result(thread, arguments[0], to_boolean(arguments.callee().state(0)));
}

Result<Value> close_and_rethrow(Thread& thread, Arguments arguments) {
  (void)attempt(thread, [&]() -> Result<Value> {
    TRY(iterator_close(thread, arguments.callee().state(0)));
    return Value::undefined();
  });
  return throw_value(thread, arguments[0]);
}

constexpr Native kWrapValue("", wrap_value, 1), kCloseAndRethrow("", close_and_rethrow, 1);

// #sec-asyncfromsynciteratorcontinuation
Result<void> settle_with(Thread& thread, Promise& promise, Value result, Value iterator, bool closes_on_rejection) {
  if (!is_object(result))
    return throw_type_error(thread, "Iterator result " + describe(thread, result) + " is not an object");
  bool is_done = to_boolean(TRY(get(thread, result, names(thread).done)));
  Value value = TRY(get(thread, result, names(thread).value));
  bool closes = closes_on_rejection && !is_done;
  Result<Value> wrapper = promise_resolve(thread, intrinsic(thread, Intrinsic::Promise), value);
  if (wrapper.threw()) return closes ? iterator_close_after_error(thread, iterator) : Thrown{};
  Value on_rejected = closes ? Function::create(thread, kCloseAndRethrow, {iterator}) : Value::undefined();
  perform_promise_then(thread, *as<Promise>(wrapper.value()),
                       Function::create(thread, kWrapValue, {Value::boolean(is_done)}), on_rejected,
                       {.promise = &promise});
  return {};
}

Result<void> forward(Thread& thread, Arguments arguments, ResumeMode mode, Promise& promise) {
  auto& self = *as<AsyncFromSyncIterator>(arguments.receiver());
  Value iterator = self.iterator.get();
  Value method = self.next.get();
  if (mode != ResumeMode::Next) {
    method =
        TRY(get_method(thread, iterator, mode == ResumeMode::Throw ? names(thread).throw_ : names(thread).return_));
  }
  if (method.is_undefined() && mode == ResumeMode::Return) {
    promise.resolve(thread, create_iterator_result(thread, arguments[0], true));
    return {};
  }
  if (method.is_undefined() && mode == ResumeMode::Throw) {
    TRY(iterator_close(thread, iterator));
    return throw_type_error(thread, "The iterator does not provide a 'throw' method");
  }
  Value result = TRY(call(thread, method, iterator, arguments.from(0)));
  return settle_with(thread, promise, result, iterator, mode != ResumeMode::Return);
}

template <ResumeMode kMode>
Result<Value> forwarding_method(Thread& thread, Arguments arguments) {
  Promise* promise = Promise::create(thread);
  Completion completion = attempt(thread, [&]() -> Result<Value> {
    TRY(forward(thread, arguments, kMode, *promise));
    return promise;
  });
  if (completion.is_abrupt) promise->reject(thread, completion.value);
  return promise;
}

}  // namespace

constinit const Native kAsyncFromSyncMethods[] = {
    {"AsyncFromSyncIterator.prototype.next", forwarding_method<ResumeMode::Next>, 1},
    {"AsyncFromSyncIterator.prototype.throw", forwarding_method<ResumeMode::Throw>, 1},
    {"AsyncFromSyncIterator.prototype.return", forwarding_method<ResumeMode::Return>, 1},
};

// The iterable. Gives the iterator, whose `next` is yet to be read.
Result<Value> operations::get_async_iterator(Thread& thread, const Inputs& inputs) {
  Value iterable = inputs[0];
  Value method = TRY(js::get_method(thread, iterable, names(thread).symbol_async_iterator));
  if (!method.is_undefined()) {
    Value iterator = TRY(call(thread, method, iterable));
    if (is_object(iterator)) return iterator;
    return throw_type_error(thread, "Result of the Symbol.asyncIterator method is not an object");
  }
  return create_async_from_sync_iterator(thread, TRY(js::get_iterator(thread, iterable)));
}

Value create_async_from_sync_iterator(Thread& thread, const IteratorRecord& record) {
  auto* wrapper = create<AsyncFromSyncIterator>(thread, intrinsic(thread, Intrinsic::AsyncFromSyncIteratorPrototype));
  wrapper->iterator.initialize(heap_of(thread), record.iterator);
  wrapper->next.initialize(heap_of(thread), record.next);
  return wrapper;
}

}  // namespace weft::js
