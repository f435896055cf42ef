// Calls into C and out of it, errors, and continuations.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "gc/poison.h"
#include "vm/lua/api/bridge.h"
#include "vm/stack/builtin_entry.h"
#include "vm/stack/coroutine.h"
#include "vm/stack/pinning.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

constexpr const char* kNameless = "(C function)";

int run_continuation(lua_State* state) {
  ForeignCall& call = *state->call;
  return std::exchange(call.continuation, nullptr)(state, call.status, call.context);
}

// Closes the to-be-closed slots of a C function that has returned. They may yield while they close.
[[gnu::noinline]] Result<void> close_frame(Thread& thread) {
  while (!thread.resources.empty() && thread.resources.back().variable >= thread.stack_begin()) {
    Value resource = thread.resources.back().value;
    thread.resources.pop_back();
    TRY(kLanguage.close(thread, resource, Value::nil()));
  }
  return {};
}

WEFT_INLINE void take_turn_back(Thread& thread, const ForeignCall& call) {
  if (thread.runtime->current_thread != &thread || running_thread != &thread) [[unlikely]]
    call.state->bridge->turns.give_to_caller();
}

[[gnu::noinline]] int attempt_on_side_stack(Thread& thread, ForeignCall& call, CFunction function) {
  int count = ForeignCall::kUnwound;
  bool has_run = run_pinned(thread, [&thread, &call, &count, function] {
    int outcome = call.attempt(function);
    take_turn_back(thread, call);
    thread.move_in();
    count = outcome;
  });
  if (!has_run) {
    call.continuation = nullptr;
    (void)raise_out_of_memory(thread);
  }
  return count;
}

WEFT_INLINE int attempt_pinned(Thread& thread, ForeignCall& call, CFunction function) {
  if (needs_side_stack(thread)) [[unlikely]]
    return attempt_on_side_stack(thread, call, function);
  int count = call.attempt(function);
  take_turn_back(thread, call);
  thread.move_in();
  return count;
}

// A yield waits until the frames of C are gone, so that the suspended coroutine keeps neither them nor a side stack.
[[gnu::noinline]] int run_continuations(Thread& thread, ForeignCall& call) {
  int count = ForeignCall::kUnwound;
  while (count == ForeignCall::kUnwound && call.continuation != nullptr) {
    if (int yielded = std::exchange(call.yield_count, ForeignCall::kNoYield); yielded != ForeignCall::kNoYield) {
      thread.drop(yielded);
      if (yield(thread, {thread.stack_end(), static_cast<size_t>(yielded)}).threw()) break;
    }
    count = attempt_pinned(thread, call, run_continuation);
  }
  return count;
}

WEFT_INLINE Returned run_foreign(Thread& thread, Arguments arguments) {
  auto& foreign = *static_cast<ForeignFunction*>(arguments.callee().executable);
  ForeignCall call(foreign.bridge->state_of(thread));
  int count = attempt_pinned(thread, call, foreign.function);
  if (count == ForeignCall::kUnwound) [[unlikely]]
    count = run_continuations(thread, call);
  apply_hook_if_new(call.state);
  if (static_cast<uint32_t>(count) > thread.stack_size()) [[unlikely]] {
    if (count == ForeignCall::kUnwound) return Thrown{};
    return raise_error(thread, "a C function returned more values than it has on its stack");
  }
  if (!thread.resources.empty()) [[unlikely]]
    TRY(close_frame(thread));
  return arguments.results_in({thread.stack_end() - count, thread.stack_end()});
}

// Lets a call yield if there is a continuation, and tells whether it has: every switch replaces Thread::passed.
class YieldWatch {
 public:
  YieldWatch(lua_State* state, Thread& thread, lua_KFunction continuation)
      : thread_(thread),
        may_yield_(continuation != nullptr && state->thread == &thread && thread.is_yieldable()),
        previous_(std::exchange(thread.passed, {&mark_, 0})) {
    if (!may_yield_) thread.non_yieldable++;
  }
  YieldWatch(const YieldWatch&) = delete;
  YieldWatch& operator=(const YieldWatch&) = delete;
  ~YieldWatch() {
    if (!has_yielded()) thread_.passed = previous_;
    if (!may_yield_) thread_.non_yieldable--;
  }

