#include "vm/polyglot/waiting.h"

#include "vm/js/runtime/async_context.h"
#include "vm/js/runtime/promise.h"
#include "vm/node/host.h"
#include "vm/polyglot/relay.h"
#include "vm/stack/coroutine.h"

namespace weft::polyglot {
namespace {

// Its state is the waiting coroutine, until the wait is over.
Result<Value> wake(Thread& thread, js::Arguments arguments) {
  Value waiter = arguments.callee().state(0);
  if (!waiter.is_thread() || waiter.as_thread()->status != Thread::Status::Suspended) return Value::undefined();
  return js::resume_coroutine(thread, *waiter.as_thread(), {});
}

constexpr js::Native kWake("", wake);

// If someone resumes the coroutine early, it yields again. An error after the wait becomes an unhandled rejection.
Result<void> suspend_until_settled(Thread& thread, js::Promise& promise) {
  js::Function* waker = js::Function::create(thread, kWake, {&thread});
  thread.push(waker);
  js::perform_promise_then(thread, promise, waker, waker, {js::Promise::create(thread)});
  Value* end = thread.stack_end();
  if (promise.status == js::Promise::Status::Pending) js::step_out_of_async_context(thread);
  for (Value passed = &promise; promise.status == js::Promise::Status::Pending; thread.pop_to(end))
    TRY(yield(thread, {&passed, 1}));
  waker->set_state(thread, 0, Value::undefined());
  return {};
}

}  // namespace

Returned await_promise(Thread& thread, Arguments arguments) {
  Value awaited = TRY(use_javascript(thread, [&]() -> Result<Value> {
    return js::promise_resolve(thread, js::intrinsic(thread, js::Intrinsic::Promise),
                               TRY(js::from_shared(thread, arguments[0])));
  }));
  thread.push(awaited);
  js::Promise& promise = *js::as<js::Promise>(awaited);
  if (thread.is_yieldable()) TRY(suspend_until_settled(thread, promise));
  return use_javascript(thread, [&] { return js::node::Host::of(thread).wait_for(thread, promise); });
}

}  // namespace weft::polyglot
