/* What the tests in C share. A check that fails says where and why, and ends the program. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
/* The value, as weft_describe has it, is this text. */
#define SHOWS(value, text) shows((value), (text), __LINE__)
/* The condition holds, and the last error is of this kind, with this in its message. */
#define FAILS(condition, kind, part) fails((condition), (kind), (part), __LINE__)
#define CALLBACK(name)                                                                                     \
  static weft_value name(weft_runtime* self __attribute__((unused)), size_t count __attribute__((unused)), \
                         const weft_value* arguments __attribute__((unused)), void* data __attribute__((unused)))

static weft_runtime* runtime;

static inline void check(bool holds, const char* what, int line) {
  if (holds) return;
  const weft_error* error = weft_last_error(runtime);
  fprintf(stderr, "line %d: %s\nlast error (%d): %s\n%s\n", line, what, error->kind, error->message, error->traceback);
  exit(EXIT_FAILURE);
}

static inline void shows(weft_value value, const char* expected, int line) {
  weft_value description = weft_describe(runtime, value);
  const char* text = weft_to_string(runtime, description, NULL);
  check(text != NULL, "it failed", line);
  check(strcmp(text, expected) == 0, text, line);
  weft_release(runtime, description);
}

static inline void fails(bool has_failed, weft_error_kind kind, const char* part, int line) {
  check(has_failed, "it did not fail", line);
  check(weft_last_error(runtime)->kind == kind && strstr(weft_last_error(runtime)->message, part) != NULL, part, line);
}

static inline weft_value lua(const char* text) { return weft_eval(runtime, WEFT_LUA, "test.lua", text); }
static inline weft_value js(const char* text) { return weft_eval(runtime, WEFT_JS, "test.js", text); }
static inline bool traceback_has(const char* part) { return strstr(weft_last_error(runtime)->traceback, part) != NULL; }

/* Frees the one before. */
static inline void start(weft_options options) {
  CHECK(weft_free(runtime));
  runtime = weft_new(&options);
  CHECK(runtime != NULL);
}

static inline void define(const char* name, weft_value value) {
  CHECK(weft_set(runtime, weft_globals(runtime, WEFT_LUA), name, value));
  CHECK(weft_set(runtime, weft_globals(runtime, WEFT_JS), name, value));
  CHECK(weft_release(runtime, value));
}

static inline void define_function(const char* name, weft_callback callback) {
  define(name, weft_function(runtime, name, callback, NULL, NULL));
}

/* Each test starts with a new runtime that has no grants. */
static inline int run_tests(void (*const* tests)(void)) {
  for (; *tests != NULL; tests++) {
    start((weft_options){0});
    (*tests)();
  }
  return weft_free(runtime) ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define MAIN(...)                                      \
  int main(void) {                                     \
    void (*const tests[])(void) = {__VA_ARGS__, NULL}; \
    return run_tests(tests);                           \
  }
