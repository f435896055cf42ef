// #sec-iterator-helper-objects. The specification's generators are written out as one step function for each helper.
#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

struct Helper : Object {
  static const ObjectClass kClass;
  enum Field : uint8_t { kIterator, kNext, kCallback, kInnerIterator, kInnerNext, kCount };
  enum class Status : uint8_t { Suspended, Running, Done };
  using Step = Result<Value> (*)(Thread& thread, Helper& self);  // Nil at the end.

  Value operator[](Field field) const { return fields[field].get(); }
  void visit_references(gc::Visitor& visitor) { visitor.slots(fields, kCount); }

  Result<Value> pull(Thread& thread) const { return iterator_step_value(thread, {(*this)[kIterator], (*this)[kNext]}); }
  Thrown abandon(Thread& thread) const { return iterator_close_after_error(thread, (*this)[kIterator]); }
  Result<Value> call_back(Thread& thread, Value value) {
    Result<Value> answer = call(thread, (*this)[kCallback], Value::undefined(), {value, number_value(counter++)});
    return answer.threw() ? abandon(thread) : answer;
  }
  Result<Value> close(Thread& thread) const {
    if (!(*this)[kInnerIterator].is_nil() && iterator_close(thread, (*this)[kInnerIterator]).threw())
      return abandon(thread);
    if (!(*this)[kIterator].is_nil()) TRY(iterator_close(thread, (*this)[kIterator]));
    return Value::nil();
  }

  Slot fields[kCount];
  Step step;
  double counter;  // The next index, or for `take` and `drop` how many remain.
  Status status;
  bool has_started;
};

constinit const ObjectClass Helper::kClass = define_class<Helper>("Iterator Helper");

Result<Value> step_map(Thread& thread, Helper& self) {
  Value value = TRY(self.pull(thread));
  return value.is_nil() ? value : self.call_back(thread, value);
}

Result<Value> step_filter(Thread& thread, Helper& self) {
  while (true) {
    Value value = TRY(self.pull(thread));
    if (value.is_nil() || to_boolean(TRY(self.call_back(thread, value)))) return value;
  }
}

Result<Value> step_take(Thread& thread, Helper& self) {
  return self.counter-- > 0 ? self.pull(thread) : self.close(thread);
}

// The `value` of a dropped result is never read.
Result<Value> step_drop(Thread& thread, Helper& self) {
  for (; self.counter > 0; self.counter--) {
    Value result = TRY(call(thread, self[Helper::kNext], self[Helper::kIterator]));
    TRY(require_object(thread, result));
    if (to_boolean(TRY(get(thread, result, names(thread).done)))) return Value::nil();
  }
  return self.pull(thread);
}

Result<Value> step_flat_map(Thread& thread, Helper& self) {
  while (true) {
    if (!self[Helper::kInnerIterator].is_nil()) {
      Result<Value> value = iterator_step_value(thread, {self[Helper::kInnerIterator], self[Helper::kInnerNext]});
      if (value.threw()) return self.abandon(thread);
      if (!value.value().is_nil()) return value;
    }
    Value mapped = TRY(step_map(thread, self));
    if (mapped.is_nil()) return mapped;
    Result<IteratorRecord> inner = get_iterator_flattenable(thread, mapped, false);
    if (inner.threw()) return self.abandon(thread);
    self.fields[Helper::kInnerIterator].set(heap_of(thread), self, inner.value().iterator);
    self.fields[Helper::kInnerNext].set(heap_of(thread), self, inner.value().next);
  }
}

// This helper keeps an Array in its kCallback field, with each iterable followed by its Symbol.iterator method.
Result<Value> step_concat(Thread& thread, Helper& self) {
  Array& sources = *as<Array>(self[Helper::kCallback]);
  while (true) {
    Value value = self[Helper::kIterator].is_nil() ? Value::nil() : TRY(self.pull(thread));
    if (!value.is_nil() || self.counter == sources.length) return value;
    auto index = static_cast<int64_t>(std::exchange(self.counter, self.counter + 2));
    IteratorRecord next =
        TRY(get_iterator_from_method(thread, sources.get_integer(index), sources.get_integer(index + 1)));
    self.fields[Helper::kIterator].set(heap_of(thread), self, next.iterator);
    self.fields[Helper::kNext].set(heap_of(thread), self, next.next);
  }
}

