/* Time, memory, interruption and exits. After each, the runtime goes on. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static const double kShort = 0.03;

CALLBACK(swallow) {
  weft_call(self, arguments[0], 0, NULL);
  return weft_nil();
}

static void check_usable(void) {
  SHOWS(lua("select(2, pcall(error, 'caught', 0))"), "caught");
  SHOWS(js("try { throw 'caught' } catch (error) { error }"), "caught");
}

static void check_times_out(weft_language language, const char* text) {
  CHECK(weft_set_time_limit(runtime, kShort));
  weft_value result = weft_eval(runtime, language, "endless", text);
  check(weft_failed(result) && weft_last_error(runtime)->kind == WEFT_ERROR_TIME, text, __LINE__);
  CHECK(weft_set_time_limit(runtime, 0));
  check_usable();
}

static void no_script_catches_the_time_limit(void) {
  static const char* const in_lua[] = {
      "while true do end",
      "while true do pcall(spin) end",
      "while true do xpcall(spin, spin) end",
      "while true do coroutine.resume(coroutine.create(spin)) end",
      "coroutine.resume(coroutine.create(spin)); return 'escaped'",
      "local guard <close> = setmetatable({}, {__close = spin}); spin()",
      "while true do load(spin) end",
      "while true do setmetatable({}, {__gc = function() if not done then spin() end end}); collectgarbage() end",
      "while true do swallow(spin) end",
      "error(setmetatable({}, {__tostring = spin}))",
      "table.sort({1, 2, 3}, spin)",
      "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')",
      "while true do pcall(require('weft').eval, 'js', 'for (;;) try { spin() } catch {}') end",
      "require('weft').await(require('weft').eval('js', 'new Promise(go => setTimeout(go, 1e6))'))"};
  static const char* const in_javascript[] = {"for (;;) {}",
                                              "for (;;) try { spin() } catch {} finally { continue }",
                                              "for (;;) new Promise(spin)",
                                              "for (;;) (async () => spin())()",
                                              "/(a*)*b/.test('a'.repeat(60))",
                                              "for (;;) swallow(spin)",
                                              "for (;;) try { require('vm').runInNewContext('for (;;);') } catch {}"};
  define("spin", lua("function() while true do end end"));
  define_function("swallow", swallow);
  for (size_t i = 0; i < sizeof in_lua / sizeof *in_lua; i++) {
    check_times_out(WEFT_LUA, in_lua[i]);
    CHECK(!weft_failed(lua("done = true; collectgarbage(); done = false")));
  }
  CHECK(!weft_failed(js("require('vm')")));
  for (size_t i = 0; i < sizeof in_javascript / sizeof *in_javascript; i++) check_times_out(WEFT_JS, in_javascript[i]);
  check_times_out(WEFT_JS_MODULE, "for (;;) await 1");
}

static void the_limit_is_for_each_call(void) {
  start((weft_options){.max_seconds = 1});
  weft_value waiter = js("() => new Promise(go => setTimeout(go, 250, 'done'))");
  for (int turn = 0; turn < 5; turn++) SHOWS(weft_await(runtime, weft_call(runtime, waiter, 0, NULL)), "done");
  FAILS(weft_failed(lua("\n\nwhile true do end")), WEFT_ERROR_TIME, "the time limit of 1 s has run out");
  CHECK(traceback_has("test.lua:3"));

  CHECK(!weft_failed(js("setInterval(() => {}, 1e6)")));
  CHECK(!weft_failed(lua("stays = setmetatable({}, {__gc = function() while true do end end})")));
  CHECK(weft_set_time_limit(runtime, kShort));
  FAILS(!weft_run_loop(runtime), WEFT_ERROR_TIME, "time limit");
}

static void the_limit_holds_after_a_fork(void) {
  check_times_out(WEFT_LUA, "while true do end");
  pid_t child = fork();
  if (child == 0) {
    check_times_out(WEFT_LUA, "while true do end");
    _exit(EXIT_SUCCESS);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void heap_limit(void) {
  weft_runtime* roomy = weft_new(NULL);
  start((weft_options){.max_heap = 4 << 20});
  FAILS(weft_failed(lua("('x'):rep(8 << 20)")), WEFT_ERROR_MEMORY, "not enough memory");
  CHECK(weft_length(roomy, weft_eval(roomy, WEFT_LUA, "roomy", "('x'):rep(8 << 20)")) == 8 << 20);
  FAILS(weft_failed(js("{ const all = []; for (;;) all.push(new Array(5000).fill(1)) }")), WEFT_ERROR_MEMORY, "memory");
  FAILS(weft_failed(lua("collectgarbage('stop'); local t = {}; for i = 1, 1e6 do t[i] = ('x'):rep(9999) .. i end")),
        WEFT_ERROR_MEMORY, "not enough memory");
  FAILS(weft_failed(lua("while true do chain = {chain, ('x'):rep(999)} end")), WEFT_ERROR_MEMORY, "not enough memory");
  SHOWS(lua("chain = nil"), "nil");
  static char large[5 << 20];
  FAILS(weft_failed(weft_bytes(runtime, large, sizeof large)), WEFT_ERROR_MEMORY, "not enough memory");
  check_usable();
  CHECK(weft_collect(runtime) && weft_heap_size(runtime) > 0 && weft_heap_size(runtime) < 4 << 20);
  CHECK(weft_free(roomy));
}

static void* interrupt_soon(void* unused) {
  do usleep(30000);
  while (!weft_interrupt(runtime));
  return unused;
}

static void interrupting(void) {
  static const char* const texts[] = {"for (;;) await 1", "for (;;) try { for (;;); } catch {}",
                                      "await new Promise(go => setTimeout(go, 1e6))"};
  CHECK(!weft_interrupt(runtime));
  check_usable();
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    pthread_t other;
    CHECK(pthread_create(&other, NULL, interrupt_soon, NULL) == 0);
    bool has_failed = weft_failed(weft_eval(runtime, WEFT_JS_MODULE, "waiting", texts[i]));
    pthread_join(other, NULL);
    FAILS(has_failed, WEFT_ERROR_INTERRUPTED, "interrupted");
    check_usable();
  }
}

static void modules_are_freed(void) {
  start((weft_options){.max_heap = 16 << 20});
  weft_value first = weft_eval(runtime, WEFT_JS_MODULE, "first", "let n = 6; export const f = () => ++n + typeof import.meta");
  const char* texts[] = {"export const text = 'x'.repeat(1e4) + import.meta.url; await 0",
                         "export const text = 'x'.repeat(1e4); throw new Error('failed')", "import 'missing'", "const text = 'x'.repeat(1e4); await new Promise(() => text)"};
  for (int turn = 0; turn < 8000; turn++) {
    weft_value exports = weft_eval(runtime, WEFT_JS_MODULE, "one of many", texts[turn % 4]);
    CHECK(turn % 4 == 0 ? weft_release(runtime, exports) : weft_last_error(runtime)->kind != WEFT_ERROR_MEMORY);
  }
  SHOWS(weft_call_method(runtime, first, "f", 0, NULL), "7object");
}

static void a_module_that_was_stopped_fails_with_an_error(void) {
  CHECK(weft_define_module_text(runtime, "spin", WEFT_JS_MODULE, "for (;;);", 9) && weft_set_time_limit(runtime, kShort));
  FAILS(weft_failed(weft_eval(runtime, WEFT_JS_MODULE, "first", "import 'spin'")), WEFT_ERROR_TIME, "time limit");
  CHECK(weft_set_time_limit(runtime, 60));
  FAILS(weft_failed(weft_eval(runtime, WEFT_JS_MODULE, "second", "import 'spin'")), WEFT_ERROR_SCRIPT, "was stopped");
}

static void check_exits(weft_value result, int status) {
  FAILS(weft_failed(result), WEFT_ERROR_EXIT, "exited");
  CHECK(weft_last_error(runtime)->exit_status == status);
  SHOWS(lua("went_on"), "nil");
  SHOWS(js("globalThis.went_on"), "nil");
  check_usable();
}

static void exiting(void) {
  start((weft_options){.grants = WEFT_GRANT_ALL});
  check_exits(lua("pcall(os.exit, 3); went_on = true"), 3);
  check_exits(lua("os.exit(false, true)"), 1);
  check_exits(js("process.on('exit', code => heard = code); try { process.exit(4) } finally { went_on = true }"), 4);
  SHOWS(js("heard"), "4");
  check_exits(js("process.exit(); went_on = true"), 0);
  check_exits(js("process.reallyExit(5); went_on = true"), 5);
  check_exits(js("process.abort(); went_on = true"), 134);
  check_exits(weft_await(runtime, js("new Promise(() => setImmediate(process.exit, 6))")), 6);
}

MAIN(no_script_catches_the_time_limit, the_limit_is_for_each_call, the_limit_holds_after_a_fork, heap_limit, modules_are_freed, a_module_that_was_stopped_fails_with_an_error,      interrupting, exiting)
