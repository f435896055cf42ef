// Calls on several threads of one state that take turns inside C functions, and do not nest.
#include <pthread.h>
#include <ucontext.h>

#include "host.h"

enum { kWorkers = 4, kStackBytes = 1 << 18 };

static const char* const kWork =
    "local sum = 0\n"
    "local steps = coroutine.wrap(function() while true do local own = { 1 } pause() coroutine.yield(own[1]) end end)\n"
    "for i = 1, 30 do\n"
    "  local kept = { i }\n"
    "  assert(select(2, pcall(function() pause() error(kept) end)) == kept)\n"
    "  sum = sum + pause(function() return kept[1] end) + steps()\n"
    "  if i % 7 == 0 then collectgarbage() end\n"
    "end\n"
    "return sum";

static lua_State* tasks[kWorkers];
static void (*give_way)(void);

static int pause_in_c(lua_State* state) {
  give_way();
  if (lua_isfunction(state, 1)) lua_call(state, 0, 1);
  return lua_gettop(state);
}

// The first works on the main thread, and the last by resuming.
static int do_work(int worker) {
  int count = 0;
  load(tasks[worker], kWork);
  return worker == kWorkers - 1 ? lua_resume(tasks[worker], NULL, 0, &count) : lua_pcall(tasks[worker], 0, 1, 0);
}

static void prepare(void (*way)(void)) {
  give_way = way;
  tasks[0] = new_state();
  lua_register(tasks[0], "pause", pause_in_c);
  for (int worker = 1; worker < kWorkers; worker++) {
    tasks[worker] = lua_newthread(tasks[0]);
    luaL_ref(tasks[0], LUA_REGISTRYINDEX);
  }
}

static void finish(const char* label, const int* statuses) {
  for (int worker = 0; worker < kWorkers; worker++) show(tasks[worker], label, statuses[worker]);
  run(tasks[0], "afterwards", "collectgarbage() assert(select(2, coroutine.running())) " HOT_LOOP);
  lua_close(tasks[0]);
}

static int statuses[kWorkers];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void sleep_without_lock(void) {
  struct timespec moment = {.tv_nsec = 200000};
  pthread_mutex_unlock(&lock);
  nanosleep(&moment, NULL);
  pthread_mutex_lock(&lock);
}

static void* work_under_lock(void* status) {
  pthread_mutex_lock(&lock);
  *(int*)status = do_work((int)((int*)status - statuses));
  pthread_mutex_unlock(&lock);
  return NULL;
}

static ucontext_t scheduler, fibers[kWorkers];
static int turn, is_done[kWorkers];

static void switch_to_scheduler(void) { swapcontext(&fibers[turn], &scheduler); }

static void work_on_fiber(void) {
  int status = do_work(turn);
  statuses[turn] = status;
  is_done[turn] = 1;
}

int main(void) {
  prepare(sleep_without_lock);
  pthread_t threads[kWorkers];
  for (int worker = 0; worker < kWorkers; worker++)
    pthread_create(&threads[worker], NULL, work_under_lock, &statuses[worker]);
  for (int worker = 0; worker < kWorkers; worker++) pthread_join(threads[worker], NULL);
  finish("threads", statuses);

  static char stacks[kWorkers][kStackBytes];
  prepare(switch_to_scheduler);
  for (int worker = 0; worker < kWorkers; worker++) {
    getcontext(&fibers[worker]);
    fibers[worker].uc_stack = (stack_t){.ss_sp = stacks[worker], .ss_size = kStackBytes};
    fibers[worker].uc_link = &scheduler;
    makecontext(&fibers[worker], work_on_fiber, 0);
  }
  for (int round = 0; round < 1000; round++) {
    turn = (round + 1) % kWorkers;  // The main thread's call begins last.
    if (!is_done[turn]) swapcontext(&scheduler, &fibers[turn]);
  }
  finish("fibers", statuses);

  // The process ends with its last thread, so none of the library's may stay.
  pthread_exit(NULL);
}
