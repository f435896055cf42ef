/* Frames, upvalues and hooks. */
#include <signal.h>
#include <sys/time.h>

#include "probe.h"

static int describe(lua_State* L) {
  lua_Debug record;
  if (lua_isfunction(L, 1)) {
    lua_getinfo(L, ">SlnutrL", &record);
  } else if (lua_getstack(L, (int)lua_tointeger(L, 1), &record)) {
    lua_getinfo(L, "Slnutrf", &record);
  } else {
    return 0;
  }
  lua_pushfstring(L, "%s %s %s:%d %d-%d %s '%s' %d %d %d %d %s", record.what, record.source, record.short_src,
                  record.currentline, record.linedefined, record.lastlinedefined, record.namewhat, record.name,
                  record.nups, record.nparams, record.isvararg, record.istailcall != 0, luaL_typename(L, -1));
  return 1;
}

static int swap_local(lua_State* L) {
  lua_Debug record;
  int number = (int)lua_tointeger(L, 1);
  lua_getstack(L, 1, &record);
  lua_pushstring(L, lua_getlocal(L, &record, number));
  lua_pushvalue(L, 2);
  lua_setlocal(L, &record, number);
  return 2;
}

static int parameter(lua_State* L) {
  lua_pushstring(L, lua_getlocal(L, NULL, 2));
  return 1;
}

static int swap_upvalue(lua_State* L) {
  lua_pushstring(L, lua_getupvalue(L, 1, 1));
  lua_pushvalue(L, 2);
  lua_setupvalue(L, 1, 1);
  return 2;
}

static int join(lua_State* L) {
  lua_pushboolean(L, lua_upvalueid(L, 1, 1) == lua_upvalueid(L, 2, 1));
  lua_upvaluejoin(L, 1, 1, 2, 1);
  lua_pushboolean(L, lua_upvalueid(L, 1, 1) == lua_upvalueid(L, 2, 1));
  return 2;
}

static int traceback(lua_State* L) {
  luaL_traceback(L, lua_tothread(L, 1), "heading", 0);
  return 1;
}

static void record_event(lua_State* L, lua_Debug* record) {
  lua_Debug top;
  lua_getstack(L, 0, &top);
  lua_getinfo(L, "S", &top);
  lua_getinfo(L, "lr", record);
  lua_getglobal(L, "on_event");
  lua_pushfstring(L, "%d:%s:%d", record->event, top.what, record->event == LUA_HOOKLINE ? record->currentline : 0);
  lua_call(L, 1, 0);
}

static void give_way(lua_State* L, lua_Debug* record) {
  (void)record;
  lua_yield(L, 0);
}

static void stop(lua_State* L, lua_Debug* record) {
  (void)record;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "stopped");
}

static int trace(lua_State* L) {
  lua_sethook(L, record_event, (int)lua_tointeger(L, 1), 5);
  lua_pushfstring(L, "%d %d", lua_gethook(L) == record_event, lua_gethookmask(L));
  return 1;
}

static int slice(lua_State* L) {
  lua_State* thread = lua_tothread(L, 1);
  lua_sethook(thread, give_way, LUA_MASKCOUNT, 100);
  lua_pushinteger(L, lua_gethookcount(thread));
  return 1;
}

static lua_State* alarmed;

static void on_alarm(int signal) {
  (void)signal;
  lua_sethook(alarmed, stop, LUA_MASKCOUNT, 1);
}

static int stop_soon(lua_State* L) {
  alarmed = L;
  signal(SIGVTALRM, on_alarm);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
  return 0;
}

const luaL_Reg debug_functions[] = {ENTRY(describe),  ENTRY(swap_local), ENTRY(parameter), ENTRY(swap_upvalue),
                                    ENTRY(join),      ENTRY(traceback),  ENTRY(trace),     ENTRY(slice),
                                    ENTRY(stop_soon), {NULL, NULL}};
