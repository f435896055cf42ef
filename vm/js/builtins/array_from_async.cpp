// #sec-array.fromasync. The specification's async function is written out as the steps between its awaits.
#include "vm/js/builtins/parts.h"
#include "vm/js/execution/async_from_sync.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {
namespace {

struct Gathering : Object {
  static const ObjectClass kClass;
  enum Field : uint8_t { kPromise, kResult, kSource, kNext, kMapper, kMapperReceiver, kError, kCount };
  enum class Awaited : uint8_t { Step, Element, Mapped, Closing };

  Value operator[](Field field) const { return fields[field].get(); }
  void keep(Thread& thread, Field field, Value value) { fields[field].set(heap_of(thread), *this, value); }
  void visit_references(gc::Visitor& visitor) { visitor.slots(fields, kCount); }
  bool has_iterator() const { return !(*this)[kNext].is_nil(); }

  Result<void> start(Thread& thread, Value constructor, Value items);
  Result<void> wait(Thread& thread, Awaited what, Value value);
  Result<void> fetch(Thread& thread);
  Result<void> finish(Thread& thread);
  Result<void> take(Thread& thread, Value outcome);
  void fail(Thread& thread, Value error);
  template <class Step>
  void run(Thread& thread, Step step) {
    Completion outcome = attempt(thread, [&]() -> Result<Value> {
      TRY(step());
      return Value::undefined();
    });
    if (outcome.is_abrupt) fail(thread, outcome.value);
  }

  Slot fields[kCount];
  uint64_t index, length;
  Awaited awaited;
  bool must_close;  // An error now would not come from the iterator, so it must close that.
};

constinit const ObjectClass Gathering::kClass = define_class<Gathering>("Object");

Result<void> Gathering::wait(Thread& thread, Awaited what, Value value) {
  awaited = what;
  auto resume = [](Thread& own, Value context, Value outcome, bool is_rejected) -> Result<void> {
    Gathering& self = *as<Gathering>(context);
    if (is_rejected || self.awaited == Awaited::Closing) return self.fail(own, outcome), Result<void>();
    self.run(own, [&] { return self.take(own, outcome); });
    return {};
  };
  return await_value(thread, value, resume, this);
}

Result<void> Gathering::start(Thread& thread, Value constructor, Value items) {
  if (!(*this)[kMapper].is_undefined()) TRY(require_callable(thread, (*this)[kMapper]));
  Value async_method = TRY(get_method(thread, items, names(thread).symbol_async_iterator));
  Value method =
      async_method.is_undefined() ? TRY(get_method(thread, items, names(thread).symbol_iterator)) : async_method;
  if (method.is_undefined()) {
    keep(thread, kSource, TRY(to_object(thread, items)));
    length = TRY(length_of_array_like(thread, (*this)[kSource]));
    keep(thread, kResult,
         is_constructor(constructor) ? TRY(construct(thread, constructor, {index_value(length)}))
                                     : TRY(Array::with_length(thread, length)));
    return fetch(thread);
  }
  keep(thread, kResult, is_constructor(constructor) ? TRY(construct(thread, constructor)) : Array::create(thread));
  IteratorRecord record = TRY(get_iterator_from_method(thread, items, method));
  if (async_method.is_undefined())
    record = TRY(get_iterator_direct(thread, create_async_from_sync_iterator(thread, record)));
  keep(thread, kSource, record.iterator);
  keep(thread, kNext, record.next);
  return fetch(thread);
}

Result<void> Gathering::fetch(Thread& thread) {
  must_close = false;
  if (has_iterator()) return wait(thread, Awaited::Step, TRY(call(thread, (*this)[kNext], (*this)[kSource])));
  return index < length ? wait(thread, Awaited::Element, TRY(js::get_index(thread, (*this)[kSource], index)))
                        : finish(thread);
}

Result<void> Gathering::finish(Thread& thread) {
  TRY(js::set(thread, (*this)[kResult], names(thread).length, index_value(index)));
  as<Promise>((*this)[kPromise])->resolve(thread, (*this)[kResult]);
  return {};
}

Result<void> Gathering::take(Thread& thread, Value outcome) {
  if (awaited == Awaited::Step) {
    TRY(require_object(thread, outcome));
    if (to_boolean(TRY(js::get(thread, outcome, names(thread).done)))) return finish(thread);
    outcome = TRY(js::get(thread, outcome, names(thread).value));
    must_close = true;
  }
  if (awaited != Awaited::Mapped && !(*this)[kMapper].is_undefined())
    return wait(thread, Awaited::Mapped,
                TRY(call(thread, (*this)[kMapper], (*this)[kMapperReceiver], {outcome, index_value(index)})));
  TRY(create_data_property_or_throw(thread, (*this)[kResult], PropertyKey::from_index(index++), outcome));
  return fetch(thread);
}

// The first error prevails over any that closing the iterator raises.
void Gathering::fail(Thread& thread, Value error) {
  if ((*this)[kError].is_nil()) keep(thread, kError, error);
  if (!std::exchange(must_close, false)) return as<Promise>((*this)[kPromise])->reject(thread, (*this)[kError]);
  run(thread, [&]() -> Result<void> {
    Value method = TRY(get_method(thread, (*this)[kSource], names(thread).return_));
    if (method.is_undefined()) return fail(thread, error), Result<void>();
    return wait(thread, Awaited::Closing, TRY(call(thread, method, (*this)[kSource])));
  });
}

}  // namespace

Result<Value> array_from_async(Thread& thread, Arguments arguments) {
  auto* self = create<Gathering>(thread, nullptr);
  self->keep(thread, Gathering::kPromise, Promise::create(thread));
  self->keep(thread, Gathering::kMapper, arguments[1]);
  self->keep(thread, Gathering::kMapperReceiver, arguments[2]);
  self->run(thread, [&] { return self->start(thread, arguments.receiver(), arguments[0]); });
  return (*self)[Gathering::kPromise];
}

}  // namespace weft::js
