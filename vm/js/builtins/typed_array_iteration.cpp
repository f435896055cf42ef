// The methods of typed arrays that hand each element to a script. They keep to the length that the array had at first.
#include "vm/js/builtins/callback.h"
#include "vm/js/builtins/typed_array.h"

namespace weft::js {
namespace {

enum Direction : bool { kForward, kBackward };

struct Walk {
  uint64_t index_at(uint64_t step, Direction direction) const {
    return direction == kForward ? step : length - 1 - step;
  }
  Result<Value> visit(Thread& thread, Value element, uint64_t index, Value result = {}) const {
    return call_back_holding(thread, result, callback, receiver, element, index_value(index), Value(array));
  }

  TypedArray* array;
  uint64_t length;
  Value callback, receiver;
};

Result<Walk> begin_walk(Thread& thread, Arguments arguments) {
  TypedArray* array = TRY(validate_typed_array(thread, arguments.receiver()));
  TRY(require_callable(thread, arguments[0]));
  return Walk{array, array->length, arguments[0], arguments[1]};
}

struct Found {
  Value element = Value::undefined();
  int64_t index = -1;
};

// The first element for which the callback's answer is `wanted`.
Result<Found> find_by(Thread& thread, Arguments arguments, Direction direction, bool wanted) {
  Walk walk = TRY(begin_walk(thread, arguments));
  for (uint64_t step = 0; step < walk.length; ++step) {
    uint64_t index = walk.index_at(step, direction);
    Value element = walk.array->get_element(thread, index);
    if (to_boolean(TRY(walk.visit(thread, element, index))) == wanted)
      return Found{element, static_cast<int64_t>(index)};
  }
  return Found{};
}

Result<Value> every(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(find_by(thread, arguments, kForward, false)).index < 0);
}

Result<Value> some(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(find_by(thread, arguments, kForward, true)).index >= 0);
}

template <Direction direction>
Result<Value> find(Thread& thread, Arguments arguments) {
  return TRY(find_by(thread, arguments, direction, true)).element;
}

template <Direction direction>
Result<Value> find_index(Thread& thread, Arguments arguments) {
  return Value::integer(TRY(find_by(thread, arguments, direction, true)).index);
}

Result<Value> for_each(Thread& thread, Arguments arguments) {
  Walk walk = TRY(begin_walk(thread, arguments));
  for (uint64_t index = 0; index < walk.length; ++index)
    TRY(walk.visit(thread, walk.array->get_element(thread, index), index));
  return Value::undefined();
}

Result<Value> filter(Thread& thread, Arguments arguments) {
  Walk walk = TRY(begin_walk(thread, arguments));
  Array* kept = Array::create_bare(thread, 0);
  for (uint64_t index = 0; index < walk.length; ++index) {
    Value element = walk.array->get_element(thread, index);
    if (to_boolean(TRY(walk.visit(thread, element, index, kept)))) kept->append(thread, element);
  }
  TypedArray* result = TRY(create_by_species(thread, *walk.array, {index_value(kept->length)}));
  for (uint32_t index = 0; index < kept->length; ++index)
    TRY(result->set_element(thread, index, kept->get_integer(index)));
  return result;
}

Result<Value> map(Thread& thread, Arguments arguments) {
  Walk walk = TRY(begin_walk(thread, arguments));
  TypedArray* result = TRY(create_by_species(thread, *walk.array, {index_value(walk.length)}));
  for (uint64_t index = 0; index < walk.length; ++index) {
    TRY(result->set_element(thread, index,
                            TRY(walk.visit(thread, walk.array->get_element(thread, index), index, result))));
  }
  return result;
}

template <Direction direction>
Result<Value> reduce(Thread& thread, Arguments arguments) {
  Walk walk = TRY(begin_walk(thread, arguments));
  Value total = arguments.size() > 1 ? arguments[1] : Value::nil();
  for (uint64_t step = 0; step < walk.length; ++step) {
    uint64_t index = walk.index_at(step, direction);
    Value element = walk.array->get_element(thread, index);
    total = total.is_nil() ? element
                           : TRY(call_back_holding(thread, {}, walk.callback, Value::undefined(), total, element,
                                                   index_value(index), Value(walk.array)));
  }
  if (total.is_nil()) return throw_type_error(thread, "Reduce of empty array with no initial value");
  return total;
}

template <IterationKind kind>
Result<Value> iterator(Thread& thread, Arguments arguments) {
  return ArrayIterator::create(thread, TRY(validate_typed_array(thread, arguments.receiver())), kind);
}

constexpr Native kMethods[] = {
    {"TypedArray.prototype.entries", iterator<IterationKind::Entries>},
    {"TypedArray.prototype.every", every, 1},
    {"TypedArray.prototype.filter", filter, 1},
    {"TypedArray.prototype.find", find<kForward>, 1},
    {"TypedArray.prototype.findIndex", find_index<kForward>, 1},
    {"TypedArray.prototype.findLast", find<kBackward>, 1},
    {"TypedArray.prototype.findLastIndex", find_index<kBackward>, 1},
    {"TypedArray.prototype.forEach", for_each, 1},
    {"TypedArray.prototype.keys", iterator<IterationKind::Keys>},
    {"TypedArray.prototype.map", map, 1},
    {"TypedArray.prototype.reduce", reduce<kForward>, 1},
    {"TypedArray.prototype.reduceRight", reduce<kBackward>, 1},
    {"TypedArray.prototype.some", some, 1},
    {"TypedArray.prototype.values", iterator<IterationKind::Values>},
};

}  // namespace

void install_typed_array_iteration(Thread& thread, Object& prototype) {
  define_natives(thread, prototype, kMethods);
  define_alias(thread, prototype, names(thread).symbol_iterator, "values");
}

}  // namespace weft::js
