/* Host functions and objects. */
#include "check.h"

static int finalized;
static weft_value kept, lent;

static void count_finalization(void* data) {
  finalized++;
  free(data);
}

CALLBACK(add) {
  int64_t left, right;
  if (!weft_to_integer(self, arguments[0], &left) || !weft_to_integer(self, arguments[1], &right))
    return weft_raise(self, "add: %s", weft_last_error(self)->message);
  return weft_integer(left + right);
}
CALLBACK(last) { return arguments[count - 1]; }
CALLBACK(apply) { return weft_call(self, arguments[0], count - 1, arguments + 1); }
CALLBACK(succeeds) { return weft_boolean(!weft_failed(weft_call(self, arguments[0], 0, NULL))); }
CALLBACK(raise_it) { return weft_raise_value(self, arguments[0]); }
CALLBACK(free_self) { return weft_boolean(weft_free(self)); }
CALLBACK(give_lent) { return lent; }
CALLBACK(keep) {
  lent = arguments[0];
  kept = weft_keep(self, arguments[0]);
  return weft_nil();
}

static void functions(void) {
  define_function("add", add);
  define_function("last", last);
  SHOWS(lua("add(1, 2)"), "3");
  SHOWS(js("({add}).add(1, 2) + typeof add"), "3function");
  SHOWS(js("last(...'abcdefghijklmnop')"), "p");
  SHOWS(lua("select(2, pcall(add, 1))"), "add: expected an integer, but got nil");
  SHOWS(js("try { add('a') } catch (error) { error instanceof Error && error.message }"),
        "add: expected an integer, but got a string");
  FAILS(weft_failed(lua("\nadd()")), WEFT_ERROR_SCRIPT, "add: expected");
  CHECK(traceback_has("'add'") && traceback_has("test.lua:2"));
}

static void calling_back(void) {
  define_function("apply", apply);
  define_function("succeeds", succeeds);
  define_function("raise", raise_it);
  SHOWS(lua("local function f(n) return n == 0 and 0 or 1 + apply(f, n - 1) end; return f(40)"), "40");
  FAILS(weft_failed(lua("local function f() apply(f) end; f()")), WEFT_ERROR_SCRIPT, "stack overflow");
  FAILS(weft_failed(js("(function f() { apply(f) })()")), WEFT_ERROR_SCRIPT, "stack");
  SHOWS(js("const e = new RangeError(); try { apply(() => { throw e }) } catch (got) { got === e }"), "true");
  SHOWS(lua("local t = {}; return select(2, pcall(raise, t)) == t"), "true");
  SHOWS(lua("succeeds(error) or succeeds(os.time)"), "true");
  FAILS(weft_failed(lua("apply(function()\nerror('inner') end)")), WEFT_ERROR_SCRIPT, "inner");
  CHECK(traceback_has("test.lua:2") && traceback_has("'apply'"));
  SHOWS(lua("coroutine.wrap(function() return select(2, pcall(apply, coroutine.yield)) end)()"),
        "attempt to yield across a C-call boundary");
  SHOWS(lua("local function nest(n) return n == 0 and 0 or 1 + coroutine.wrap(apply)(apply, nest, n - 1) end\n"
            "return nest(20)"),
        "20");
}

/* The collector and the optimizer walk through the host's frames, which have no frame pointers. */
static void under_hot_code(void) {
  define_function("apply", apply);
  SHOWS(lua("local function box(n) if n % 5000 == 0 then collectgarbage() end return {n} end\n"
            "local function step(n) local own = {n}; return apply(box, n)[1] - own[1] + 1 end\n"
            "local sum = 0; for n = 1, 20000 do sum = sum + step(n) end; return sum"),
        "20000");
  SHOWS(js("let sum = 0; for (let n = 0; n < 20000; n++) sum += apply(m => [m], n)[0] - n + 1; sum"), "20000");
}

static void handles(void) {
  define_function("keep", keep);
  define_function("give_lent", give_lent);
  define_function("free_self", free_self);
  SHOWS(lua("weak = setmetatable({{}}, {__mode = 'v'}); keep(weak[1]); return #weak"), "1");
  FAILS(weft_failed(lua("give_lent()")), WEFT_ERROR_SCRIPT, "released");
  CHECK(weft_collect(runtime));
  SHOWS(lua("#weak"), "1");
  CHECK(weft_release(runtime, kept) && weft_collect(runtime));
  SHOWS(lua("#weak"), "0");
  SHOWS(lua("free_self()"), "false");
}

CALLBACK(counter_add) { return weft_integer(*(int64_t*)data += arguments[0].as.integer); }

static const weft_method counter_methods[] = {{"add", counter_add}, {NULL, NULL}};
static const weft_class counter_class = {"Counter", counter_methods, count_finalization};
static const weft_class other_class = {"Other", NULL, NULL};

CALLBACK(new_counter) { return weft_wrap(self, &counter_class, calloc(1, sizeof(int64_t))); }

static void objects(void) {
  define_function("new_counter", new_counter);
  define("other", weft_wrap(runtime, &other_class, &finalized));
  weft_value counter = lua("local c = new_counter(); c:add(2); return c");
  define("counter", weft_keep(runtime, counter));
  SHOWS(js("counter.add(3)"), "5");
  CHECK(*(int64_t*)weft_unwrap(runtime, counter, &counter_class) == 5);
  FAILS(!weft_unwrap(runtime, counter, &other_class), WEFT_ERROR_ARGUMENT, "expected an object of Other");
  FAILS(!weft_unwrap(runtime, lua("io.stdout"), &counter_class), WEFT_ERROR_ARGUMENT, "Counter");
  FAILS(weft_failed(lua("counter.add(other, 1)")), WEFT_ERROR_SCRIPT, "without its object");
  FAILS(weft_failed(js("const {add} = counter; add(1)")), WEFT_ERROR_SCRIPT, "without its object");
  SHOWS(lua("getmetatable(counter) .. tostring(counter):sub(1, 8)"), "CounterCounter:");
}

static void release_kept(void* data) { finalized += weft_release(data, kept) && weft_failed(weft_string(data, "a")); }

static void finalizers(void) {
  finalized = 0;
  define_function("new_counter", new_counter);
  CHECK(!weft_failed(lua("stays = new_counter(); for _ = 1, 100 do new_counter() end")));
  CHECK(weft_release(runtime, weft_function(runtime, "f", add, malloc(1), count_finalization)));
  CHECK(weft_collect(runtime) && finalized == 101);
  FAILS(weft_failed(weft_function(runtime, "f", NULL, malloc(1), count_finalization)), WEFT_ERROR_ARGUMENT, "NULL");
  CHECK(finalized == 102);

  kept = lua("setmetatable({}, {__gc = function() new_counter():add(stays:add(1)) end})");
  define("holder", weft_function(runtime, "holder", add, runtime, release_kept));
  start((weft_options){0});
  CHECK(finalized == 105);
}

static weft_runtime* second;

CALLBACK(in_second) { return weft_eval(second, WEFT_JS, "second", "in_first() + 1"); }
CALLBACK(in_first) { return lua("40"); }

static void one_runtime_calls_another(void) {
  second = weft_new(NULL);
  weft_set(second, weft_globals(second, WEFT_JS), "in_first", weft_function(second, "in_first", in_first, NULL, NULL));
  define_function("in_second", in_second);
  SHOWS(lua("in_second() + 1"), "42");
  SHOWS(lua("coroutine.wrap(in_second)() + 1"), "42");
  CHECK(weft_free(second));
}

MAIN(functions, calling_back, under_hot_code, handles, objects, finalizers, one_runtime_calls_another)
