// What hosts do with threads, signals, forks and exits.
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

static lua_State* hooked;

static void on_small_stack(void* (*work)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 32 << 10);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, work, argument) != 0) abort();
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

static void* make(void* place) { return *(lua_State**)place = new_state(); }

static void* work(void* state) {
  run(state, "hot", HOT_LOOP);
  run(state, "deep", "local function down(n) return n == 0 and 0 or 1 + down(n - 1) end return down(5000)");
  for (int count = 0; count < 50000; count++, lua_pop(state, 1)) lua_pushfstring(state, "garbage %d", count);
  run(state, "coroutine",
      "turns = turns or coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end) return turns()");
  return NULL;
}

static void* finish(void* state) {
  lua_close(state);
  return NULL;
}

static void stop(lua_State* state, lua_Debug* record) {
  (void)record;
  lua_sethook(state, NULL, 0, 0);
  lua_pushliteral(state, "stopped");
  lua_error(state);
}

static void on_alarm(int number) {
  (void)number;
  lua_sethook(hooked, stop, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

static void stop_soon(lua_State* state) {
  hooked = state;
  signal(SIGALRM, on_alarm);
  struct itimerval soon = {.it_value = {.tv_usec = 100000}};
  setitimer(ITIMER_REAL, &soon, NULL);
}

static void say_goodbye(void) { puts("the host's own exit handler"); }

int main(void) {
  lua_State* state = NULL;
  on_small_stack(make, (void*)&state);
  on_small_stack(work, state);
  work(state);
  on_small_stack(work, state);
  on_small_stack(finish, state);

  state = new_state();
  stop_soon(state);
  run(state, "signal", "local n = 0 while true do n = n + 1 end");
  lua_State* task = lua_newthread(state);
  load(task, "local n = 0 while true do n = n + 1 end");
  stop_soon(task);
  int count = 0;
  int status = lua_resume(task, state, 0, &count);
  printf("signal in a coroutine: %d %s\n", status, lua_tostring(task, -1));
  lua_settop(state, 0);

  run(state, "before the fork", HOT_LOOP);
  fflush(stdout);
  if (fork() == 0) {
    run(state, "child", HOT_LOOP);
    run(new_state(), "child's own", HOT_LOOP);
    exit(7);
  }
  wait(&status);
  printf("child's status: %d\n", WEXITSTATUS(status));
  run(state, "parent", HOT_LOOP);
  atexit(say_goodbye);
  run(state, "never shown", "os.exit(0)");
  return 1;
}
