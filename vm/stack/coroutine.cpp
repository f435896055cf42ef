#include "vm/stack/coroutine.h"

#include "gc/poison.h"
#include "vm/stack/call.h"

namespace weft {
namespace {

using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;
using namespace switching;

void start_at(Thread& thread, void (*function)(transfer_t)) {
  unpoison_stack(thread.fiber.context, thread.fiber.values);
  thread.fiber.context = make_fcontext(thread.fiber.values, thread.fiber.limit, function);
}

Thread& arrive(transfer_t from) {
  auto& coroutine = *static_cast<Thread*>(from.data);
  coroutine.resumer->fiber.context = from.fctx;
  return coroutine;
}

void run_body(transfer_t from) {
  Thread& coroutine = arrive(from);
  Result<std::span<Value>> results = call_for_all(coroutine, std::exchange(coroutine.body, {}), coroutine.passed);
  if (results.threw()) coroutine.top = coroutine.failure;
  coroutine.passed = results.value();
  switch_back(coroutine, results.threw() ? Status::Failed : Status::Finished);
}

void run_closing(transfer_t from) {
  Thread& coroutine = arrive(from);
  bool succeeded = false;
  {
    NoYieldScope no_yield(coroutine);
    Catcher catcher(coroutine);
    catcher.resource_count = 0;
    Value error = coroutine.error;
    succeeded = catcher.close_resources(error);
    coroutine.error = error;
  }
  switch_back(coroutine, succeeded ? Status::Finished : Status::Failed);
}

}  // namespace

bool switching::start(Thread& coroutine) {
  if (!coroutine.fiber && !coroutine.acquire_fiber(Fiber::kCoroutineLimit)) return false;
  start_at(coroutine, run_body);
  return true;
}

Resumed close_coroutine(Thread& thread, Thread& coroutine) {
  WEFT_ASSERT(coroutine.status != Status::Running && coroutine.status != Status::Resuming);
  bool failed = coroutine.status == Status::Failed;
  coroutine.will_change();
  if (!coroutine.resources.empty()) {
    if (is_too_deep(thread)) return Resumed::TooDeep;
    coroutine.drop_frames();
    start_at(coroutine, run_closing);
    switch_to(thread, coroutine);
    failed |= coroutine.status == Status::Failed;
  }
  if (failed) thread.push(coroutine.error);
  coroutine.error = coroutine.body = Value::nil();
  coroutine.status = Status::Finished;
  coroutine.drop_frames();
  coroutine.release_fiber();
  return failed ? Resumed::Failed : Resumed::Ok;
}

void Runtime::run(const std::function<void(Thread&)>& body) {
  Thread* outer = running_thread;
  set_running_thread(main_thread);
  make_current(*main_thread);
  start_at(*main_thread, [](transfer_t from) {
    // The body catches its own errors; one that escapes it has nowhere to go.
    (void)call_native(*running_thread, *static_cast<const std::function<void(Thread&)>*>(from.data));
    jump_fcontext(from.fctx, nullptr);
  });
  jump_fcontext(main_thread->fiber.context, const_cast<std::function<void(Thread&)>*>(&body));
  set_running_thread(outer);
}

}  // namespace weft
