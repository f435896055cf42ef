// The operations that fill in array and object literals.
#include "vm/js/execution/classes.h"
#include "vm/js/execution/iteration.h"
#include "vm/js/execution/operations.h"

namespace weft::js::operations {

// The array, then any number of values.
Result<Value> append(Thread& thread, const Inputs& inputs) {
  for (Value value : inputs.values.subspan(1)) static_cast<Array&>(inputs.object(0)).append(thread, value);
  return inputs[0];
}

// The array, an iterable.
Result<Value> append_spread(Thread& thread, const Inputs& inputs) {
  Iteration iteration = TRY(Iteration::open(thread, inputs[1], inputs.code, inputs.instruction));
  if (iteration.is_over_array())
    inputs.profile.record_count(as<Array>(inputs[1])->length);
  else
    inputs.profile.events |= Profile::kOverride;
  TRY(iteration.drain_into(thread, static_cast<Array&>(inputs.object(0))));
  return inputs[0];
}

// The object, the key, the value.
Result<Value> define_own(Thread& thread, const Inputs& inputs) {
  TRY(create_data_property_or_throw(thread, inputs[0], TRY(js::to_property_key(thread, inputs[1])), inputs[2]));
  return inputs[0];
}

// The target, the source, then any keys to leave out.
Result<Value> copy_properties(Thread& thread, const Inputs& inputs) {
  ValueList excluded;
  for (Value key : inputs.values.subspan(2))
    excluded.append(thread, TRY(js::to_property_key(thread, key)).to_value(thread));
  TRY(copy_data_properties(thread, inputs.object(0), inputs[1], excluded));
  return inputs[0];
}

// The object, what follows `__proto__:`.
Result<Value> set_prototype(Thread& thread, const Inputs& inputs) {
  if (is_object(inputs[1]) || inputs[1].is_null()) {
    TRY(set_prototype_of(thread, inputs[0], TRY(to_prototype(thread, inputs[1]))));
  }
  return inputs[0];
}

// The holder, the key, the function, its MethodFlags.
Result<Value> define_method(Thread& thread, const Inputs& inputs) {
  PropertyKey key = TRY(js::to_property_key(thread, inputs[1]));
  int64_t flags = inputs[3].as_integer();
  PropertyDescriptor descriptor{.enumerable = (flags & kIsEnumerable) != 0, .configurable = true};
  std::string_view prefix;
  if (flags & (kIsGetter | kIsSetter)) {
    (flags & kIsGetter ? descriptor.getter : descriptor.setter) = inputs[2];
    prefix = flags & kIsGetter ? "get" : "set";
  } else {
    descriptor.value = inputs[2];
    descriptor.writable = true;
  }
  if (flags & kNeedsName) static_cast<Function&>(inputs.object(2)).set_name(thread, key, prefix);
  TRY(define_property_or_throw(thread, inputs[0], key, descriptor));
  return inputs[0];
}

// The function, the key.
Result<Value> set_function_name(Thread& thread, const Inputs& inputs) {
  static_cast<Function&>(inputs.object(0)).set_name(thread, TRY(js::to_property_key(thread, inputs[1])));
  return inputs[0];
}

}  // namespace weft::js::operations
