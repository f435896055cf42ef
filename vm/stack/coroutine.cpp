#include "vm/stack/coroutine.h"

#include <boost/context/detail/fcontext.hpp>

#include "gc/poison.h"
#include "vm/stack/call.h"
#include "vm/stack/debug_probe.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;
using Status = Thread::Status;

void start_at(Thread& thread, void (*function)(transfer_t)) {
  unpoison_stack(thread.fiber.context, thread.fiber.values);
  thread.fiber.context = make_fcontext(thread.fiber.values, thread.fiber.limit, function);
}

WEFT_INLINE void make_current(Thread& thread) {
  thread.status = Status::Running;
  thread.runtime->current_thread = running_thread = &thread;
  thread.runtime->arm_poll(thread);
  if (ProfileProbe* probe = thread.runtime->profile_probe) [[unlikely]]
    probe->on_switch(thread);
  if (DebugProbe* probe = thread.runtime->debug_probe) [[unlikely]]
    probe->on_switch(thread);
}

// Runs the coroutine until it stops.
WEFT_INLINE void switch_to(Thread& thread, Thread& coroutine) {
  uint32_t depth = thread.native_depth;  // The call of its body counts one more.
  coroutine.will_change();
  coroutine.native_depth += depth;
  coroutine.resumer = &thread;
  thread.status = Status::Resuming;
  make_current(coroutine);
  coroutine.fiber.context = jump_fcontext(coroutine.fiber.context, &coroutine).fctx;
  coroutine.resumer = nullptr;
  coroutine.native_depth -= depth;
  make_current(thread);
}

WEFT_INLINE void switch_back(Thread& coroutine, Status status) {
  coroutine.will_change();
  coroutine.status = status;
  void* resumer = jump_fcontext(coroutine.resumer->fiber.context, nullptr).fctx;
  coroutine.resumer->fiber.context = resumer;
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

WEFT_INLINE bool receive(Thread& thread, std::span<const Value> values) {
  if (values.size() > Thread::kSpareSlots / 2 && !thread.has_room_for(values.size())) return false;
  copy_values(thread.stack_end(), values.data(), values.size());
  thread.top.position += static_cast<uint32_t>(values.size());
  return true;
}

bool is_too_deep(const Thread& thread) { return thread.native_depth + 2 >= Thread::kMaxNativeDepth; }

}  // namespace

Resumed resume(Thread& thread, Thread& coroutine, std::span<const Value> arguments) {
  if (is_too_deep(thread)) return Resumed::TooDeep;
  if (coroutine.status == Status::Fresh) {
    if (!coroutine.fiber && !coroutine.acquire_fiber(Fiber::kCoroutineLimit)) return Resumed::NoMemory;
    start_at(coroutine, run_body);
  }
  if (arguments.size() > Thread::kSpareSlots / 2 && !coroutine.has_room_for(arguments.size())) {
    return Resumed::TooManyArguments;
  }
  coroutine.passed = arguments;
  switch_to(thread, coroutine);
  if (coroutine.status == Status::Failed) {
    thread.push(coroutine.error);
    return Resumed::Failed;
  }
  bool received = receive(thread, coroutine.passed);
  if (coroutine.status == Status::Finished) coroutine.release_fiber();
  return received ? Resumed::Ok : Resumed::TooManyResults;
}

Result<void> yield(Thread& thread, std::span<const Value> values) {
  thread.passed = values;
  switch_back(thread, Status::Suspended);
  if (!receive(thread, thread.passed)) return thread.language().exceed(thread, Limit::Stack);
  return {};
}

Resumed close_coroutine(Thread& thread, Thread& coroutine) {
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
  make_current(*main_thread);
  start_at(*main_thread, [](transfer_t from) {
    // The body catches its own errors; one that escapes it has nowhere to go.
    (void)call_native(*running_thread, *static_cast<const std::function<void(Thread&)>*>(from.data));
    jump_fcontext(from.fctx, nullptr);
  });
  jump_fcontext(main_thread->fiber.context, const_cast<std::function<void(Thread&)>*>(&body));
  running_thread = outer;
}

}  // namespace weft
