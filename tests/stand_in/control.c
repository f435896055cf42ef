// Jumps out of Lua, a main thread that is resumed, and calls on a thread of the host's choice.
#include <setjmp.h>

#include "host.h"

static jmp_buf escape;

static int jump_out(lua_State* state) {
  (void)state;
  longjmp(escape, 1);
}

static void survive_panics(void) {
  lua_State* state = new_state();
  lua_atpanic(state, jump_out);
  for (volatile int round = 0; round < 100; round++) {
    load(state,
         "local _ <close> = setmetatable({}, { __close = function() closed = (closed or 0) + 1 end }) error "
         "'unprotected'");
    if (setjmp(escape) == 0) lua_call(state, 0, 0);
    round == 0 ? show(state, "panic", 0) : lua_settop(state, 0);
  }
  if (setjmp(escape) == 0) luaL_error(state, "from the host");
  show(state, "panic", 0);
  run(state, "closed", "return closed");
  run(state, "usable", HOT_LOOP);
  lua_close(state);
}

// As gnuplot does. The frames that are left behind stay, so the state is not closed.
static void jump_from_c_function(void) {
  lua_State* state = new_state();
  lua_register(state, "jump_out", jump_out);
  for (volatile int round = 0; round < 3; round++) {
    if (setjmp(escape) == 0) run(state, "never shown", "local kept = {} jump_out() return kept");
    run(state, "after a jump", "collectgarbage() " HOT_LOOP);
  }
}

static void resume(lua_State* state, const char* label, int argument_count) {
  int count = 0;
  int status = lua_resume(state, NULL, argument_count, &count);
  printf("%s: %d %d", label, status, lua_status(state));
  if (status > LUA_YIELD) count = 1;
  for (int index = -count; index < 0; index++) printf(" %s", lua_tostring(state, index));
  printf("\n");
  lua_pop(state, count);
}

static int yield_twice_as_much(lua_State* state) {
  lua_pushinteger(state, 2 * lua_tointeger(state, 1));
  return lua_yield(state, 1);
}

static void resume_main_thread(void) {
  lua_State* state = new_state();
  lua_register(state, "twice", yield_twice_as_much);
  load(state,
       "local n = coroutine.yield(tostring(select(2, coroutine.running())), tostring(coroutine.isyieldable()), ...)\n"
       "local inner = coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end)\n"
       "return twice(n + inner()) + inner()");
  lua_pushinteger(state, 5);
  resume(state, "first", 1);
  lua_gc(state, LUA_GCCOLLECT);
  lua_pushinteger(state, 20);
  resume(state, "second", 1);
  lua_pushinteger(state, 100);
  resume(state, "last", 1);
  run(state, "then a call", "return select(2, coroutine.running()), pcall(coroutine.yield)");
  load(state, "coroutine.yield 'again' error 'failed'");
  resume(state, "anew", 0);
  resume(state, "failure", 0);
  printf("reset: %d\n", lua_resetthread(state));
  lua_settop(state, 0);
  run(state, "usable", HOT_LOOP);
  load(state, "kept = setmetatable({}, { __gc = function() print 'finalized' end }) coroutine.yield()");
  resume(state, "left suspended", 0);
  lua_close(state);
}

static int own_number(lua_State* state) {
  lua_pushinteger(state, *(int*)lua_getextraspace(state));
  return 1;
}

static void stop(lua_State* state, lua_Debug* record) {
  (void)record;
  lua_pushliteral(state, "out of time");
  lua_error(state);
}

static int tick_count;

static void count_only(lua_State* state, lua_Debug* record) {
  (void)state, (void)record;
  tick_count++;
}

static int ticks(lua_State* state) {
  lua_pushinteger(state, tick_count);
  return 1;
}

static int call_on_new_thread(lua_State* state) {
  lua_State* task = lua_newthread(state);
  *(int*)lua_getextraspace(task) = 3;
  run(task, "nested task", "return own_number(), pcall(error, 'caught')");
  return 0;
}

static void call_on_tasks(void) {
  lua_State* state = new_state();
  *(int*)lua_getextraspace(state) = 1;
  lua_register(state, "ticks", ticks);
  lua_register(state, "own_number", own_number);
  lua_register(state, "call_on_new_thread", call_on_new_thread);
  lua_State* task = lua_newthread(state);
  luaL_ref(state, LUA_REGISTRYINDEX);
  *(int*)lua_getextraspace(task) = 2;
  run(task, "task", "collectgarbage() return own_number(), select(2, coroutine.running()), pcall(coroutine.yield)");
  lua_sethook(task, stop, LUA_MASKCOUNT, 1000);
  run(task, "its hook", "while true do end");
  run(task, "and its coroutines'", "coroutine.wrap(function() while true do end end)()");
  lua_sethook(task, count_only, LUA_MASKCOUNT, 1000);
  run(task, "also once it is hot",
      "for i = 1, 1e6 do end coroutine.wrap(function() while ticks() < 9000 do end end)()");
  run(state, "not the main thread's", HOT_LOOP);
  run(state, "main", "coroutine.wrap(function() call_on_new_thread() end)() return own_number()");
  lua_close(state);
}

int main(void) {
  survive_panics();
  jump_from_c_function();
  resume_main_thread();
  call_on_tasks();
}