  bool may_yield() const { return may_yield_; }
  bool has_yielded() const { return thread_.passed.data() != &mark_; }

 private:
  Thread& thread_;
  bool may_yield_;
  Value mark_;
  std::span<const Value> previous_;
};

// The results cross to the stack of the state that was named, which is not the running one.
Result<void> call_for_other_state(lua_State* state, Thread& thread, Value* slot) {
  thread.move_in();
  std::span<Value> operands = state->thread->fiber.find(std::span(slot, state->thread->stack_end()));
  std::span<Value> results = TRY(call_for_all(thread, operands[0], operands.subspan(1)));
  Thread& owner = stack_of(state);
  thread.pop_to(results.data());
  owner.pop_to(slot);
  for (Value result : thread.fiber.find(results)) owner.push(result);
  return {};
}

// Replaces the function in the slot, and all above it, with its results.
WEFT_INLINE Result<void> call_slot(lua_State* state, Thread& thread, Value* slot, int wanted) {
  apply_hook_if_new(state);
  Thread& owner = *state->thread;
  bool is_in_place = &owner == &thread && (thread.is_in_builtin() || !thread.has_frames());
  TRY(is_in_place ? call_in_place(thread, slot) : call_for_other_state(state, thread, slot));
  if (wanted == LUA_MULTRET) return {};
  while (owner.stack_end() < slot + wanted) owner.push(Value::nil());
  owner.pop_to(slot + wanted);
  return {};
}

// Gives a status. An error takes the place of the function and its arguments.
WEFT_INLINE int call_protected(lua_State* state, Thread& thread, int argument_count, int wanted, int handler_index) {
  Value* slot = slot_at(state, -argument_count - 1);
  Catcher catcher(thread, handler_index == 0 ? Value::nil() : value_at(state, handler_index));
  if (!call_slot(state, thread, slot, wanted).threw()) [[likely]]
    return LUA_OK;
  Value error = catcher.recover();
  stack_of(state).pop_to(slot);
  push(state, error);
  int status = status_of_error(error);
  if (status == LUA_ERRMEM) collect_quietly(state, gc::Collection::Full);  // The host will want its quota back.
  return status;
}

bool is_current(lua_State* state) { return state->thread == state->thread->runtime->current_thread; }

bool is_idle(lua_State* state) {
  const Thread& thread = stack_of(state);
  return thread.status == Thread::Status::Finished && !thread.has_frames() &&
         !switching::is_too_deep(*thread.runtime->current_thread);
}

// A host gives each of its tasks a thread, and expects a call there to have that thread's hook and identity.
[[gnu::noinline]] int call_on_idle_thread(lua_State* state, int argument_count, int wanted, int handler_index) {
  int status = LUA_OK;
  std::function<void()> body = [&] {
    status = call_protected(state, *state->thread, argument_count, wanted, handler_index);
  };
  Turns::Call turn(state->bridge->turns, *state->thread);
  enter(state, [&](Thread& current) { borrow_thread(current, *state->thread, body); });
  return status;
}

WEFT_INLINE int call_without_yielding(lua_State* state, int argument_count, int wanted, int handler_index) {
  int status = LUA_OK;
  enter(state, [=, &status](Thread& thread) __attribute__((always_inline)) {
    NoYieldScope no_yield(thread);
    status = call_protected(state, thread, argument_count, wanted, handler_index);
  });
  return status;
}

[[gnu::noinline]] int call_out_of_turn(lua_State* state, int argument_count, int wanted, int handler_index) {
  Turns::Call turn(state->bridge->turns, *state->thread);
  return call_without_yielding(state, argument_count, wanted, handler_index);
}

// As lua5.4 does, since the panic function may jump back into the host.
[[noreturn]] void panic(lua_State* state) {
  Value error;
  enter(state, [&](Thread& thread) {
    NoYieldScope no_yield(thread);
    Catcher catcher(thread);
    catcher.resource_count = 0;
    error = catcher.recover();
  });
  stack_of(state).set_stack_size(0);
  push(state, error);
  if (state->bridge->panic != nullptr) state->bridge->panic(state);
  std::abort();
}

}  // namespace

