/* Further states, on this thread and on others, as Lanes and luv make them. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

/* Gives the text's first result or its error, as a string that the caller frees. */
static char* outcome_of(lua_State* state, const char* text) {
  (void)luaL_dostring(state, text);
  char* outcome = strdup(lua_gettop(state) > 0 ? luaL_tolstring(state, 1, NULL) : "");
  lua_settop(state, 0);
  return outcome;
}

static int push_and_free(lua_State* L, char* text) {
  lua_pushstring(L, text);
  free(text);
  return 1;
}

/* Nothing if there is no memory for it. */
static int open_state(lua_State* L) {
  lua_State* state = luaL_newstate();
  if (state == NULL) return 0;
  luaL_openlibs(state);
  lua_pushlightuserdata(L, state);
  return 1;
}

static int run(lua_State* L) { return push_and_free(L, outcome_of(lua_touserdata(L, 1), luaL_checkstring(L, 2))); }

static int close_state(lua_State* L) {
  lua_close(lua_touserdata(L, 1));
  return 0;
}

struct Job {
  pthread_t thread;
  lua_State* state; /* Null for one of its own. */
  char* text;
};

static void* work(void* data) {
  struct Job* job = data;
  lua_State* state = job->state != NULL ? job->state : luaL_newstate();
  if (job->state == NULL) luaL_openlibs(state);
  char* outcome = outcome_of(state, job->text);
  if (job->state == NULL) lua_close(state);
  return outcome;
}

/* spawn(text, state): the state is optional. */
static int spawn(lua_State* L) {
  struct Job* job = malloc(sizeof *job);
  job->text = strdup(luaL_checkstring(L, 1));
  job->state = lua_touserdata(L, 2);
  if (pthread_create(&job->thread, NULL, work, job) != 0) return luaL_error(L, "cannot start a thread");
  lua_pushlightuserdata(L, job);
  return 1;
}

static int join(lua_State* L) {
  struct Job* job = lua_touserdata(L, 1);
  void* outcome = NULL;
  pthread_join(job->thread, &outcome);
  free(job->text);
  free(job);
  return push_and_free(L, outcome);
}

/* In one call, so that the caller is already in C when the thread begins. */
static int spawn_and_join(lua_State* L) {
  spawn(L);
  lua_replace(L, 1);
  return join(L);
}

int luaopen_runtimes(lua_State* L) {
  static const luaL_Reg functions[] = {{"open", open_state}, ENTRY(run), {"close", close_state},
                                       ENTRY(spawn), ENTRY(join), ENTRY(spawn_and_join), {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
