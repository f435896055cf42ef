// The methods of Array.prototype that call a function for each element. Optimized code inlines the most common
// of them in another form: see array_twins.h.
#include "vm/js/builtins/array_like.h"
#include "vm/js/builtins/callback.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

Result<ArrayLike> receiver_with_callback(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  TRY(require_callable(thread, arguments[0]));
  return self;
}

// Skips holes. `visit` takes the index, the element and the callback's answer, and says whether to go on.
template <class Visit>
WEFT_INLINE Result<bool> for_each_answer(Thread& thread, const ArrayLike& self, Arguments arguments, Value result,
                                         Visit visit) {
  for (uint64_t index = 0; index < self.length; index = self.after(index)) {
    Value element = TRY(self.find(index));
    if (element.is_nil()) continue;
    Value answer =
        TRY(call_back_holding(thread, result, arguments[0], arguments[1], element, index_value(index), self.object));
    if (!TRY(Result<bool>(visit(index, element, answer)))) return false;
  }
  return true;
}

// `every` if kSought is false, `some` if it is true: each stops at the first such answer.
template <bool kSought>
Result<Value> test(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  bool found_none = TRY(for_each_answer(thread, self, arguments, {},
                                        [](uint64_t, Value, Value answer) { return to_boolean(answer) != kSought; }));
  return Value::boolean(found_none != kSought);
}

Result<Value> filter(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  ArrayLike result = TRY(self.create_species(0));
  TRY(for_each_answer(thread, self, arguments, result.object,
                      [&](uint64_t, Value element, Value answer) -> Result<bool> {
                        if (to_boolean(answer)) TRY(result.define(result.length++, element));
                        return true;
                      }));
  return result.object;
}

enum class Direction : uint8_t { Forwards, Backwards };

template <Direction kDirection>
uint64_t nth_index(const ArrayLike& self, uint64_t step) {
  return kDirection == Direction::Forwards ? step : self.length - 1 - step;
}

// #sec-findviapredicate
template <Direction kDirection, IterationKind kWanted>
Result<Value> find(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  for (uint64_t step = 0; step < self.length; step++) {
    uint64_t index = nth_index<kDirection>(self, step);
    Value element = TRY(self.get(index));
    if (to_boolean(
            TRY(call_back_holding(thread, {}, arguments[0], arguments[1], element, index_value(index), self.object))))
      return kWanted == IterationKind::Keys ? index_value(index) : element;
  }
  return kWanted == IterationKind::Keys ? Value::integer(-1) : Value::undefined();
}

Result<void> flatten_into(Thread& thread, ArrayLike& result, const ArrayLike& source, double depth);

Result<void> append_flattened(Thread& thread, ArrayLike& result, Value element, double depth) {
  if (depth > 0 && TRY(is_array(thread, element)))
    return flatten_into(thread, result, TRY(ArrayLike::from(thread, element)), depth - 1);
  TRY(result.check_growth(1));
  return result.define(result.length++, element);
}

// #sec-flattenintoarray
Result<void> flatten_into(Thread& thread, ArrayLike& result, const ArrayLike& source, double depth) {
  TRY(check_stack(thread));
  TRY(poll(thread));  // Arrays that share their parts can take exponential time.
  for (uint64_t index = 0; index < source.length; index = source.after(index))
    if (Value element = TRY(source.find(index)); !element.is_nil())
      TRY(append_flattened(thread, result, element, depth));
  return {};
}

Result<Value> flat(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  double depth = arguments[0].is_undefined() ? 1 : TRY(to_integer_or_infinity(thread, arguments[0]));
  ArrayLike result = TRY(self.create_species(0));
  TRY(flatten_into(thread, result, self, depth));
  return result.object;
}

Result<Value> flat_map(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  ArrayLike result = TRY(self.create_species(0));
  TRY(for_each_answer(thread, self, arguments, result.object, [&](uint64_t, Value, Value answer) -> Result<bool> {
    TRY(append_flattened(thread, result, answer, 1));
    return true;
  }));
  return result.object;
}

Result<Value> for_each(Thread& thread, Arguments arguments) {
  TRY(for_each_answer(thread, TRY(receiver_with_callback(thread, arguments)), arguments, {},
                      [](uint64_t, Value, Value) { return true; }));
  return Value::undefined();
}

Result<Value> map(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  ArrayLike result = TRY(self.create_species(self.length));
  TRY(for_each_answer(thread, self, arguments, result.object, [&](uint64_t index, Value, Value answer) -> Result<bool> {
    TRY(result.define(index, answer));
    return true;
  }));
  return result.object;
}

template <Direction kDirection>
Result<Value> reduce(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_callback(thread, arguments));
  Value accumulator = arguments.size() > 1 ? arguments[1] : Value::nil();
  for (uint64_t step = 0; step < self.length; step++) {
    uint64_t index = nth_index<kDirection>(self, step);
    Value element = TRY(self.find(index));
    if (element.is_nil()) continue;
    accumulator = accumulator.is_nil() ? element
                                       : TRY(call_back_holding(thread, {}, arguments[0], Value::undefined(),
                                                               accumulator, element, index_value(index), self.object));
  }
  if (accumulator.is_nil()) return throw_type_error(thread, "Reduce of empty array with no initial value");
  return accumulator;
}

constexpr Native kMethods[] = {
    {"Array.prototype.every", test<false>, 1, intrinsic_id::kArrayEvery},
    {"Array.prototype.filter", filter, 1, intrinsic_id::kArrayFilter},
    {"Array.prototype.find", find<Direction::Forwards, IterationKind::Values>, 1, intrinsic_id::kArrayFind},
    {"Array.prototype.findIndex", find<Direction::Forwards, IterationKind::Keys>, 1, intrinsic_id::kArrayFindIndex},
    {"Array.prototype.findLast", find<Direction::Backwards, IterationKind::Values>, 1},
    {"Array.prototype.findLastIndex", find<Direction::Backwards, IterationKind::Keys>, 1},
    {"Array.prototype.flat", flat},
    {"Array.prototype.flatMap", flat_map, 1},
    {"Array.prototype.forEach", for_each, 1, intrinsic_id::kArrayForEach},
    {"Array.prototype.map", map, 1, intrinsic_id::kArrayMap},
    {"Array.prototype.reduce", reduce<Direction::Forwards>, 1, intrinsic_id::kArrayReduce},
    {"Array.prototype.reduceRight", reduce<Direction::Backwards>, 1},
    {"Array.prototype.some", test<true>, 1, intrinsic_id::kArraySome},
};

}  // namespace

void install_array_callbacks(Thread& thread, Object& prototype) { define_natives(thread, prototype, kMethods); }

}  // namespace weft::js
