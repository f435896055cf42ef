#include "vm/stack/coroutine.h"

#include "gc/poison.h"
#include "vm/stack/call.h"

namespace weft {
namespace {

using boost::context::detail::make_fcontext;
using namespace switching;

// When two threads that share a stack switch, their frames are swapped from a third stack. This is its task.
struct Handover {
  Thread* to;
  Start start;
};

void* context_of(Thread& thread, Start start) {
  thread.move_in();
  if (start == nullptr) return thread.fiber.context;
  thread.drop_machine_frames();
  return make_fcontext(thread.fiber.values, thread.fiber.stack->limit, start);
}

// The root thread is waiting whenever a coroutine runs, so the space below its frames is free.
Handover* handover_in(const Runtime& runtime) {
  return static_cast<Handover*>(__builtin_align_down(runtime.root_thread->fiber.context, alignof(Handover))) - 1;
}

// It never returns, so the address sanitizer would leave its frame poisoned.
__attribute__((no_sanitize("address"))) void hand_over(transfer_t transfer) {
  Thread& from = *static_cast<Thread*>(transfer.data);
  from.fiber.context = transfer.fctx;
  auto [to, start] = *handover_in(*from.runtime);
  const Value* end = from.first_free_slot();
  // What it yields may lie above its top frame.
  const Value* passed_end = from.passed.data() + from.passed.size();
  if (!from.is_active() && passed_end > end && from.fiber.stack->holds(passed_end)) end = passed_end;
  from.displace(end);
  if (from.is_active()) to->passed = from.fiber.find(to->passed);
  jump_fcontext(context_of(*to, start), nullptr);
}

void run_closing(transfer_t from) {
  arrive(from);
  Thread& coroutine = *running_thread;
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

void run_main_body(Thread& thread, const std::function<void(Thread&)>& body) {
  size_t bytes = thread.fiber.stack->limit + Stack::kSlack;
  SanitizedStack sanitized(reinterpret_cast<char*>(thread.fiber.values) - bytes, bytes);
  (void)call_native(thread, body);  // The body catches its own errors; one that escapes it has nowhere to go.
}

}  // namespace

void switching::run_body(transfer_t from) {
  arrive(from);
  Thread& coroutine = *running_thread;
  Result<std::span<Value>> results = call_for_all(coroutine, std::exchange(coroutine.body, {}), coroutine.passed);
  if (results.threw()) coroutine.top = coroutine.failure;
  coroutine.passed = results.value();
  switch_back(coroutine, results.threw() ? Status::Failed : Status::Finished);
}

void* switching::prepare_jump(Thread& from, Thread& to, Start start) {
  if (to.fiber.stack->occupant != &from) return context_of(to, start);
  Handover* handover = handover_in(*from.runtime);
  *handover = {&to, start};
  return make_fcontext(handover, Stack::kSlack, hand_over);
}

Resumed close_coroutine(Thread& thread, Thread& coroutine) {
  WEFT_ASSERT(!coroutine.is_active());
  bool failed = coroutine.status == Status::Failed;
  coroutine.will_change();
  if (!coroutine.resources.empty()) {
    if (is_too_deep(thread)) return Resumed::TooDeep;
    coroutine.drop_frames();
    switch_to(thread, coroutine, run_closing);
    failed |= coroutine.status == Status::Failed;
  }
  if (failed) thread.push(coroutine.error);
  coroutine.error = coroutine.body = Value::nil();
  coroutine.status = Status::Finished;
  if (coroutine.fiber) coroutine.drop_frames();
  coroutine.release_fiber();
  return failed ? Resumed::Failed : Resumed::Ok;
}

void Runtime::run(const std::function<void(Thread&)>& body) {
  Thread* outer = running_thread;
  set_running_thread(main_thread);
  make_current(*main_thread);
  void* context = context_of(*main_thread, [](transfer_t from) {
    run_main_body(*running_thread, *static_cast<const std::function<void(Thread&)>*>(from.data));
    jump_fcontext(from.fctx, nullptr);
  });
  main_thread->fiber.context = jump_fcontext(context, const_cast<std::function<void(Thread&)>*>(&body)).fctx;
  set_running_thread(outer);
}

}  // namespace weft
