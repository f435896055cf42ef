// The constructors of generator and async functions, and the prototypes of what those functions make.
#include "vm/js/execution/generators.h"

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js {
namespace {

template <FunctionKind kKind>
Result<Value> construct_function(Thread& thread, Arguments arguments) {
  return create_dynamic_function(thread, kKind, arguments);
}

Result<Value> dispose_async_iterator(Thread& thread, Arguments arguments) {
  constexpr Resume kSettle = [](Thread& thread, Value promise, Value outcome, bool is_rejected) -> Result<void> {
    is_rejected ? as<Promise>(promise)->reject(thread, outcome)
                : as<Promise>(promise)->fulfill(thread, Value::undefined());
    return {};
  };
  Promise* promise = Promise::create(thread);
  Completion start = attempt(thread, [&]() -> Result<Value> {
    Value method = TRY(get_method(thread, arguments.receiver(), names(thread).return_));
    TRY(method.is_undefined() ? kSettle(thread, promise, method, false)
                              : await_value(thread, TRY(call(thread, method, arguments.receiver())), kSettle, promise));
    return Value::undefined();
  });
  if (start.is_abrupt) promise->reject(thread, start.value);
  return promise;
}

constexpr Native kGeneratorFunction("GeneratorFunction", construct_function<FunctionKind::Generator>, 1);
constexpr Native kAsyncFunction("AsyncFunction", construct_function<FunctionKind::Async>, 1);
constexpr Native kAsyncGeneratorFunction("AsyncGeneratorFunction", construct_function<FunctionKind::AsyncGenerator>, 1);
constexpr Native kAsyncIteratorMethods[] = {{"AsyncIterator.prototype[Symbol.asyncIterator]", return_receiver},
                                            {"AsyncIterator.prototype[Symbol.asyncDispose]", dispose_async_iterator}};

Object& define_function_kind(Thread& thread, Intrinsic id, const Native& native) {
  ClassOptions options{
      .parent = Intrinsic::Function, .is_global = false, .constructor_attributes = kReadOnly | kHidden};
  Object& prototype = *define_constructor(thread, id, native, options).prototype;
  define_to_string_tag(thread, prototype, native.name);
  return prototype;
}

void define_instances(Thread& thread, Object& functions, Object& instances, std::span<const Native> methods,
                      std::string_view tag) {
  define_value(thread, functions, "prototype", &instances, kReadOnly | kHidden);
  define_value(thread, instances, "constructor", &functions, kReadOnly | kHidden);
  define_natives(thread, instances, methods);
  define_to_string_tag(thread, instances, tag);
}

}  // namespace

void install_generators(Thread& thread) {
  define_natives(thread, *intrinsic(thread, Intrinsic::AsyncIteratorPrototype), kAsyncIteratorMethods);
  define_function_kind(thread, Intrinsic::AsyncFunction, kAsyncFunction);
  define_instances(thread, define_function_kind(thread, Intrinsic::GeneratorFunction, kGeneratorFunction),
                   *define_prototype(thread, Intrinsic::GeneratorPrototype, Intrinsic::IteratorPrototype),
                   kGeneratorMethods, "Generator");
  define_instances(thread, define_function_kind(thread, Intrinsic::AsyncGeneratorFunction, kAsyncGeneratorFunction),
                   *define_prototype(thread, Intrinsic::AsyncGeneratorPrototype, Intrinsic::AsyncIteratorPrototype),
                   kAsyncGeneratorMethods, "AsyncGenerator");
  define_natives(
      thread, *define_prototype(thread, Intrinsic::AsyncFromSyncIteratorPrototype, Intrinsic::AsyncIteratorPrototype),
      kAsyncFromSyncMethods);
}

}  // namespace weft::js
