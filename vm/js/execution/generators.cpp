#include "vm/js/execution/generators.h"

#include "vm/js/execution/operations.h"
#include "vm/js/runtime/iteration.h"

namespace weft::js {
namespace {

// #sec-generatorresume and #sec-generatorresumeabrupt
WEFT_INLINE Result<Value> advance(Thread& thread, Generator& generator, Value value, ResumeMode mode) {
  if (generator.suspension == Suspension::Start && mode != ResumeMode::Next) generator.end(thread);
  if (generator.has_ended()) {
    if (mode == ResumeMode::Throw) return throw_value(thread, value);
    return mode == ResumeMode::Return ? value : Value::undefined();
  }
  if (generator.suspension == Suspension::None) return throw_type_error(thread, "Generator is already running");
  return generator.resume(thread, value, mode);
}

template <ResumeMode kMode>
Result<Value> generator_method(Thread& thread, Arguments arguments) {
  Generator& generator = *TRY(receiver_as<Generator>(thread, arguments));
  Value value = TRY(advance(thread, generator, arguments[0], kMode));
  return generator.suspension == Suspension::YieldResult ? value
                                                         : create_iterator_result(thread, value, generator.has_ended());
}

}  // namespace

constinit const ObjectClass Generator::kClass = define_class<Generator>("Generator");

constinit const Native kGeneratorMethods[] = {
    {"Generator.prototype.next", generator_method<ResumeMode::Next>, 1},
    {"Generator.prototype.throw", generator_method<ResumeMode::Throw>, 1},
    {"Generator.prototype.return", generator_method<ResumeMode::Return>, 1},
};

Result<Value> step_generator(Thread& thread, Value receiver) {
  Generator* generator = as<Generator>(receiver);
  if (generator == nullptr) return throw_is_not(thread, receiver, "a generator");
  Value value = TRY(advance(thread, *generator, Value::undefined(), ResumeMode::Next));
  if (generator->suspension != Suspension::YieldResult) return generator->has_ended() ? Value::nil() : value;
  if (to_boolean(TRY(get(thread, value, names(thread).done)))) return Value::nil();
  return get(thread, value, names(thread).value);
}

// The function.
Result<Value> operations::new_generator(Thread& thread, const Inputs& inputs) {
  auto& function = static_cast<Function&>(inputs.object(0));
  bool is_async = function.function_kind() == FunctionKind::AsyncGenerator;
  Value own = TRY(get(thread, &function, names(thread).prototype));
  Object* prototype = own.is_instance() ? as_instance(own)
                                        : intrinsic(thread, is_async ? Intrinsic::AsyncGeneratorPrototype
                                                                     : Intrinsic::GeneratorPrototype);
  Coroutine* coroutine = is_async ? static_cast<Coroutine*>(create<AsyncGenerator>(thread, prototype))
                                  : create<Generator>(thread, prototype);
  coroutine->function = &function;
  return coroutine;
}

}  // namespace weft::js
