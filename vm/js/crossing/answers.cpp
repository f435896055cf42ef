// JavaScript's objects, for other languages. Arrays and typed arrays have elements.
#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/iteration.h"
#include "vm/js/runtime/modules.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

// Runs `body`, which gives a Result, with `self` converted to a JavaScript value.
template <class Body>
auto about(Asker asker, Value self, Body body) {
  return asker.relay(kAnswers, [&]() -> decltype(body(self)) { return body(TRY(from_shared(asker.thread, self))); });
}

Result<bool> is_list(Thread& thread, Value object) {
  return TypedArray::from(object) ? true : is_array(thread, object);
}

Result<PropertyKey> own_key(Thread& thread, Value object, Key key) {
  Value value = key.value;
  if (key.counting == Key::Counting::FromOne) {
    if (value.is_float()) value = number_value(value.as_float());
    if (value.is_integer() && fits_integer(value.as_integer()) && TRY(is_list(thread, object)))
      value = Value::integer(value.as_integer() - 1);
  }
  return to_property_key(thread, TRY(from_shared(thread, value)));
}

Result<Value> shared_key(Thread& thread, Value object, PropertyKey key, Key::Counting counting) {
  if (!key.is_index() || !TRY(is_list(thread, object))) return to_shared(thread, key.to_value(thread));
  return to_shared(thread, index_value(key.index() + (counting == Key::Counting::FromOne ? 1 : 0)));
}

// Stores a shared value. An integer becomes a BigInt if the target is a typed array of those.
Result<void> store(Thread& thread, Value object, PropertyKey key, Value shared) {
  TypedArray* array = TypedArray::from(object);
  bool wants_bigint = array && holds_bigints(array->element_kind) && key.is_index() && shared.is_integer();
  return set(thread, object, key,
             wants_bigint ? bigint_from_int64(thread, shared.as_integer()) : TRY(from_shared(thread, shared)));
}

// A traversal's keys are an Array of raw property keys.
PropertyKey key_at(Traversal traversal, uint64_t position) {
  return PropertyKey::from_raw(as<Array>(traversal.keys)->get_integer(static_cast<int64_t>(position)));
}
bool is_at_end(Traversal traversal) { return traversal.position >= as<Array>(traversal.keys)->length; }

Result<Traversal> start_traversal(Thread& thread, Value object) {
  TRY(require_object(thread, object));
  Array* keys = Array::create(thread);
  for (PropertyKey key : TRY(enumerable_own_keys(thread, object))) keys->append(thread, key.raw());
  return Traversal{keys};
}

// False if converting the value would only give "[object Object]", or a list of those.
bool has_text_of_its_own(Thread& thread, Value value) {
  if (!value.is_instance() || as_instance(value)->peek(names(thread).symbol_to_primitive)) return true;
  Value method = as_instance(value)->peek(PropertyKey::from_utf8(thread, "toString")).value;
  const Native* native = as<Function>(method) ? as<Function>(method)->native() : nullptr;
  if (native == nullptr) return !method.is_nil();
  std::string_view name = native->name;
  return name != "Object.prototype.toString" && name != "Array.prototype.toString";
}

}  // namespace

constinit const Answers kAnswers;

Result<Value> Answers::read(Asker asker, Value self, Key key) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value object) -> Result<Value> {
    return to_shared(thread, TRY(get(thread, object, TRY(own_key(thread, object, key)))));
  });
}

// Clearing the last element shortens an Array, as it does a sequence.
Result<void> Answers::write(Asker asker, Value self, Key key, Value value) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value object) -> Result<void> {
    PropertyKey own = TRY(own_key(thread, object, key));
    Array* array = key.counting != Key::Counting::None ? as<Array>(object) : nullptr;
    if (!array || !value.is_nil() || !own.is_index() || own.index() + 1 < array->length)
      return store(thread, object, own, value);
    if (own.index() + 1 > array->length) return {};
    return set(thread, object, names(thread).length, index_value(own.index()));
  });
}

Result<Value> Answers::length(Asker asker, Value self) const {
  return about(asker, self, [&](Value object) -> Result<Value> {
    return index_value(TRY(length_of_array_like(asker.thread, object)));
  });
}

Result<Traversal> Answers::traverse(Asker asker, Value self, Key after, Traversal recent) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value object) -> Result<Traversal> {
    if (after.value.is_nil()) return start_traversal(thread, object);
    PropertyKey previous = TRY(own_key(thread, object, after));
    if (recent.position > 0 && key_at(recent, recent.position - 1) == previous) return recent;
    for (Traversal traversal = TRY(start_traversal(thread, object)); !is_at_end(traversal);)
      if (key_at(traversal, traversal.position++) == previous) return traversal;
    return throw_type_error(thread, "invalid key to 'next'");
  });
}

// It passes over the entries that would be nil.
Result<KeyAndValue> Answers::next_entry(Asker asker, Value self, Traversal& traversal, Key::Counting counting) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value object) -> Result<KeyAndValue> {
    while (!is_at_end(traversal)) {
      PropertyKey key = key_at(traversal, traversal.position++);
      Value value = to_shared(thread, TRY(get(thread, object, key)));
      if (!value.is_nil()) return KeyAndValue{TRY(shared_key(thread, object, key, counting)), value};
    }
    return KeyAndValue{};
  });
}

Result<Iteration> Answers::begin_iteration(Asker asker, Value self) const {
  return about(asker, self, [&](Value iterable) -> Result<Iteration> {
    IteratorRecord record = TRY(get_iterator(asker.thread, iterable));
    return Iteration{record.iterator, record.next};
  });
}

Result<Value> Answers::step_iteration(Asker asker, Iteration iteration) const {
  return asker.relay(*this, [&]() -> Result<Value> {
    Value value = TRY(iterator_step_value(asker.thread, {iteration.iterator, iteration.step}));
    return value.is_nullish() ? kSharedNull : to_shared(asker.thread, value);
  });
}

Result<void> Answers::end_iteration(Asker asker, Iteration iteration) const {
  return asker.relay(*this, [&] { return iterator_close(asker.thread, iteration.iterator); });
}

Result<Value> Answers::to_text(Asker asker, Value self) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value value) -> Result<Value> {
    if (value.is_symbol()) return string_to_shared(thread, from_utf8(thread, describe(thread, value)));
    if (has_text_of_its_own(thread, value)) return string_to_shared(thread, TRY(to_string(thread, value)));
    return string_to_shared(thread, from_utf8(thread, TRY(Agent::of(thread).host.show(thread, value))));
  });
}

Result<Value> Answers::to_json(Asker asker, Value self) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value value) -> Result<Value> {
    Value json = TRY(get(thread, Realm::of(thread).global, PropertyKey::from_utf8(thread, "JSON")));
    return to_shared(thread, TRY(invoke(thread, json, PropertyKey::from_utf8(thread, "stringify"), {value})));
  });
}

Result<Value> Answers::construct(Asker asker, Value self, std::span<const Value> arguments) const {
  Thread& thread = asker.thread;
  return about(asker, self, [&](Value constructor) -> Result<Value> {
    ValueList converted;
    for (Value argument : arguments) converted.append(thread, TRY(from_shared(thread, argument)));
    return to_shared(thread, TRY(js::construct(thread, constructor, converted)));
  });
}

}  // namespace weft::js
