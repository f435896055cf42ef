#include "vm/js/execution/iteration.h"

#include <unordered_set>

#include "vm/js/execution/function_info.h"
#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/pristine.h"

namespace weft::js {
namespace {

bool is_plain_array(Thread& thread, Value value) {
  return has_plain_array_shape(thread, value) && is_pristine(thread, Pristine::ArrayIteration);
}

// The fast path for appending the rest of an array. Does nothing and gives false unless that is all in its elements.
Result<bool> append_at_once(Thread& thread, Array& target, const Array& source, uint64_t from) {
  if (source.length > source.elements->capacity || from > source.length) return false;
  std::span<Slot> rest = source.slots().subspan(from);
  size_t length = target.length + rest.size();
  if (std::ranges::any_of(rest, &Slot::is_nil)) return false;
  if (length > target.elements->capacity) {
    TRY(require_memory(thread, length * sizeof(Slot)));
    if (!target.grow_dense(thread, length)) return false;
  }
  target.elements->copy(heap_of(thread), target.length, *source.elements, from, rest.size());
  target.length = static_cast<uint32_t>(length);
  return true;
}

}  // namespace

Result<Iteration> Iteration::open(Thread& thread, Value iterable, const Code& code, const Instruction* instruction) {
  if (is_plain_array(thread, iterable)) return Iteration{iterable, Value::nil(), Value::integer(0)};
  Value method = iterable.is_nullish() ? iterable : TRY(get(thread, iterable, names(thread).symbol_iterator));
  if (!is_callable(method)) {
    std::string_view text = subject_text(code, instruction);
    return throw_type_error(thread,
                            (text.empty() ? describe(thread, iterable) : std::string(text)) + " is not iterable");
  }
  IteratorRecord record = TRY(get_iterator_from_method(thread, iterable, method));
  bool is_builtin = NativeNext::from(record.next) != nullptr || is_generator_next(record.next);
  return Iteration{record.iterator, record.next, is_builtin ? kIsBuiltin : kNeedsCalls};
}

Result<Value> Iteration::step(Thread& thread) {
  if (is_done()) return Value::nil();
  Value value;
  if (!is_over_array()) {
    value =
        TRY(is_generator_next(next) ? step_generator(thread, iterator) : iterator_step_value(thread, {iterator, next}));
  } else if (cursor.payload() < static_cast<Array*>(as_instance(iterator))->length) {
    value = TRY(get_index(thread, iterator, cursor.payload()));
    cursor = index_value(cursor.payload() + 1);
  }
  if (value.is_nil()) cursor = kDone;
  return value;
}

Result<void> Iteration::drain_into(Thread& thread, Array& array) {
  if (is_over_array() && TRY(append_at_once(thread, array, *as<Array>(iterator), cursor.payload()))) return {};
  for (Value value = TRY(step(thread)); !value.is_nil(); value = TRY(step(thread))) {
    if (array.length == kMaxArrayLength) return throw_range_error(thread, "Invalid array length");
    array.append(thread, value);
    TRY(poll(thread));
  }
  return {};
}

// The object. Gives an Array of the keys for for-in: #sec-enumerate-object-properties
Result<Value> operations::enumerate(Thread& thread, const Inputs& inputs) {
  if (inputs[0].is_instance()) {
    if (Array* keys = peek_keys_for_in(thread, inputs.object(0))) return keys;
  }
  inputs.profile.events |= Profile::kOverride;
  if (inputs[0].is_instance() && inherits_no_keys(thread, inputs.object(0)))
    return list_enumerable_keys(thread, inputs[0]);
  Array* keys = Array::create(thread);
  KeyList nearer;  // Keeps the names in `seen` alive.
  std::unordered_set<uint64_t> seen;
  auto identity = [](PropertyKey key) { return std::bit_cast<uint64_t>(key); };
  size_t seen_count = 0;
  for (Value object = inputs[0]; object.payload() != 0; object = TRY(get_prototype_of(thread, object))) {
    size_t nearer_count = nearer.size();
    KeyList own = TRY(own_keys(thread, object));
    for (PropertyKey key : own) {
      OwnProperty property = key.is_symbol() ? std::nullopt : TRY(get_own_property(thread, object, key));
      if (!property) continue;
      nearer.append(thread, key);
      if (!property->is_enumerable()) continue;
      // The set is filled only once an inherited key needs it.
      for (; seen_count < nearer_count; seen_count++) seen.insert(identity(nearer[seen_count]));
      if (!seen.contains(identity(key))) keys->append(thread, key.to_value(thread));
    }
    TRY(poll(thread));
  }
  return keys;
}

// An Iteration. Gives an Array of what is left.
Result<Value> operations::take_rest(Thread& thread, const Inputs& inputs) {
  Array* rest = Array::create(thread);
  if (inputs[2].is_integer())
    inputs.profile.record_count(as<Array>(inputs[0])->length);
  else
    inputs.profile.events |= Profile::kOverride;
  TRY((Iteration{inputs[0], inputs[1], inputs[2]}.drain_into(thread, *rest)));
  return rest;
}

// The iterable. Gives the iterator, whose `next` is yet to be read.
Result<Value> operations::get_iterator(Thread& thread, const Inputs& inputs) {
  Value method = TRY(js::get_method(thread, inputs[0], names(thread).symbol_iterator));
  if (method.is_undefined()) return throw_is_not(thread, inputs[0], "iterable");
  Value iterator = TRY(call(thread, method, inputs[0]));
  if (!is_object(iterator)) return throw_type_error(thread, "Result of the Symbol.iterator method is not an object");
  return iterator;
}

// The object, the name.
Result<Value> operations::get_method(Thread& thread, const Inputs& inputs) {
  return js::get_method(thread, inputs[0], inputs.name(1));
}

// What an iterator's method gave.
Result<Value> operations::throw_bad_result(Thread& thread, const Inputs& inputs) {
  return throw_type_error(thread, "Iterator result " + describe(thread, inputs[0]) + " is not an object");
}

}  // namespace weft::js
