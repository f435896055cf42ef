/* Evaluating, converting and calling; errors; and misuse. */
#include <math.h>

#include "check.h"

static weft_value call_with(weft_value function, weft_value argument) {
  return weft_call(runtime, function, 1, &argument);
}

static void evaluating(void) {
  SHOWS(lua("6 * 7 -- an expression"), "42");
  SHOWS(lua("local a = 2; return a + 1, 9"), "3");
  SHOWS(lua("select(2, pcall(function() return 5 end))"), "5");
  SHOWS(lua(""), "nil");
  SHOWS(js("let a = 2; a + 1"), "3");
  SHOWS(js("a"), "2");
  SHOWS(lua("\xef\xbb\xbf#!/usr/bin/weft\r\nreturn 'saved'\r\n"), "saved");
  SHOWS(js("\xef\xbb\xbf#!/usr/bin/weft\r\n'saved'\r\n"), "saved");
  SHOWS(weft_eval_bytes(runtime, WEFT_LUA, "part", "#'a\0b' and more", 6), "3");
  SHOWS(weft_get(runtime, weft_eval(runtime, WEFT_JS_MODULE, "m", "export const x = await 7"), "x"), "7");
}

static void numbers(void) {
  int64_t integer = 0;
  double number = 0;
  bool boolean = false;
  CHECK(weft_to_integer(runtime, lua("math.mininteger"), &integer) && integer == INT64_MIN);
  CHECK(weft_to_integer(runtime, js("2n ** 63n - 1n"), &integer) && integer == INT64_MAX);
  CHECK(weft_to_integer(runtime, lua("8.0"), &integer) && integer == 8);
  CHECK(weft_to_number(runtime, js("1 / 4"), &number) && number == 0.25);
  CHECK(weft_to_boolean(runtime, js("1 < 2"), &boolean) && boolean);
  FAILS(!weft_to_integer(runtime, lua("0.5"), &integer), WEFT_ERROR_ARGUMENT, "expected an integer, but got a number");
  FAILS(!weft_to_number(runtime, lua("'1'"), &number), WEFT_ERROR_ARGUMENT, "but got a string");
  SHOWS(call_with(js("n => typeof n + n"), weft_integer(INT64_MAX)), "bigint9223372036854775807");
  SHOWS(call_with(lua("math.type"), weft_number(1)), "float");
  SHOWS(call_with(js("x => x === null"), weft_null()), "true");

  weft_value odd_nan = weft_number(0), list = weft_array(runtime, WEFT_LUA);
  odd_nan.as.integer = -2;
  CHECK(weft_set_at(runtime, list, weft_integer(0), odd_nan));
  CHECK(weft_to_number(runtime, weft_get_at(runtime, list, weft_integer(0)), &number) && isnan(number));
}

static void types(void) {
  CHECK(js("undefined").type == WEFT_TYPE_NIL && js("null").type == WEFT_TYPE_NIL);
  CHECK(lua("require('weft').null").type == WEFT_TYPE_NULL);
  CHECK(lua("{1, 2}").type == WEFT_TYPE_ARRAY && js("[]").type == WEFT_TYPE_ARRAY);
  CHECK(lua("{a = 1}").type == WEFT_TYPE_OBJECT && js("new Map()").type == WEFT_TYPE_OBJECT);
  CHECK(lua("print").type == WEFT_TYPE_FUNCTION && js("() => 1").type == WEFT_TYPE_FUNCTION);
  CHECK(js("Promise.resolve()").type == WEFT_TYPE_PROMISE);
  CHECK(js("Symbol()").type == WEFT_TYPE_OTHER && js("2n ** 70n").type == WEFT_TYPE_OTHER);
  CHECK(lua("coroutine.create(print)").type == WEFT_TYPE_OTHER);
}

static void strings(void) {
  char bytes[256];
  for (int i = 0; i < 256; i++) bytes[i] = (char)i;
  size_t size = 0;
  weft_value back = call_with(js("s => (s + '!').slice(0, -1)"), weft_bytes(runtime, bytes, sizeof bytes));
  const char* text = weft_to_string(runtime, back, &size);
  CHECK(weft_collect(runtime));
  CHECK(size == sizeof bytes && memcmp(text, bytes, size) == 0 && text[size] == '\0');
  SHOWS(call_with(js("s => s.length + s.toUpperCase()"), weft_string(runtime, "é😀")), "3É😀");
  CHECK(weft_length(runtime, weft_bytes(runtime, NULL, 0)) == 0);
}

