/* Other states, a state's settings, and the module's own entry points. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

/* Runs the text in the other state, and pushes what that gives, as a string. */
static int run_in(lua_State* L, lua_State* other, const char* text) {
  int failed = luaL_dostring(other, text);
  lua_pushstring(L, lua_tostring(other, -1));
  lua_pop(other, 1);
  lua_pushboolean(L, failed);
  return 2;
}

static int run_in_parent(lua_State* L) { return run_in(L, lua_touserdata(L, lua_upvalueindex(1)), lua_tostring(L, 1)); }

static int run_apart(lua_State* L) {
  lua_State* other = luaL_newstate();
  luaL_openlibs(other);
  lua_pushlightuserdata(other, L);
  lua_pushcclosure(other, run_in_parent, 1);
  lua_setglobal(other, "parent");
  run_in(L, other, lua_tostring(L, 1));
  lua_close(other);
  return 2;
}

struct Job {
  pthread_t thread;
  const char* text;
  lua_Integer result;
};

static void* work(void* data) {
  static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                       {"package", luaopen_package},
                                       {"coroutine", luaopen_coroutine},
                                       {"debug", luaopen_debug},
                                       {"io", luaopen_io},
                                       {"math", luaopen_math},
                                       {"os", luaopen_os},
                                       {"string", luaopen_string},
                                       {"table", luaopen_table},
                                       {"utf8", luaopen_utf8},
                                       {NULL, NULL}};
  struct Job* job = data;
  lua_State* L = luaL_newstate();
  for (const luaL_Reg* library = libraries; library->name; library++) luaL_requiref(L, library->name, library->func, 1);
  job->result = luaL_dostring(L, job->text) ? -1 : lua_tointeger(L, -1);
  lua_close(L);
  return NULL;
}

static int run_on_threads(lua_State* L) {
  struct Job jobs[2] = {{.text = lua_tostring(L, 1)}, {.text = lua_tostring(L, 2)}};
  for (int i = 0; i < 2; i++) pthread_create(&jobs[i].thread, NULL, work, &jobs[i]);
  for (int i = 0; i < 2; i++) {
    pthread_join(jobs[i].thread, NULL);
    lua_pushinteger(L, jobs[i].result);
  }
  return 2;
}

static jmp_buf escape;

static int on_panic(lua_State* L) {
  (void)L;
  longjmp(escape, 1);
}

static int panic(lua_State* L) {
  void* data;
  lua_Alloc allocate = lua_getallocf(L, &data);
  allocate(data, allocate(data, NULL, 0, 100), 100, 0);
  lua_setallocf(L, allocate, data);
  lua_State* other = lua_newstate(allocate, data);
  lua_pushboolean(L, lua_atpanic(other, on_panic) == NULL);
  if (setjmp(escape) == 0) luaL_error(other, "unprotected");
  lua_pushstring(L, lua_tostring(other, -1));
  lua_close(other);
  return 2;
}

static int settings(lua_State* L) {
  lua_gc(L, LUA_GCSTOP);
  lua_pushinteger(L, lua_gc(L, LUA_GCISRUNNING));
  lua_gc(L, LUA_GCRESTART);
  lua_pushinteger(L, lua_gc(L, LUA_GCISRUNNING));
  lua_gc(L, LUA_GCINC, 160, 0, 0);
  lua_pushinteger(L, lua_gc(L, LUA_GCSETPAUSE, 200));
  lua_pushinteger(L, lua_gc(L, LUA_GCCOLLECT));
  lua_pushboolean(L, lua_gc(L, LUA_GCCOUNT) > 0);
  lua_pushinteger(L, lua_setcstacklimit(L, 100));
  *(int*)lua_getextraspace(L) = 77;
  lua_pushinteger(L, *(int*)lua_getextraspace(lua_newthread(L)));
  lua_remove(L, -2);
  lua_pushinteger(L, luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE));
  lua_remove(L, -2);
  return lua_gettop(L);
}

static void push_warning(void* data, const char* piece, int continues) {
  lua_pushfstring(data, "%s/%d", piece, continues);
}

static int warnings(lua_State* L) {
  lua_setwarnf(L, push_warning, L);
  lua_warning(L, "one", 1);
  lua_warning(L, "two", 0);
  lua_setwarnf(L, NULL, NULL);
  lua_warning(L, "dropped", 0);
  return lua_gettop(L);
}

static int says_farewell;

static void run_handler(void) { puts("exit handler"); }

__attribute__((destructor)) static void run_destructor(void) {
  static int count;
  if (says_farewell && ++count > 1) puts("the destructor ran twice");
}

static int expect_exit(lua_State* L) {
  (void)L;
  says_farewell = 1;
  return atexit(run_handler);
}

static int leave(lua_State* L) { exit((int)luaL_checkinteger(L, 1)); }

static int finalized;

static int count_finalized(lua_State* L) {
  (void)L;
  finalized++;
  return 0;
}

/* These two call no script, and say whether their garbage went all the same. */
static int drop_userdata(lua_State* L) {
  enum { COUNT = 10000 };
  lua_newtable(L);
  lua_pushcfunction(L, count_finalized);
  lua_setfield(L, 1, "__gc");
  for (int i = 0; i < COUNT && finalized == 0; i++) {
    lua_newuserdatauv(L, 10000, 0);
    lua_pushvalue(L, 1);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
  }
  lua_pushboolean(L, finalized > 0);
  return 1;
}

static int drop_numerals(lua_State* L) {
  int has_shrunk = 0;
  for (int i = 0, most = 0; i < 3000000 && !has_shrunk; i++) {
    lua_pushinteger(L, i);
    lua_tostring(L, -1);
    lua_pop(L, 1);
    int kilobytes = lua_gc(L, LUA_GCCOUNT);
    has_shrunk = kilobytes < most;
    most = kilobytes;
  }
  lua_pushboolean(L, has_shrunk);
  return 1;
}

static int fork_process(lua_State* L) {
  lua_pushinteger(L, fork());
  return 1;
}

static int wait_for_child(lua_State* L) {
  int status = -1;
  wait(&status);
  lua_pushinteger(L, status);
  return 1;
}

const luaL_Reg state_functions[] = {ENTRY(fork_process),   ENTRY(wait_for_child), ENTRY(run_apart),
                                    ENTRY(run_on_threads), ENTRY(panic),          ENTRY(settings),
                                    ENTRY(warnings),       ENTRY(expect_exit),    ENTRY(leave),
                                    ENTRY(drop_userdata),  ENTRY(drop_numerals),  {NULL, NULL}};

int luaopen_probe(lua_State* L) {
  luaL_checkversion(L);
  luaL_newmetatable(L, "cell");
  lua_newtable(L);
  luaL_setfuncs(L, value_functions, 0);
  luaL_setfuncs(L, control_functions, 0);
  luaL_setfuncs(L, debug_functions, 0);
  luaL_setfuncs(L, state_functions, 0);
  return 1;
}

int luaopen_probe_part(lua_State* L) {
  lua_settop(L, 1);
  return 1;
}

int luaopen_probe_old(lua_State* L) {
  luaL_checkversion_(L, 503, LUAL_NUMSIZES);
  return 0;
}
