// Coroutines in the C API. A yield across lua_callk leaves the C frames on the fiber, which drops them when it goes on.
#include "vm/lua/api/bridge.h"
#include "vm/stack/coroutine.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;
using Status = Thread::Status;

namespace {

int return_resumed_values(lua_State* state, int /*status*/, lua_KContext) {
  return static_cast<int>(state->thread->passed.size());
}

const char* why_not_resumable(Thread& resumer, Thread& coroutine, uint32_t argument_count) {
  if (coroutine.is_active()) return "cannot resume non-suspended coroutine";
  bool has_body = coroutine.status == Status::Finished && coroutine.stack_size() > argument_count;
  if (coroutine.status != Status::Suspended && !has_body) return "cannot resume dead coroutine";
  if (switching::is_too_deep(resumer)) return "C stack overflow";
  return can_push(resumer, argument_count) ? nullptr : "too many arguments to resume";
}

// Unlike weft::resume, this leaves what comes back on the coroutine's stack, and lets it keep that.
void run_until_it_stops(Thread& resumer, Thread& coroutine, uint32_t argument_count) {
  Value* first = resumer.stack_end();
  coroutine.drop(argument_count);
  for (Value value : std::span(coroutine.fiber.find(coroutine.stack_end()), argument_count)) resumer.push(value);
  bool starts = coroutine.status == Status::Finished;
  if (starts) coroutine.body = coroutine.pop_anywhere();
  coroutine.passed = pushed_since(resumer, first);
  switching::switch_to(resumer, coroutine, starts ? switching::run_body : nullptr);
  resumer.pop_to(first);
}

bool is_in_hook(lua_State* state) { return state->call != nullptr && state->thread->fiber.find(state->call)->is_hook; }

}  // namespace

lua_State* lua_newthread(lua_State* state) {
  Thread* thread = Thread::create(state->bridge->runtime, Value::nil());
  thread->status = Status::Finished;
  lua_State* created = state->bridge->state_of(*thread);
  if (lua_Hook hook = lua_gethook(state)) lua_sethook(created, hook, lua_gethookmask(state), lua_gethookcount(state));
  push_new(state, thread);
  return created;
}

int lua_status(lua_State* state) {
  if (state->thread->status == Status::Failed) return status_of_error(state->thread->error);
  return state->thread->status == Status::Suspended ? LUA_YIELD : LUA_OK;
}

// A hook runs in a scope that forbids yields, but may itself ask for one.
int lua_isyieldable(lua_State* state) {
  return !state->thread->is_root() && state->thread->non_yieldable == (is_in_hook(state) ? 1 : 0);
}

int lua_resume(lua_State* state, lua_State* /*from*/, int argument_count, int* result_count) {
  Thread& coroutine = stack_of(state);
  bool is_idle_root = coroutine.is_root() && coroutine.status == Status::Running && !coroutine.has_frames();
  if (is_idle_root && !coroutine.runtime->demote_main_thread()) {
    drop(state, argument_count);
    push(state, State::of(coroutine).memory_error());
    return LUA_ERRMEM;
  }
  const char* refusal = nullptr;
  {
    Turns::Call turn(state->bridge->turns, coroutine);
    enter(state, [&](Thread& resumer) {
      apply_hook_if_new(state);
      refusal = why_not_resumable(resumer, coroutine, argument_count);
      if (refusal == nullptr) run_until_it_stops(resumer, coroutine, argument_count);
    });
  }
  if (refusal != nullptr) {
    drop(state, argument_count);
    lua_pushstring(state, refusal);
    return LUA_ERRRUN;
  }
  std::span<const Value> passed = coroutine.passed;
  if (coroutine.status == Status::Failed) {
    push(state, coroutine.error);
  } else if (passed.data() + passed.size() != stack_of(state).stack_end()) {
    for (Value value : passed) push(state, value);
  }
  *result_count = coroutine.status == Status::Suspended ? static_cast<int>(passed.size()) : lua_gettop(state);
  return lua_status(state);
}

int lua_yieldk(lua_State* state, int result_count, lua_KContext context, lua_KFunction continuation) {
  Thread& thread = *state->thread;
  if (&thread != running_thread || !lua_isyieldable(state)) {
    lua_pushstring(state, thread.is_main() ? "attempt to yield from outside a coroutine"
                                           : "attempt to yield across a C-call boundary");
    lua_error(state);
  }
  thread.move_in();
  if (is_in_hook(state)) {
    state->call->hook_yields = true;
    return 0;
  }
  state->call->yield_count = result_count;
  continue_with(state, continuation != nullptr ? continuation : return_resumed_values, LUA_YIELD, context);
}

int lua_closethread(lua_State* state, lua_State* /*from*/) {
  if (state->thread->is_active()) {
    lua_settop(state, 0);
    return LUA_OK;
  }
  state->call = nullptr;
  state->thread->in_probe = false;
  Value error = Value::absent();
  enter(state, [&](Thread& thread) {
    Resumed outcome = close_coroutine(thread, *state->thread);
    if (outcome == Resumed::Failed) error = thread.pop();
    if (outcome == Resumed::TooDeep) error = literal(thread, "C stack overflow");
  });
  if (error.is_absent()) return LUA_OK;
  push(state, error);
  return status_of_error(error);
}

int lua_resetthread(lua_State* state) { return lua_closethread(state, nullptr); }