static void objects(void) {
  for (weft_language language = WEFT_LUA; language <= WEFT_JS; language++) {
    weft_value list = weft_array(runtime, language), record = weft_object(runtime, language);
    for (int i = 0; i < 3; i++) CHECK(weft_set_at(runtime, list, weft_integer(i), weft_integer(10 + i)));
    CHECK(weft_set(runtime, record, "list", list) && weft_length(runtime, list) == 3);
    SHOWS(call_with(lua("function(r) return r.list[1] + #r.list end"), record), "13");
    SHOWS(call_with(js("r => JSON.stringify(r)"), record), "{\"list\":[10,11,12]}");
    SHOWS(weft_get_at(runtime, list, weft_integer(2)), "12");
    weft_value keys = weft_keys(runtime, record);
    CHECK(weft_length(runtime, keys) == 1);
    SHOWS(weft_get_at(runtime, keys, weft_integer(0)), "list");
    SHOWS(weft_get_at(runtime, weft_keys(runtime, list), weft_integer(0)), "0");
    FAILS(weft_length(runtime, record) == -1, WEFT_ERROR_ARGUMENT, "expected an array or a string");
  }
  SHOWS(weft_get(runtime, lua("setmetatable({}, {__index = function(_, k) return k .. '!' end})"), "a"), "a!");
  FAILS(weft_failed(weft_get(runtime, js("({get a() { throw new TypeError('no') }})"), "a")), WEFT_ERROR_SCRIPT,
        "TypeError: no");
}

static void methods(void) {
  weft_value two = weft_integer(2);
  SHOWS(weft_call_method(runtime, lua("{n = 1, add = function(self, m) return self.n + m end}"), "add", 1, &two), "3");
  SHOWS(weft_call_method(runtime, js("({n: 5, add(m) { return this.n + m }})"), "add", 1, &two), "7");
  SHOWS(weft_call_method(runtime, weft_string(runtime, "ab"), "rep", 1, &two), "abab");
  FAILS(weft_failed(weft_call_method(runtime, js("({})"), "add", 0, NULL)), WEFT_ERROR_SCRIPT, "no method 'add'");
  FAILS(weft_failed(weft_call(runtime, two, 0, NULL)), WEFT_ERROR_SCRIPT, "attempt to call a number");

  static weft_value many[5000];
  SHOWS(weft_call(runtime, js("(...all) => all.length"), 5000, many), "5000");
}

static void errors(void) {
  CHECK(weft_last_error(runtime)->kind == WEFT_ERROR_NONE);
  FAILS(weft_failed(lua("local function inner()\n error('boom')\nend\ninner()")), WEFT_ERROR_SCRIPT,
        "test.lua:2: boom");
  CHECK(traceback_has("test.lua:2: in local 'inner'") && traceback_has("test.lua:4: in main chunk"));
  FAILS(weft_failed(js("function inner() {\n null.x\n}\ninner()")), WEFT_ERROR_SCRIPT, "TypeError");
  CHECK(traceback_has("inner (test.js:2") && traceback_has("test.js:4"));
  FAILS(weft_failed(js("\nthrow 'plain'")), WEFT_ERROR_SCRIPT, "plain");
  CHECK(traceback_has("test.js:2"));
  FAILS(weft_failed(lua("\nx = = 1")), WEFT_ERROR_SCRIPT, "test.lua:2: unexpected symbol");
  FAILS(weft_failed(js("\nx = = 1")), WEFT_ERROR_SCRIPT, "SyntaxError");
  CHECK(traceback_has("test.js:2"));

  define("from_lua", lua("function() error('deep') end"));
  FAILS(weft_failed(js("function outer() { from_lua() }\nouter()")), WEFT_ERROR_SCRIPT, "deep");
  CHECK(traceback_has("test.lua:1") && traceback_has("outer"));

  FAILS(weft_failed(lua("error({code = 7})")), WEFT_ERROR_SCRIPT, "(error object is a table value)");
  SHOWS(weft_get(runtime, weft_last_error(runtime)->value, "code"), "7");
  FAILS(weft_failed(lua("error(setmetatable({}, {__tostring = error}))")), WEFT_ERROR_SCRIPT, "error object");
  FAILS(weft_failed(lua("error()")), WEFT_ERROR_SCRIPT, "nil");
  FAILS(weft_failed(lua("\x1bLua")), WEFT_ERROR_SCRIPT, "binary chunk");
  FAILS(weft_failed(weft_call(runtime, weft_get(runtime, js("missing"), "f"), 0, NULL)), WEFT_ERROR_SCRIPT,
        "missing is not defined");
}

