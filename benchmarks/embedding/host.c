// A host for benchmarks/embedding/beside_debian.py, which runs it with Debian's library and with the stand-in.
//   host WORK            prints the nanoseconds of one round of that work
//   host line            runs one line
//   host run FILE ARG... runs a script
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <lua5.4/lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void check(lua_State* state, int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", lua_tostring(state, -1));
  exit(EXIT_FAILURE);
}

static lua_State* state_that_has_run(const char* code) {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  check(state, luaL_dostring(state, code));
  return state;
}

static int add(lua_State* state) {
  lua_pushinteger(state, luaL_checkinteger(state, 1) + luaL_checkinteger(state, 2));
  return 1;
}

static void call_lua(long rounds) {
  lua_State* state = state_that_has_run("function add(a, b) return a + b end");
  for (lua_Integer sum = 0; sum < rounds; lua_pop(state, 1)) {
    lua_getglobal(state, "add");
    lua_pushinteger(state, sum);
    lua_pushinteger(state, 1);
    check(state, lua_pcall(state, 2, 1, 0));
    sum = lua_tointeger(state, -1);
  }
  lua_close(state);
}

static void call_c(long rounds) {
  lua_State* state = state_that_has_run("return function(n) local sum = 0 while sum < n do sum = add(sum, 1) end end");
  lua_register(state, "add", add);
  lua_pushinteger(state, rounds);
  check(state, lua_pcall(state, 1, 0, 0));
  lua_close(state);
}

static void use_fields(long rounds) {
  lua_State* state = state_that_has_run("return { x = 0, y = 1, name = 'point' }");
  for (lua_Integer sum = 0; sum < rounds;) {
    lua_getfield(state, 1, "x");
    lua_getfield(state, 1, "y");
    sum = lua_tointeger(state, -2) + lua_tointeger(state, -1);
    lua_pop(state, 2);
    lua_pushinteger(state, sum);
    lua_setfield(state, 1, "x");
  }
  lua_close(state);
}

static void make_states(long rounds) {
  for (long round = 0; round < rounds; round++) lua_close(state_that_has_run("x = string.rep('a', 3) .. 1 + 2"));
}

static void run_script(int count, char** words) {
  lua_State* state = state_that_has_run("");
  lua_newtable(state);
  for (int index = 0; index < count; index++) {
    lua_pushstring(state, words[index]);
    lua_rawseti(state, -2, index);
  }
  lua_setglobal(state, "arg");
  check(state, luaL_dofile(state, words[0]));
  lua_close(state);
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static const struct {
  const char* name;
  void (*run)(long rounds);
  long rounds;
} works[] = {{"call-lua", call_lua, 10000000},
             {"call-c", call_c, 20000000},
             {"fields", use_fields, 10000000},
             {"states", make_states, 5000},
             {"line", make_states, 1}};

int main(int count, char** words) {
  if (count > 2 && strcmp(words[1], "run") == 0) {
    run_script(count - 2, words + 2);
    return EXIT_SUCCESS;
  }
  for (size_t index = 0; count == 2 && index < sizeof works / sizeof *works; index++) {
    if (strcmp(words[1], works[index].name) != 0) continue;
    double start = nanoseconds();
    works[index].run(works[index].rounds);
    printf("%.1f\n", (nanoseconds() - start) / (double)works[index].rounds);
    return EXIT_SUCCESS;
  }
  fprintf(stderr, "usage: host call-lua | call-c | fields | states | line | run FILE [ARGUMENT...]\n");
  return 2;
}