Helper* create_helper(Thread& thread, const IteratorRecord& record, Helper::Step step) {
  auto* helper = create<Helper>(thread, intrinsic(thread, Intrinsic::IteratorHelperPrototype));
  helper->fields[Helper::kIterator].initialize(heap_of(thread), record.iterator);
  helper->fields[Helper::kNext].initialize(heap_of(thread), record.next);
  helper->step = step;
  return helper;
}

template <Helper::Step kStep>
Result<Value> with_callback(Thread& thread, Arguments arguments) {
  Helper* helper = create_helper(thread, TRY(iterator_with_callback(thread, arguments)), kStep);
  helper->fields[Helper::kCallback].initialize(heap_of(thread), arguments[0]);
  return helper;
}

Result<Value> concat(Thread& thread, Arguments arguments) {
  Array* sources = Array::create_bare(thread, 2 * arguments.size());
  for (Value iterable : arguments.from(0)) {
    TRY(require_object(thread, iterable));
    Value method = TRY(get_method(thread, iterable, names(thread).symbol_iterator));
    if (method.is_undefined()) return throw_is_not(thread, iterable, "iterable");
    sources->append(thread, iterable);
    sources->append(thread, method);
  }
  Helper* helper = create_helper(thread, {}, step_concat);
  helper->fields[Helper::kCallback].initialize(heap_of(thread), sources);
  return helper;
}

Result<double> to_limit(Thread& thread, Value value) {
  double limit = std::trunc(TRY(to_number(thread, value)));
  if (limit >= 0 && (limit <= kMaxSafeInteger || std::isinf(limit))) return limit;
  return throw_range_error(thread, describe(thread, value) + " must be positive, and a safe integer or Infinity");
}

template <Helper::Step kStep>
Result<Value> with_limit(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  Result<double> limit = to_limit(thread, arguments[0]);
  if (limit.threw()) return iterator_close_after_error(thread, arguments.receiver());
  Helper* helper = create_helper(thread, TRY(get_iterator_direct(thread, arguments.receiver())), kStep);
  helper->counter = limit.value();
  return helper;
}

template <bool kReturns>
Result<Value> resume(Thread& thread, Value iterator) {
  auto* self = as<Helper>(iterator);
  if (!self) return throw_incompatible_receiver(thread, iterator);
  if (self->status == Helper::Status::Running) return throw_type_error(thread, "Generator is already running");
  if (self->status == Helper::Status::Done) return Value::nil();
  TRY(check_stack(thread));
  self->status = kReturns && !self->has_started ? Helper::Status::Done : Helper::Status::Running;
  self->has_started = true;
  Result<Value> value = kReturns ? self->close(thread) : self->step(thread, *self);
  self->status = value.threw() || value.value().is_nil() ? Helper::Status::Done : Helper::Status::Suspended;
  return value;
}

Result<Value> helper_return(Thread& thread, Arguments arguments) {
  return iterator_result_of(thread, TRY(resume<true>(thread, arguments.receiver())));
}

constexpr Native kMethods[] = {{"Iterator.prototype.drop", with_limit<step_drop>, 1},
                               {"Iterator.prototype.filter", with_callback<step_filter>, 1},
                               {"Iterator.prototype.flatMap", with_callback<step_flat_map>, 1},
                               {"Iterator.prototype.map", with_callback<step_map>, 1},
                               {"Iterator.prototype.take", with_limit<step_take>, 1}};
constexpr Native kConcat("Iterator.concat", concat);
constexpr NativeNext kHelperNext("%IteratorHelperPrototype%.next", resume<false>);
constexpr Native kHelperReturn("%IteratorHelperPrototype%.return", helper_return);

}  // namespace

void install_iterator_helpers(Thread& thread, Object& prototype) {
  define_natives(thread, prototype, kMethods);
  define_native(thread, *intrinsic(thread, Intrinsic::Iterator), kConcat);
  Object& helper_prototype =
      *define_prototype(thread, Intrinsic::IteratorHelperPrototype, Intrinsic::IteratorPrototype);
  define_native(thread, helper_prototype, kHelperNext);
  define_native(thread, helper_prototype, kHelperReturn);
  define_to_string_tag(thread, helper_prototype, "Iterator Helper");
}

}  // namespace weft::js
