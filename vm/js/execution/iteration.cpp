#include "vm/js/execution/iteration.h"

#include <unordered_set>

#include "vm/js/execution/function_info.h"
#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"
#include "vm/js/execution/support.h"
#include "vm/js/runtime/property_plan.h"

namespace weft::js {
namespace {

struct Assumption final : Dependent {
  void invalidate() override { holds = false; }

  bool holds = false;
};

bool is_plain_array(Thread& thread, Value value) {
  if (!value.is_instance() || as_instance(value)->shape != Realm::of(thread).array_shape) return false;
  DependentRef& known = Support::of(thread).array_iteration;
  if (!known) known = std::make_shared<Assumption>();
  bool& holds = static_cast<Assumption&>(*known).holds;
  return holds || (holds = arrays_iterate_plainly(thread, known));
}

// Appends the enumerable names of an object that keeps them all in slots. False if it is not so simple.
bool list_slot_names(Thread& thread, Object& object, Array& keys) {
  const Shape& shape = *object.shape;
  if (object.object_class().methods || object.hash() || object.elements->capacity != 0) return false;
  for (uint32_t slot = 0; slot < shape.slot_count; slot++) {
    bool is_listed = !(shape.attributes_at(slot) & kHidden) && !PropertyKey::from_name(shape.name_at(slot)).is_symbol();
    if (is_listed) keys.append(thread, shape.name_at(slot));
  }
  return true;
}

// For the usual object, which inherits nothing that is enumerable. Null for any other.
Array* enumerate_simply(Thread& thread, Value value) {
  if (!value.is_instance()) return nullptr;
  Object& object = *as_instance(value);
  Array* keys = Array::create(thread, object.shape->slot_count);
  if (!list_slot_names(thread, object, *keys)) return nullptr;
  uint32_t own_count = keys->length;
  for (Object* prototype = object.prototype(); prototype != nullptr; prototype = prototype->prototype()) {
    if (!list_slot_names(thread, *prototype, *keys) || keys->length != own_count) return nullptr;
  }
  return keys;
}

}  // namespace

bool arrays_iterate_plainly(Thread& thread, const DependentRef& dependent) {
  auto inherits = [&](Intrinsic holder, PropertyKey name, Value expected) {
    GetPlan plan = plan_inherited_get(thread, intrinsic(thread, holder), name.name(), dependent);
    return plan.kind == GetPlan::Kind::Constant && plan.value.is_identical(expected);
  };
  const Names& known = names(thread);
  return inherits(Intrinsic::ArrayPrototype, known.symbol_iterator, intrinsic(thread, Intrinsic::ArrayValues)) &&
         inherits(Intrinsic::ArrayIteratorPrototype, known.next, intrinsic(thread, Intrinsic::ArrayIteratorNext)) &&
         inherits(Intrinsic::ArrayIteratorPrototype, known.return_, Value::undefined());
}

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
  for (Value value = TRY(step(thread)); !value.is_nil(); value = TRY(step(thread))) {
    if (array.length == kMaxArrayLength) return throw_range_error(thread, "Invalid array length");
    array.append(thread, value);
    TRY(poll(thread));
  }
  return {};
}

// The object. Gives an Array of the keys for for-in: #sec-enumerate-object-properties
Result<Value> operations::enumerate(Thread& thread, const Inputs& inputs) {
  if (Array* keys = enumerate_simply(thread, inputs[0])) return keys;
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
