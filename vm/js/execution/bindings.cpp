// The operations on names that are looked up at run time: in the object of a `with`, or among a sloppy eval's
// variables.
#include "vm/js/execution/globals.h"
#include "vm/js/execution/operations.h"

namespace weft::js::operations {
namespace {

constinit const ObjectClass kEvalVariables{"Object"};

// #sec-object-environment-records-hasbinding-n
Result<bool> has_binding(Thread& thread, Value object, PropertyKey name) {
  if (!TRY(js::has_property(thread, object, name))) return false;
  Value unscopables = TRY(get(thread, object, names(thread).symbol_unscopables));
  return !is_object(unscopables) || !to_boolean(TRY(get(thread, unscopables, name)));
}

}  // namespace

// The name, then the objects from the innermost out. Gives the one that has it, or nil.
Result<Value> find_binding(Thread& thread, const Inputs& inputs) {
  for (Value object : inputs.values.subspan(1)) {
    if (TRY(has_binding(thread, object, inputs.name(0)))) return object;
  }
  return Value::nil();
}

// The object, the name, whether the code is strict.
Result<Value> get_binding(Thread& thread, const Inputs& inputs) {
  if (TRY(js::has_property(thread, inputs[0], inputs.name(1)))) return get(thread, inputs[0], inputs.name(1));
  if (inputs.flag(2)) return throw_not_defined(thread, inputs[1].as_string());
  return Value::undefined();
}

// The object, the name, the value, whether the code is strict.
Result<Value> set_binding(Thread& thread, const Inputs& inputs) {
  bool is_strict = inputs.flag(3);
  if (!TRY(js::has_property(thread, inputs[0], inputs.name(1))) && is_strict)
    return throw_not_defined(thread, inputs[1].as_string());
  if (TRY(try_set(thread, inputs[0], inputs.name(1), inputs[2])) || !is_strict) return inputs[2];
  return throw_refused_store(thread, inputs[0], inputs.name(1));
}

// What find_binding gave. Gives the `this` for calling what was found there.
Result<Value> binding_receiver(Thread&, const Inputs& inputs) {
  bool is_hidden =
      inputs[0].is_nil() || (inputs[0].is_instance() && &inputs.object(0).object_class() == &kEvalVariables);
  return is_hidden ? Value::undefined() : inputs[0];
}

Result<Value> new_eval_variables(Thread& thread, const Inputs&) {
  return Object::with_shape(thread, Object::empty_shape(thread, kEvalVariables, nullptr));
}

// The object, the name.
Result<Value> declare_eval_variable(Thread& thread, const Inputs& inputs) {
  if (!inputs.object(0).find_own(inputs.name(1))) inputs.object(0).add_own(thread, inputs.name(1), Value::undefined());
  return inputs[0];
}

// The name.
Result<Value> delete_global(Thread& thread, const Inputs& inputs) {
  if (Globals::of(thread).find(inputs[0].as_string())) return Value::boolean(false);
  return Value::boolean(TRY(js::delete_property(thread, Realm::of(thread).global, inputs.name(0))));
}

}  // namespace weft::js::operations
