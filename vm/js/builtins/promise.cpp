// #sec-promise-objects
#include "vm/js/runtime/promise.h"

#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

Result<Value> construct_promise(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  if (!is_callable(arguments[0]))
    return throw_type_error(thread, "Promise resolver " + describe(thread, arguments[0]) + " is not a function");
  auto* promise = create<Promise>(
      thread, TRY(prototype_from_constructor(thread, arguments.new_target(), Intrinsic::PromisePrototype)));
  PromiseCapability functions = create_resolving_functions(thread, *promise);
  Completion outcome = attempt(thread, [&] {
    return call(thread, arguments[0], Value::undefined(), {functions.resolve_function, functions.reject_function});
  });
  if (outcome.is_abrupt) TRY(functions.reject(thread, outcome.value));
  return promise;
}

// A capability whose functions no script will see, so a plain Promise needs none.
Result<PromiseCapability> private_capability(Thread& thread, Value constructor) {
  if (constructor.is_identical(intrinsic(thread, Intrinsic::Promise)))
    return PromiseCapability{Promise::create(thread)};
  return PromiseCapability::create(thread, constructor);
}

Result<Value> reject(Thread& thread, Arguments arguments) {
  PromiseCapability capability = TRY(private_capability(thread, arguments.receiver()));
  TRY(capability.reject(thread, arguments[0]));
  return capability.promise;
}

Result<Value> resolve(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  return promise_resolve(thread, arguments.receiver(), arguments[0]);
}

Result<Value> promise_try(Thread& thread, Arguments arguments) {
  PromiseCapability capability = TRY(private_capability(thread, arguments.receiver()));
  Completion outcome =
      attempt(thread, [&] { return call(thread, arguments[0], Value::undefined(), arguments.from(1)); });
  TRY(outcome.is_abrupt ? capability.reject(thread, outcome.value) : capability.resolve(thread, outcome.value));
  return capability.promise;
}

Result<Value> with_resolvers(Thread& thread, Arguments arguments) {
  PromiseCapability capability = TRY(PromiseCapability::create(thread, arguments.receiver()));
  Object* result = Object::create(thread);
  define_value(thread, *result, "promise", capability.promise, kPlain);
  define_value(thread, *result, "resolve", capability.resolve_function, kPlain);
  define_value(thread, *result, "reject", capability.reject_function, kPlain);
  return result;
}

Result<Value> promise_catch(Thread& thread, Arguments arguments) {
  return invoke(thread, arguments.receiver(), names(thread).then, {Value::undefined(), arguments[0]});
}

Result<Value> return_state(Thread&, Arguments arguments) { return arguments.callee().state(0); }
Result<Value> throw_state(Thread& thread, Arguments arguments) {
  return throw_value(thread, arguments.callee().state(0));
}

constexpr Native kReturnState("", return_state), kThrowState("", throw_state);

// Its state is the handler and the constructor.
template <const Native& kRestoreOutcome>
Result<Value> run_finally(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  Value promise = TRY(promise_resolve(thread, self.state(1), TRY(call(thread, self.state(0), Value::undefined()))));
  return invoke(thread, promise, names(thread).then, {Function::create(thread, kRestoreOutcome, {arguments[0]})});
}

constexpr Native kThenFinally("", run_finally<kReturnState>, 1), kCatchFinally("", run_finally<kThrowState>, 1);

Result<Value> promise_finally(Thread& thread, Arguments arguments) {
  Value promise = arguments.receiver(), handler = arguments[0];
  TRY(require_object(thread, promise));
  Value constructor = TRY(species_constructor(thread, promise, Intrinsic::Promise));
  auto wrap = [&](const Native& native) {
    return is_callable(handler) ? Function::create(thread, native, {handler, constructor}) : handler;
  };
  return invoke(thread, promise, names(thread).then, {wrap(kThenFinally), wrap(kCatchFinally)});
}

Result<Value> then(Thread& thread, Arguments arguments) {
  Promise* promise = TRY(receiver_as<Promise>(thread, arguments));
  PromiseCapability result =
      Promise::if_pristine(thread, promise)
          ? PromiseCapability{Promise::create(thread)}
          : TRY(private_capability(thread, TRY(species_constructor(thread, promise, Intrinsic::Promise))));
  perform_promise_then(thread, *promise, arguments[0], arguments[1], result);
  return result.promise;
}

constexpr Native kConstructor("Promise", construct_promise, 1);
constexpr Native kFunctions[] = {{"Promise.reject", reject, 1},
                                 {"Promise.resolve", resolve, 1},
                                 {"Promise.try", promise_try, 1},
                                 {"Promise.withResolvers", with_resolvers}};
constexpr Native kMethods[] = {{"Promise.prototype.catch", promise_catch, 1},
                               {"Promise.prototype.finally", promise_finally, 1}};
constexpr Native kThen("Promise.prototype.then", then, 2);

}  // namespace

void install_promise(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Promise, kConstructor);
  install_promise_combinators(thread, *constructor);
  define_natives(thread, *constructor, kFunctions);
  define_species(thread, *constructor);
  define_natives(thread, *prototype, kMethods);
  Realm::of(thread)[Intrinsic::PromiseThen] = define_native(thread, *prototype, kThen);
  define_to_string_tag(thread, *prototype, "Promise");
}

}  // namespace weft::js