static void misuse(void) {
  weft_runtime* other = weft_new(NULL);
  weft_value foreign = weft_eval(other, WEFT_LUA, "other", "{}"), released = lua("{}");
  CHECK(weft_release(runtime, released) && !weft_failed(lua("{}")));
  FAILS(weft_failed(weft_get(runtime, foreign, "a")), WEFT_ERROR_ARGUMENT, "another runtime");
  FAILS(weft_failed(call_with(lua("print"), foreign)), WEFT_ERROR_ARGUMENT, "another runtime");
  FAILS(weft_failed(weft_get(runtime, released, "a")), WEFT_ERROR_ARGUMENT, "released");
  FAILS(!weft_release(runtime, released), WEFT_ERROR_ARGUMENT, "released");
  CHECK(weft_free(other));

  FAILS(weft_failed(lua(NULL)), WEFT_ERROR_ARGUMENT, "the text is NULL");
  FAILS(weft_failed(weft_eval(runtime, WEFT_JS, NULL, "1")), WEFT_ERROR_ARGUMENT, "the name is NULL");
  FAILS(weft_failed(weft_eval(runtime, WEFT_LUA, "\xff", "1")), WEFT_ERROR_ARGUMENT, "the name is not UTF-8");
  FAILS(weft_failed(js("'\xc3('")), WEFT_ERROR_ARGUMENT, "the text is not UTF-8");
  FAILS(weft_failed(weft_eval(runtime, (weft_language)3, "a", "1")), WEFT_ERROR_ARGUMENT, "no language 3");
  FAILS(weft_failed(weft_string(runtime, NULL)), WEFT_ERROR_ARGUMENT, "the string is NULL");
  FAILS(weft_failed(weft_bytes(runtime, "a", SIZE_MAX)), WEFT_ERROR_ARGUMENT, "too long");
  FAILS(weft_failed(weft_call(runtime, lua("print"), 1, NULL)), WEFT_ERROR_ARGUMENT, "the arguments are NULL");
  FAILS(weft_failed(weft_get(runtime, weft_nil(), "a")), WEFT_ERROR_ARGUMENT, "expected an object, but got nil");
  FAILS(!weft_to_integer(runtime, weft_integer(1), NULL), WEFT_ERROR_ARGUMENT, "NULL");
  FAILS(!weft_set_time_limit(runtime, NAN), WEFT_ERROR_ARGUMENT, "time limit");

  CHECK(weft_failed(weft_eval(NULL, WEFT_LUA, "a", "1")) && strstr(weft_last_error(NULL)->message, "runtime is NULL"));
  CHECK(weft_free(NULL) && !weft_interrupt(NULL) && weft_poll(NULL) == -1);
  CHECK(!weft_new(&(weft_options){.max_heap = 1000}) && strstr(weft_last_error(NULL)->message, "at least 1 MiB"));
  CHECK(!weft_new(&(weft_options){.grants = 1 << 20}) && strstr(weft_last_error(NULL)->message, "no grant"));
}

static void modules(void) {
  const struct {
    const char* name;
    weft_language language;
    const char* text;
  } texts[] = {{"in.lua", WEFT_LUA, "runs = (runs or 0) + 1; return {n = 1 + require('value').n}"},
               {"common", WEFT_JS, "exports.n = 1 + require('in.lua').n; exports.same = require('common') === exports"},
               {"./modern.js", WEFT_JS_MODULE,
                "import {n as m} from 'common'; import './modern.js'; export const n = m + 1; export default 'own'"},
               {"broken", WEFT_JS, "\nthrow new Error('not today')"}};
  CHECK(weft_define_module(runtime, "value", lua("{n = 1}")));
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    CHECK(weft_define_module_text(runtime, texts[i].name, texts[i].language, texts[i].text, strlen(texts[i].text)));

  SHOWS(lua("require('./modern.js').n .. require('common').n .. require('in.lua').n .. runs"), "4321");
  SHOWS(js("['./modern.js', 'common', 'in.lua', 'value'].map(name => require(name).n).join('')"), "4321");
  SHOWS(js("require('common').same"), "true");
  SHOWS(weft_await(runtime, js("import('./modern.js').then(module => module.default)")), "own");
  weft_value importer = weft_eval(runtime, WEFT_JS_MODULE, "importer",
                                  "import {n} from 'in.lua'; import value from 'value'; export default n + value.n");
  SHOWS(weft_get(runtime, importer, "default"), "3");
  for (int turn = 0; turn < 2; turn++) {
    FAILS(weft_failed(lua("require 'broken'")), WEFT_ERROR_SCRIPT, "not today");
    CHECK(traceback_has("broken:2"));
  }
  FAILS(!weft_define_module(runtime, "common", weft_integer(1)), WEFT_ERROR_ARGUMENT, "already");
  FAILS(!weft_define_module(runtime, "string", weft_integer(1)), WEFT_ERROR_ARGUMENT, "already");
  FAILS(!weft_define_module(runtime, "nothing", weft_nil()), WEFT_ERROR_ARGUMENT, "nil");
}

MAIN(evaluating, numbers, types, strings, objects, methods, errors, misuse, modules)
