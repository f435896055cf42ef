// The API's promises and event loop. Until there is JavaScript, nothing can be waiting.
#include <fmt/core.h>
#include <uv.h>

#include "vm/embed/api/embedding.h"

using namespace weft;
using namespace weft::embed;
using js::node::Host;

namespace {

// The script's listeners for uncaught errors have the first word.
Result<void> run_guarded(Thread& thread, Host& host, const js::node::Task& task) {
  js::Completion outcome = js::attempt(thread, [&]() -> Result<Value> {
    TRY(task(thread));
    return Value::undefined();
  });
  TRY(Embedding::current().stopper.stop_if_requested(thread));
  if (outcome.is_abrupt && !TRY(host.offer_uncaught(thread, outcome.value)))
    return js::throw_value(thread, outcome.value);
  return {};
}

bool has_queued_work(Thread& thread, const Host& host) {
  return !host.ticks.empty() || !js::Agent::of(thread).jobs.empty() || !host.rejections.is_empty();
}

Result<void> run_tasks(Thread& thread, Host& host, bool waits) {
  while (true) {
    while (has_queued_work(thread, host))
      TRY(run_guarded(thread, host, [&](Thread&) { return host.run_queues(thread); }));
    std::optional<js::node::Task> task = waits ? host.loop.next_task() : host.loop.next_task_without_waiting();
    if (!task) return {};
    TRY(run_guarded(thread, host, *task));
  }
}

// Gives whether more is to come.
weft_value run_loop(weft_runtime* runtime, bool waits) {
  return Embedding::enter(runtime, [waits](Thread& thread, Embedding& self) -> Result<Value> {
    if (!self.languages.has_javascript()) return Value::boolean(false);
    return self.in_javascript(thread, [&](Host& host) -> Result<Value> {
      TRY(run_tasks(thread, host, waits));
      if (!waits) TRY(run_tasks(thread, host, waits));  // The first pass ends as soon as it has looked for events.
      return Value::boolean(host.loop.is_alive());
    });
  });
}

}  // namespace

weft_value weft_promise(weft_runtime* runtime, weft_value* resolve, weft_value* reject) {
  for (weft_value* place : {resolve, reject})
    if (place != nullptr) *place = kFailed;
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    if (resolve == nullptr || reject == nullptr) return self.refuse("the place for a function is NULL");
    self.languages.need_javascript(thread);
    js::Promise* promise = js::Promise::create(thread);
    js::PromiseCapability functions = js::create_resolving_functions(thread, *promise);
    *resolve = self.lend(thread, functions.resolve_function);
    *reject = self.lend(thread, functions.reject_function);
    return promise;
  });
}

weft_value weft_await(weft_runtime* runtime, weft_value promise) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    Value awaited = TRY(self.take(promise));
    if (!awaited.is_instance()) return awaited;
    return self.in_javascript(thread, [&](Host& host) -> Result<Value> {
      Value settling = TRY(js::promise_resolve(thread, js::intrinsic(thread, js::Intrinsic::Promise), awaited));
      return host.wait_for(thread, *js::as<js::Promise>(settling));
    });
  });
}

bool weft_run_loop(weft_runtime* runtime) { return !weft_failed(run_loop(runtime, true)); }

int weft_poll(weft_runtime* runtime) {
  weft_value has_more = run_loop(runtime, false);
  return weft_failed(has_more) ? -1 : has_more.as.boolean;
}

int weft_loop_descriptor(weft_runtime* runtime) {
  weft_value descriptor = Embedding::enter(runtime, [](Thread& thread, Embedding& self) -> Result<Value> {
    js::node::EventLoop& loop = self.languages.need_javascript(thread).loop;
    if (int failure = loop.prepare())
      return self.fail(WEFT_ERROR_MEMORY, fmt::format("cannot start the event loop: {}", uv_strerror(failure)));
    return Value::integer(uv_backend_fd(loop.uv()));
  });
  return weft_failed(descriptor) ? -1 : static_cast<int>(descriptor.as.integer);
}

int weft_loop_timeout(weft_runtime* runtime) {
  weft_value timeout = Embedding::enter(runtime, [](Thread& thread, Embedding& self) -> Result<Value> {
    if (!self.languages.has_javascript()) return Value::integer(-1);
    Host& host = Host::of(thread);
    return Value::integer(has_queued_work(thread, host) ? 0 : host.loop.milliseconds_to_wait());
  });
  return weft_failed(timeout) ? 0 : static_cast<int>(timeout.as.integer);
}