ForeignFunction::ForeignFunction(Bridge& bridge, CFunction function)
    : ForeignBuiltin(kNameless, run_foreign, enter_inlined<run_foreign>), bridge(&bridge), function(function) {}

void ForeignFunction::suggest_name(std::string_view text) {
  if (name != kNameless || text.empty()) return;
  text.copy(given_name.data(), given_name.size() - 1);
  name = given_name.data();
}

// The compiler's own jump saves three words, where the C library's costs as much as the rest of a call.
[[gnu::noinline, clang::disable_tail_calls]] WEFT_CONVENTION int ForeignCall::attempt(CFunction function) {
  if (__builtin_setjmp(target.data()) != 0) return kUnwound;
  return function(state);
}

void api::unwind(lua_State* state) {
  lua_State* current = state->bridge->current();
  if (current->call != nullptr) {
    current->thread->move_in();
    if (current->thread->has_frames()) set_running_thread(current->thread);
    // The jump may also leave the stack of another state, which then stays as it is.
    const auto* here = static_cast<const char*>(__builtin_frame_address(0));
    const auto* landing = static_cast<const char*>(current->call->target[0]);  // The frame pointer.
    if (static_cast<size_t>(landing - here) < Stack::kSlack) unpoison_stack(here, landing);
    __builtin_longjmp(current->call->target.data(), 1);
  }
  panic(state);
}

void api::continue_with(lua_State* state, lua_KFunction continuation, int status, lua_KContext context) {
  state->call->continuation = continuation;
  state->call->status = status;
  state->call->context = context;
  unwind(state);
}

int api::status_of_error(Value error) {
  std::string_view text = error.is_string() ? error.as_string()->view() : "";
  if (text == "not enough memory") return LUA_ERRMEM;
  return text == "error in error handling" ? LUA_ERRERR : LUA_ERRRUN;
}

int lua_error(lua_State* state) {
  Value error = value_at(state, -1);
  fail(state, [&](Thread& thread) { return thread.raise(error); });
}

void lua_callk(lua_State* state, int argument_count, int wanted, lua_KContext context, lua_KFunction continuation) {
  if (Thread& thread = *state->thread; continuation == nullptr && is_current(state) && is_on_fiber_of(thread))
      [[likely]] {
    thread.move_in();
    thread.non_yieldable++;
    bool threw = call_slot(state, thread, thread.stack_end() - argument_count - 1, wanted).threw();
    thread.non_yieldable--;
    return threw ? unwind(state) : void();
  }
  if (!is_current(state) && is_idle(state)) {
    if (call_on_idle_thread(state, argument_count, wanted, 0) == LUA_OK) return;
    Value error = pop(state);
    fail(state, [&](Thread& thread) { return thread.raise(error); });
  }
  bool threw = false;
  bool yielded = false;
  enter(state, [&](Thread& thread) {
    YieldWatch watch(state, thread, continuation);
    threw = call_slot(state, thread, slot_at(state, -argument_count - 1), wanted).threw();
    yielded = watch.has_yielded();
  });
  if (threw) unwind(state);
  if (yielded) continue_with(state, continuation, LUA_YIELD, context);
}

int lua_pcallk(lua_State* state, int argument_count, int wanted, int handler_index, lua_KContext context,
               lua_KFunction continuation) {
  if (!is_current(state)) [[unlikely]] {
    if (is_idle(state)) return call_on_idle_thread(state, argument_count, wanted, handler_index);
    if (!is_on_fiber_of(*state->thread)) return call_out_of_turn(state, argument_count, wanted, handler_index);
  }
  if (continuation == nullptr) [[likely]]
    return call_without_yielding(state, argument_count, wanted, handler_index);
  int status = LUA_OK;
  bool continues = false;
  enter(state, [&](Thread& thread) {
    YieldWatch watch(state, thread, continuation);
    status = call_protected(state, thread, argument_count, wanted, handler_index);
    if (status == LUA_OK && watch.has_yielded()) status = LUA_YIELD;
    continues = status != LUA_OK && watch.may_yield();
  });
  if (continues) continue_with(state, continuation, status, context);
  return status;
}
