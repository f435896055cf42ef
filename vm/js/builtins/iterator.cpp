// #sec-iterator-objects: the constructor, and the methods that consume an iterator.
#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

struct Wrapper : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.slots(&iterator, 2); }

  Slot iterator, next;
};

constinit const ObjectClass Wrapper::kClass = define_class<Wrapper>("Iterator");

Result<Value> construct_iterator(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  if (arguments.new_target() == &arguments.callee())
    return throw_type_error(thread, "Abstract class Iterator not directly constructable");
  return Object::create(thread,
                        TRY(prototype_from_constructor(thread, arguments.new_target(), Intrinsic::IteratorPrototype)));
}

Result<Value> from(Thread& thread, Arguments arguments) {
  IteratorRecord record = TRY(get_iterator_flattenable(thread, arguments[0], true));
  if (TRY(ordinary_has_instance(thread, intrinsic(thread, Intrinsic::Iterator), record.iterator)))
    return record.iterator;
  auto* wrapper = create<Wrapper>(thread, intrinsic(thread, Intrinsic::WrapForValidIteratorPrototype));
  wrapper->iterator.initialize(heap_of(thread), record.iterator);
  wrapper->next.initialize(heap_of(thread), record.next);
  return wrapper;
}

Result<Value> wrapper_next(Thread& thread, Arguments arguments) {
  Wrapper* self = TRY(receiver_as<Wrapper>(thread, arguments));
  return call(thread, self->next.get(), self->iterator.get());
}

Result<Value> wrapper_return(Thread& thread, Arguments arguments) {
  Value iterator = TRY(receiver_as<Wrapper>(thread, arguments))->iterator.get();
  Value method = TRY(get_method(thread, iterator, names(thread).return_));
  return method.is_undefined() ? create_iterator_result(thread, method, true) : call(thread, method, iterator);
}

// Calls the callback for each value until `stops` accepts its answer. Returns that value, or nil.
template <class Stops>
Result<Value> search(Thread& thread, Arguments arguments, Stops stops) {
  IteratorRecord record = TRY(iterator_with_callback(thread, arguments));
  for (uint64_t index = 0;; index++) {
    Value value = TRY(iterator_step_value(thread, record));
    if (value.is_nil()) return value;
    Result<Value> answer = call(thread, arguments[0], Value::undefined(), {value, index_value(index)});
    if (answer.threw()) return iterator_close_after_error(thread, record.iterator);
    if (!stops(answer.value())) continue;
    TRY(iterator_close(thread, record.iterator));
    return value;
  }
}

Result<Value> every(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(search(thread, arguments, [](Value answer) { return !to_boolean(answer); })).is_nil());
}

Result<Value> find(Thread& thread, Arguments arguments) {
  Value found = TRY(search(thread, arguments, to_boolean));
  return found.is_nil() ? Value::undefined() : found;
}

Result<Value> for_each(Thread& thread, Arguments arguments) {
  TRY(search(thread, arguments, [](Value) { return false; }));
  return Value::undefined();
}

Result<Value> reduce(Thread& thread, Arguments arguments) {
  IteratorRecord record = TRY(iterator_with_callback(thread, arguments));
  uint64_t index = arguments.size() > 1 ? 0 : 1;
  Value accumulator = index == 0 ? arguments[1] : TRY(iterator_step_value(thread, record));
  if (accumulator.is_nil()) return throw_type_error(thread, "Reduce of a done iterator with no initial value");
  TRY(iterate(thread, record, [&](Value value) -> Result<void> {
    accumulator = TRY(call(thread, arguments[0], Value::undefined(), {accumulator, value, index_value(index++)}));
    return {};
  }));
  return accumulator;
}

Result<Value> some(Thread& thread, Arguments arguments) {
  return Value::boolean(!TRY(search(thread, arguments, to_boolean)).is_nil());
}

Result<Value> to_array(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  return Array::create(thread, TRY(iterator_to_list(thread, TRY(get_iterator_direct(thread, arguments.receiver())))));
}

Result<Value> dispose(Thread& thread, Arguments arguments) {
  Value method = TRY(get_method(thread, arguments.receiver(), names(thread).return_));
  if (!method.is_undefined()) TRY(call(thread, method, arguments.receiver()));
  return Value::undefined();
}

Result<Value> get_constructor(Thread& thread, Arguments) { return intrinsic(thread, Intrinsic::Iterator); }
Result<Value> get_tag(Thread& thread, Arguments) { return from_utf8(thread, "Iterator"); }

// #sec-SetterThatIgnoresPrototypeProperties
template <PropertyKey Names::* kKey>
Result<Value> set_on_instance(Thread& thread, Arguments arguments) {
  Value self = arguments.receiver();
  PropertyKey key = names(thread).*kKey;
  TRY(require_object(thread, self));
  if (self.is_identical(intrinsic(thread, Intrinsic::IteratorPrototype))) return throw_refused_store(thread, self, key);
  TRY(TRY(has_own_property(thread, self, key)) ? set(thread, self, key, arguments[0])
                                               : create_data_property_or_throw(thread, self, key, arguments[0]));
  return Value::undefined();
}

constexpr Native kConstructor("Iterator", construct_iterator);
constexpr Native kFrom("Iterator.from", from, 1);
constexpr Native kMethods[] = {
    {"get Iterator.prototype.constructor", get_constructor},
    {"set Iterator.prototype.constructor", set_on_instance<&Names::constructor>, 1},
    {"Iterator.prototype.every", every, 1},
    {"Iterator.prototype.find", find, 1},
    {"Iterator.prototype.forEach", for_each, 1},
    {"Iterator.prototype.reduce", reduce, 1},
    {"Iterator.prototype.some", some, 1},
    {"Iterator.prototype.toArray", to_array},
    {"Iterator.prototype[Symbol.dispose]", dispose},
    {"Iterator.prototype[Symbol.iterator]", return_receiver},
    {"get Iterator.prototype[Symbol.toStringTag]", get_tag},
    {"set Iterator.prototype[Symbol.toStringTag]", set_on_instance<&Names::symbol_to_string_tag>, 1},
};
constexpr Native kWrapperMethods[] = {{"%WrapForValidIteratorPrototype%.next", wrapper_next},
                                      {"%WrapForValidIteratorPrototype%.return", wrapper_return}};

}  // namespace

Result<IteratorRecord> get_iterator_flattenable(Thread& thread, Value value, bool accepts_strings) {
  if (!accepts_strings || !value.is_string()) TRY(require_object(thread, value));
  Value method = TRY(get_method(thread, value, names(thread).symbol_iterator));
  if (!method.is_undefined()) return get_iterator_from_method(thread, value, method);
  TRY(require_object(thread, value));
  return get_iterator_direct(thread, value);
}

Result<IteratorRecord> iterator_with_callback(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  if (require_callable(thread, arguments[0]).threw()) return iterator_close_after_error(thread, arguments.receiver());
  return get_iterator_direct(thread, arguments.receiver());
}

void install_iterator(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Iterator, kConstructor);
  define_native(thread, *constructor, kFrom);
  define_natives(thread, *prototype, kMethods);
  install_iterator_helpers(thread, *prototype);
  define_natives(thread,
                 *define_prototype(thread, Intrinsic::WrapForValidIteratorPrototype, Intrinsic::IteratorPrototype),
                 kWrapperMethods);
}

}  // namespace weft::js
