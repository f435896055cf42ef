/* Promises and the event loop. */
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"

static weft_value resolve_later;

CALLBACK(ask_host) {
  weft_value resolve, reject, promise = weft_promise(self, &resolve, &reject);
  resolve_later = weft_keep(self, resolve);
  return promise;
}

static void promises(void) {
  SHOWS(weft_await(runtime, weft_integer(1)), "1");
  SHOWS(weft_await(runtime, js("({then(go) { go('thenable') }})")), "thenable");
  weft_value rejected = js("(async function late() { await 1; throw new Error('too late') })()");
  CHECK(weft_run_loop(runtime));
  FAILS(weft_failed(weft_await(runtime, rejected)), WEFT_ERROR_SCRIPT, "Error: too late");
  CHECK(traceback_has("late (test.js:1"));

  define_function("ask_host", ask_host);
  weft_value doubled = js("ask_host().then(n => 2 * n)"), answer = weft_integer(21);
  FAILS(weft_failed(weft_await(runtime, doubled)), WEFT_ERROR_SCRIPT, "nothing is left that could settle it");
  CHECK(!weft_failed(weft_call(runtime, resolve_later, 1, &answer)));
  SHOWS(weft_await(runtime, doubled), "42");

  CHECK(!weft_failed(lua("coroutine.wrap(function() got = require('weft').await(ask_host()) end)()")));
  CHECK(!weft_failed(weft_call(runtime, resolve_later, 1, &answer)) && weft_poll(runtime) == 0);
  SHOWS(lua("got"), "21");
}

static void running(void) {
  CHECK(weft_run_loop(runtime) && weft_poll(runtime) == 0 && weft_loop_timeout(runtime) == -1);
  SHOWS(js("var log = ''; setTimeout(() => log += 't', 5); Promise.resolve().then(() => log += 'p'); log"), "");
  CHECK(weft_run_loop(runtime));
  SHOWS(js("log"), "pt");

  CHECK(!weft_failed(js("setImmediate(() => { throw new Error('one') }); setImmediate(() => log = 'two'); 0")));
  FAILS(!weft_run_loop(runtime), WEFT_ERROR_SCRIPT, "Error: one");
  CHECK(weft_run_loop(runtime));
  SHOWS(js("log"), "two");
  CHECK(!weft_failed(js("Promise.reject(new Error('unheard')); 0")));
  FAILS(weft_poll(runtime) == -1, WEFT_ERROR_SCRIPT, "unheard");
  CHECK(!weft_failed(js("process.on('uncaughtException', error => log = error); setImmediate(() => { throw 3 })")));
  CHECK(weft_run_loop(runtime));
  SHOWS(js("log"), "3");
}

static void polling_never_waits(void) {
  CHECK(!weft_failed(js("var far = setTimeout(() => {}, 1e6)")));
  CHECK(weft_poll(runtime) == 1 && weft_loop_timeout(runtime) > 500000);
  CHECK(!weft_failed(js("var turns = 0; (function again() { turns++; setImmediate(again) })()")));
  CHECK(weft_loop_timeout(runtime) == 0 && weft_poll(runtime) == 1);
  SHOWS(js("turns > 1 && turns < 4"), "true");
}

static void in_the_hosts_loop(void) {
  enum { kRuntimes = 3, kMostTurns = 1000 };
  weft_runtime* each[kRuntimes];
  struct pollfd descriptors[kRuntimes];
  for (int i = 0; i < kRuntimes; i++) {
    each[i] = weft_new(NULL);
    descriptors[i] = (struct pollfd){weft_loop_descriptor(each[i]), POLLIN, 0};
    weft_eval(
        each[i], WEFT_JS, "packer",
        "var size = 0; const zlib = require('zlib');"
        "setTimeout(() => zlib.gzip(Buffer.alloc(1e6), (_, packed) => size = zlib.gunzipSync(packed).length), 20)");
  }
  for (int turn = 0, busy = kRuntimes; busy > 0; turn++) {
    int timeout = -1;
    for (int i = 0; i < kRuntimes; i++) {
      int own = weft_loop_timeout(each[i]);
      if (own >= 0 && (timeout < 0 || own < timeout)) timeout = own;
    }
    CHECK(turn < kMostTurns && poll(descriptors, kRuntimes, timeout) >= 0);
    busy = 0;
    for (int i = 0; i < kRuntimes; i++) busy += weft_poll(each[i]) == 1;
  }
  for (int i = 0; i < kRuntimes; i++)
    CHECK(weft_eval(each[i], WEFT_JS, "size", "size").as.integer == 1000000 && weft_free(each[i]));
}

static void without_descriptors(void) {
  struct rlimit usual, none;
  CHECK(!weft_failed(js("var zlib = require('zlib'), crypto = require('crypto')")));
  CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
  none = (struct rlimit){3, usual.rlim_max};
  CHECK(setrlimit(RLIMIT_NOFILE, &none) == 0);
  SHOWS(weft_await(runtime, js("new Promise(go => setTimeout(go, 30, 'woke'))")), "woke");
  FAILS(weft_loop_descriptor(runtime) == -1, WEFT_ERROR_MEMORY, "too many open files");
  FAILS(weft_failed(js("crypto.randomBytes(8, () => {})")), WEFT_ERROR_SCRIPT, "too many open files");
  CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0 && weft_loop_descriptor(runtime) >= 0);
}

static void freeing_abandons_the_loop(void) {
  CHECK(!weft_failed(js("setInterval(() => {}, 1); require('zlib').gzip(Buffer.alloc(1e7), () => {})")));
  CHECK(weft_poll(runtime) == 1);
}

MAIN(promises, running, polling_never_waits, in_the_hosts_loop, without_descriptors, freeing_abandons_the_loop)
