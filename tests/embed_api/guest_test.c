/* The library as a guest in its host's process: threads, signals, descriptors and memory. */
#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "check.h"

static int count_entries(const char* path) {
  int count = 0;
  DIR* folder = opendir(path);
  while (readdir(folder) != NULL) count++;
  closedir(folder);
  return count - 2;
}

static bool is_stressed(void) { return getenv("WEFT_OPTIONS") && strstr(getenv("WEFT_OPTIONS"), "--stress"); }

static void it_starts_no_thread(void) {
  SHOWS(lua("1 + 1"), "2");
  SHOWS(weft_await(runtime, js("new Promise(go => setTimeout(go, 1, 2))")), "2");
  CHECK(is_stressed() || count_entries("/proc/self/task") == 1);
}

static void it_handles_no_signal(void) {
  struct sigaction before[NSIG] = {0}, after = {0};
  for (int number = 1; number < NSIG; number++) sigaction(number, NULL, &before[number]);
  start((weft_options){.max_seconds = 60, .grants = WEFT_GRANT_ALL});
  SHOWS(
      weft_await(runtime, js("process.stdout.write(''); require('fs/promises').stat('/').then(s => s.isDirectory())")),
      "true");
  SHOWS(js("require('child_process').execSync('echo child') + ''"), "child\n");
  FAILS(weft_failed(js("require('vm').runInThisContext('1', {timeout: 5})")), WEFT_ERROR_SCRIPT, "signal handler");
  for (int number = 1; number < NSIG; number++)
    CHECK(sigaction(number, NULL, &after) != 0 || after.sa_handler == before[number].sa_handler);
}

static void run_on_small_stack(void* (*body)(void*), void* argument, pthread_t* thread) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK(pthread_attr_setstacksize(&attributes, 64 << 10) == 0);
  CHECK(pthread_create(thread, &attributes, body, argument) == 0);
  pthread_attr_destroy(&attributes);
}

static void* take_a_turn(void* unused) {
  CHECK(
      !weft_failed(lua("steps = steps or coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end)\n"
                       "step = steps()")));
  SHOWS(js("(function down(n) { return n && 1 + down(n - 1) })(3000)"), "3000");
  SHOWS(weft_await(runtime, js("new Promise(go => setTimeout(go, 1, 'woke'))")), "woke");
  return unused;
}

static void threads_take_turns(void) {
  for (int turn = 0; turn < 3; turn++) {
    pthread_t thread;
    run_on_small_stack(take_a_turn, NULL, &thread);
    pthread_join(thread, NULL);
  }
  SHOWS(lua("step"), "3");
}

static void* barge_in(void* refused) {
  *(bool*)refused = weft_failed(lua("1")) && strstr(weft_last_error(runtime)->message, "another thread");
  return NULL;
}

CALLBACK(is_other_thread_refused) {
  bool refused = false;
  pthread_t thread;
  run_on_small_stack(barge_in, &refused, &thread);
  pthread_join(thread, NULL);
  return weft_boolean(refused);
}

static void two_threads_at_once_are_refused(void) {
  define_function("is_other_thread_refused", is_other_thread_refused);
  SHOWS(lua("is_other_thread_refused()"), "true");
}

static void* live_alone(void* sum) {
  weft_runtime* own = weft_new(&(weft_options){.max_seconds = 200});
  weft_value promise = weft_eval(own, WEFT_JS, "sum",
                                 "const square = require('weft').eval('lua', 'function(n) return n * n end');"
                                 "let sum = 0; for (let n = 0; n < 20000; n++) sum += square([n % 10][0]);"
                                 "new Promise(go => require('crypto').randomBytes(4, () => go(sum)))");
  weft_to_integer(own, weft_await(own, promise), sum);
  weft_free(own);
  return NULL;
}

static void runtimes_run_at_once(void) {
  enum { kThreads = 4 };
  pthread_t threads[kThreads];
  int64_t sums[kThreads] = {0};
  for (int i = 0; i < kThreads; i++) run_on_small_stack(live_alone, &sums[i], &threads[i]);
  for (int i = 0; i < kThreads; i++) CHECK(pthread_join(threads[i], NULL) == 0 && sums[i] == 570000);
}

static long mapped_kilobytes(void) {
  long pages = 0;
  FILE* file = fopen("/proc/self/statm", "r");
  CHECK(file != NULL && fscanf(file, "%ld", &pages) == 1);
  fclose(file);
  return pages * 4;
}

static void make_and_free_many(void) {
  enum { kRuntimes = 20 };
  weft_runtime* each[kRuntimes] = {NULL};
  for (int i = 0; i < (is_stressed() ? 2 : kRuntimes); i++) {
    each[i] = weft_new(&(weft_options){.grants = WEFT_GRANT_FILES});
    CHECK(!weft_failed(weft_eval(each[i], WEFT_LUA, "opener", "file = io.tmpfile(); return ('x'):rep(1e5)")));
    weft_value promise = weft_eval(each[i], WEFT_JS, "waiter",
                                   "const fs = require('fs'); fs.openSync('/'); fs.open('/', Date);"
                                   "setInterval(Date, 9e6); new Promise(go => setTimeout(go))");
    CHECK(weft_loop_descriptor(each[i]) >= 0 && !weft_failed(weft_await(each[i], promise)));
  }
  for (int i = 0; i < kRuntimes; i++) CHECK(weft_free(each[i]));
}

static void freeing_leaves_the_hosts_files_open(void) {
  start((weft_options){.grants = WEFT_GRANT_FILES});
  weft_value closed = js("const fs = require('fs'), file = fs.openSync('/'); fs.closeSync(file); file");
  int own = open("/", O_RDONLY);
  CHECK(own == closed.as.integer);
  start((weft_options){0});
  CHECK(close(own) == 0);
}

static void freeing_gives_everything_back(void) {
  make_and_free_many();
  int descriptors = count_entries("/proc/self/fd");
  /* A leak grows in every round. The caches of the compilers, and of each thread's malloc, grow only in some. */
  bool has_grown = true;
  for (int round = 0; round < 10 && has_grown; round++) {
    long mapped = mapped_kilobytes();
    size_t allocated = mallinfo2().uordblks;
    make_and_free_many();
    has_grown = !is_stressed() && (mapped_kilobytes() > mapped + 2048 || mallinfo2().uordblks > allocated + 10000);
  }
  CHECK(!has_grown && count_entries("/proc/self/fd") == descriptors);
}

MAIN(it_starts_no_thread, it_handles_no_signal, threads_take_turns, two_threads_at_once_are_refused,
     freeing_gives_everything_back, freeing_leaves_the_hosts_files_open, runtimes_run_at_once)
