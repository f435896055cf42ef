// The methods of Array.prototype that move or add elements in place.
#include "vm/js/builtins/array_like.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

Result<Value> copy_within(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  uint64_t to = TRY(to_relative_index(thread, arguments[0], self.length, 0));
  uint64_t from = TRY(to_relative_index(thread, arguments[1], self.length, 0));
  uint64_t end = std::max(from, TRY(to_relative_index(thread, arguments[2], self.length, self.length)));
  uint64_t count = std::min(end - from, self.length - to);
  TRY(self.move(to, from, count, from < to && to < from + count));
  return self.object;
}

Result<Value> fill(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  uint64_t index = TRY(to_relative_index(thread, arguments[1], self.length, 0));
  uint64_t end = TRY(to_relative_index(thread, arguments[2], self.length, self.length));
  Value value = arguments[0];
  if (Array* array = self.dense()) {
    gc::Heap& heap = heap_of(thread);
    for (SlotArray& elements = *array->elements; index < end; index++) elements.set(heap, index, value);
  }
  for (; index < end; index++) TRY(self.set(index, value));
  return self.object;
}

Result<Value> pop(Thread& thread, Arguments arguments) {
  if (Array* array = as<Array>(arguments.receiver()); array && array->length > 0 && array->is_dense(thread)) {
    Slot& slot = (*array->elements)[--array->length];
    Value last = slot.is_nil() ? Value::undefined() : slot.get();
    slot.set(heap_of(thread), *array->elements, Value::nil());
    return last;
  }
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  Value last = Value::undefined();
  if (self.length > 0) {
    last = TRY(self.get(self.length - 1));
    TRY(self.remove(self.length - 1));
    self.length--;
  }
  TRY(self.set_length(self.length));
  return last;
}

Result<Value> push(Thread& thread, Arguments arguments) {
  if (Array* array = as<Array>(arguments.receiver()); array && array->is_dense(thread)) {
    for (Value item : arguments.from(0)) array->append(thread, item);
    return index_value(array->length);
  }
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  TRY(self.check_growth(arguments.size()));
  for (Value item : arguments.from(0)) TRY(self.set(self.length++, item));
  TRY(self.set_length(self.length));
  return index_value(self.length);
}

Result<Value> reverse(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  for (uint64_t lower = 0; lower < self.length / 2; lower++) {
    uint64_t upper = self.length - 1 - lower;
    Value first = TRY(self.find(lower));
    Value second = TRY(self.find(upper));
    if (first.is_nil() && second.is_nil()) continue;
    TRY(self.set_or_remove(lower, second));
    TRY(self.set_or_remove(upper, first));
  }
  return self.object;
}

Result<Value> shift(Thread& thread, Arguments arguments) {
  constexpr uint32_t kMaxMoved = 16;  // Up to this many elements are moved, which is cheap and keeps the capacity.
  if (Array* array = as<Array>(arguments.receiver()); array && array->length > kMaxMoved && array->is_dense(thread)) {
    Value first = array->get_integer(0);
    array->drop_first(thread);
    return first.is_nil() ? Value::undefined() : first;
  }
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  Value first = Value::undefined();
  if (self.length > 0) {
    first = TRY(self.get(0));
    TRY(self.move(0, 1, self.length - 1, false));
    if (!self.dense()) TRY(self.remove(self.length - 1));
    self.length--;
  }
  TRY(self.set_length(self.length));
  return first;
}

Result<Value> unshift(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  TRY(self.check_growth(arguments.size()));
  if (arguments.size() > 0) TRY(self.move(arguments.size(), 0, self.length, true));
  for (size_t index = 0; index < arguments.size(); index++) TRY(self.set(index, arguments[index]));
  TRY(self.set_length(self.length + arguments.size()));
  return index_value(self.length + arguments.size());
}

constexpr Native kMethods[] = {
    {"Array.prototype.copyWithin", copy_within, 2},
    {"Array.prototype.fill", fill, 1},
    {"Array.prototype.pop", pop, 0, intrinsic_id::kArrayPop},
    {"Array.prototype.push", push, 1, intrinsic_id::kArrayPush},
    {"Array.prototype.reverse", reverse},
    {"Array.prototype.shift", shift},
    {"Array.prototype.unshift", unshift, 1},
};

}  // namespace

void install_array_mutators(Thread& thread, Object& prototype) { define_natives(thread, prototype, kMethods); }

}  // namespace weft::js
