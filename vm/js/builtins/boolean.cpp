// #sec-boolean-objects
#include "vm/js/builtins/builtins.h"

namespace weft::js {
namespace {

Result<Value> construct_boolean(Thread& thread, Arguments arguments) {
  Value truth = Value::boolean(to_boolean(arguments[0]));
  if (!arguments.new_target()) return truth;
  return PrimitiveObject::create(
      thread, truth, TRY(prototype_from_constructor(thread, arguments.new_target(), Intrinsic::BooleanPrototype)));
}

Result<Value> value_of(Thread& thread, Arguments arguments) {
  Value truth = PrimitiveObject::unwrap(arguments.receiver());
  return truth.is_boolean() ? Result<Value>(truth) : throw_incompatible_receiver(thread, arguments.receiver());
}

Result<Value> boolean_to_string(Thread& thread, Arguments arguments) {
  return TRY(to_string(thread, TRY(value_of(thread, arguments))));
}

constexpr Native kConstructor("Boolean", construct_boolean, 1);
constexpr Native kMethods[] = {{"Boolean.prototype.toString", boolean_to_string},
                               {"Boolean.prototype.valueOf", value_of}};

}  // namespace

void install_boolean(Thread& thread) {
  Object* prototype =
      PrimitiveObject::create(thread, Value::boolean(false), intrinsic(thread, Intrinsic::ObjectPrototype));
  define_constructor(thread, Intrinsic::Boolean, kConstructor, {.prototype = prototype});
  define_natives(thread, *prototype, kMethods);
}

}  // namespace weft::js
