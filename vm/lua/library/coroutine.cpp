#include "vm/stack/coroutine.h"

#include <fmt/core.h>

#include "vm/lua/library/hook_probe.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/stack/builtin_entry.h"

namespace weft::lua {
namespace {

using Status = Thread::Status;

Result<Thread*> check_coroutine(Thread& thread, Arguments arguments) {
  if (arguments[0].is_thread()) return arguments[0].as_thread();
  return raise_argument_type_error(thread, arguments, 0, "thread");
}

// The C API starts a coroutine, or starts it anew, by pushing a function on it.
bool has_pushed_body(const Thread& coroutine) {
  return coroutine.status == Status::Finished && coroutine.stack_size() > 0;
}

WEFT_COLD void take_pushed_body(Thread& coroutine) {
  coroutine.will_change();
  coroutine.body = coroutine.pop_anywhere();
  coroutine.status = Status::Fresh;
}

std::string_view status_name(const Thread& coroutine) {
  switch (coroutine.status) {
    case Status::Running: return "running";
    case Status::Resuming: return "normal";
    case Status::Fresh:
    case Status::Suspended: return "suspended";
    case Status::Failed:
    case Status::Finished: break;
  }
  return has_pushed_body(coroutine) ? "suspended" : "dead";
}

bool push_refusal(Thread& thread, std::string_view message) {
  thread.push(literal(thread, message));
  return false;
}

// Whether it went well. If not, one error has been pushed.
WEFT_INLINE bool succeeded(Thread& thread, Resumed outcome) {
  switch (outcome) {
    case Resumed::Ok: return true;
    case Resumed::Failed: return false;
    case Resumed::TooDeep: return push_refusal(thread, "C stack overflow");
    case Resumed::TooManyArguments: return push_refusal(thread, "too many arguments to resume");
    case Resumed::TooManyResults: return push_refusal(thread, "too many results to resume");
    case Resumed::NoMemory: break;
  }
  return push_refusal(thread, "not enough memory");
}

// Pushes what the coroutine yields or returns, or else an error.
WEFT_INLINE bool try_resume(Thread& thread, Thread& coroutine, std::span<const Value> values) {
  if (has_pushed_body(coroutine)) take_pushed_body(coroutine);
  if (coroutine.status == Status::Suspended || coroutine.status == Status::Fresh) [[likely]]
    return succeeded(thread, resume(thread, coroutine, values));
  return push_refusal(thread,
                      coroutine.is_active() ? "cannot resume non-suspended coroutine" : "cannot resume dead coroutine");
}

Result<Thread*> make_coroutine(Thread& thread, Arguments arguments) {
  Thread* coroutine = Thread::create(*thread.runtime, TRY(check_callback(thread, arguments, 0)));
  if (const HookProbe* hook = thread.probe ? HookProbe::of(thread) : nullptr) hook->pass_to(*coroutine);
  return coroutine;
}

Returned coroutine_create(Thread& thread, Arguments arguments) { return Value(TRY(make_coroutine(thread, arguments))); }

WEFT_INLINE Returned coroutine_resume(Thread& thread, Arguments arguments) {
  Thread* coroutine = TRY(check_coroutine(thread, arguments));
  Value* first_result = thread.stack_end();
  thread.push(Value::nil());
  *first_result = Value::boolean(try_resume(thread, *coroutine, arguments.from(1)));
  return arguments.results_in(pushed_since(thread, first_result));
}

// Its upvalue is the coroutine.
WEFT_INLINE Returned resume_wrapped(Thread& thread, Arguments arguments) {
  Thread& coroutine = *upvalue(arguments, 0).get().as_thread();
  bool had_failed = coroutine.status == Status::Failed;
  Value* first_result = thread.stack_end();
  if (try_resume(thread, coroutine, arguments.from(0))) [[likely]]
    return arguments.results_in(pushed_since(thread, first_result));

  // Closing pushes the error again, or one that a __close handler raised in its place.
  if (coroutine.status == Status::Failed && !had_failed) succeeded(thread, close_coroutine(thread, coroutine));
  return raise_from(thread, thread.stack_end()[-1], 1);
}

constexpr Builtin kResumeWrapped = showing_captures(switching_builtin<resume_wrapped>("coroutine.wrap.resume"));

Returned coroutine_wrap(Thread& thread, Arguments arguments) {
  Thread* coroutine = TRY(make_coroutine(thread, arguments));
  return Value(new_builtin(thread, kResumeWrapped, {coroutine}));
}

WEFT_INLINE Returned coroutine_yield(Thread& thread, Arguments arguments) {
  if (!thread.is_yieldable()) [[unlikely]]
    return raise_message(thread, thread.is_main() ? "attempt to yield from outside a coroutine"
                                                  : "attempt to yield across a C-call boundary");
  TRY(yield(thread, arguments.from(0)));
  // From the end, since C code may have popped what was yielded.
  return arguments.results_in(pushed_since(thread, thread.stack_end() - thread.passed.size()));
}

Returned coroutine_close(Thread& thread, Arguments arguments) {
  Thread* coroutine = TRY(check_coroutine(thread, arguments));
  if (coroutine->is_active())
    return raise_error(thread, fmt::format("cannot close a {} coroutine", status_name(*coroutine)));
  if (succeeded(thread, close_coroutine(thread, *coroutine))) return Value::boolean(true);
  return arguments.results(Value::boolean(false), thread.stack_end()[-1]);
}

Returned coroutine_status(Thread& thread, Arguments arguments) {
  return literal(thread, status_name(*TRY(check_coroutine(thread, arguments))));
}

Returned coroutine_isyieldable(Thread& thread, Arguments arguments) {
  Thread* subject = arguments.size() == 0 ? &thread : TRY(check_coroutine(thread, arguments));
  return Value::boolean(subject->is_yieldable());
}

Returned coroutine_running(Thread& thread, Arguments arguments) {
  return arguments.results(&thread, Value::boolean(thread.is_main()));
}

constexpr Builtin kFunctions[] = {
    {"coroutine.close", coroutine_close, Builtin::kTransparent},
    {"coroutine.create", coroutine_create},
    {"coroutine.isyieldable", coroutine_isyieldable, Builtin::kTransparent},
    switching_builtin<coroutine_resume>("coroutine.resume"),
    {"coroutine.running", coroutine_running},
    {"coroutine.status", coroutine_status},
    {"coroutine.wrap", coroutine_wrap},
    switching_builtin<coroutine_yield>("coroutine.yield"),
};

}  // namespace

Object* open_coroutine(Thread& thread) { return new_library(thread, kFunctions); }

}  // namespace weft::lua
