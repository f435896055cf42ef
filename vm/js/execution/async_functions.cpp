// An async function catches all that it throws, and settles its promise itself. Each time it returns that promise.
#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"

namespace weft::js {
namespace {

Result<void> continue_async_call(Thread& thread, Value call, Value outcome, bool is_rejected) {
  TRY(as<AsyncCall>(call)->resume(thread, outcome, is_rejected ? ResumeMode::Throw : ResumeMode::Next));
  return {};
}

}  // namespace

constinit const ObjectClass AsyncCall::kClass = define_class<AsyncCall>("AsyncCall");

// The function.
Result<Value> operations::new_async_call(Thread& thread, const Inputs& inputs) {
  auto* call = create<AsyncCall>(thread, nullptr);
  call->function = &static_cast<Function&>(inputs.object(0));
  call->promise = Promise::create(thread);
  return call;
}

// The value, the coroutine. Gives what the function is to return when it then suspends.
Result<Value> operations::await(Thread& thread, const Inputs& inputs) {
  AsyncCall* call = as<AsyncCall>(inputs[1]);
  TRY(await_value(thread, inputs[0], call ? continue_async_call : continue_async_generator, inputs[1]));
  return call ? call->promise : Value::undefined();
}

// The coroutine, its outcome, whether that was thrown. Gives the promise.
Result<Value> operations::settle_async_call(Thread& thread, const Inputs& inputs) {
  Promise* promise = as<AsyncCall>(inputs[0])->promise;
  inputs.flag(2) ? promise->reject(thread, inputs[1]) : promise->resolve(thread, inputs[1]);
  return promise;
}

}  // namespace weft::js
