/* weft: Lua 5.4 and JavaScript for a C program. docs/embedding.md is the guide.
 *
 * Values. A weft_value is passed by value. Nil, null, booleans and numbers are wholly in it. Any other is a handle,
 * which keeps its object alive until weft_release or weft_free. The handles that a host function is given, and those
 * that it makes, are released when it returns; weft_keep makes one that stays.
 *
 * Errors. A function that fails gives a value of WEFT_TYPE_FAILED, or else false, NULL or -1, and weft_last_error says
 * why. To pass a failed value on fails too, with the same error, so it is enough to test the last of several steps.
 * A NULL pointer, a released handle and a handle of another runtime are errors like any other.
 *
 * Threads. Any thread may use a runtime, one at a time. Scripts and host functions run on a stack of weft's own, so
 * that thread's may be small. Runtimes share no values, and may run at once. */
#ifndef WEFT_H
#define WEFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weft_runtime weft_runtime;

typedef enum weft_language {
  WEFT_LUA,
  WEFT_JS,       /* A script, or a CommonJS module. */
  WEFT_JS_MODULE /* An ECMAScript module. */
} weft_language;

typedef enum weft_type {
  WEFT_TYPE_NIL,  /* Lua's nil, and JavaScript's undefined and null. */
  WEFT_TYPE_NULL, /* `weft.null`: a null that a Lua table can hold. */
  WEFT_TYPE_BOOLEAN,
  WEFT_TYPE_INTEGER, /* Also a whole Number, and a BigInt that fits. */
  WEFT_TYPE_NUMBER,
  WEFT_TYPE_FAILED, /* No value: see weft_last_error. */
  /* The rest are handles. */
  WEFT_TYPE_STRING,
  WEFT_TYPE_ARRAY, /* An Array, or a table that is a list. */
  WEFT_TYPE_OBJECT,
  WEFT_TYPE_FUNCTION,
  WEFT_TYPE_PROMISE,
  WEFT_TYPE_OTHER /* Such as a coroutine or a symbol. */
} weft_type;

/* All zeros is nil. */
typedef struct weft_value {
  weft_type type;
  uint32_t slot_; /* Private. */
  union {
    int64_t integer; /* If the type is WEFT_TYPE_INTEGER, */
    double number;   /* WEFT_TYPE_NUMBER, */
    bool boolean;    /* or WEFT_TYPE_BOOLEAN. */
  } as;
} weft_value;

/* ---- Runtimes ---- */

/* What scripts may reach. With none of these they can compute, read the clock, and print to standard output and error.
 * Give those marked (!) only to a script that you trust as you do your own code: each leads to all the rest. */
enum {
  WEFT_GRANT_FILES = 1 << 0,       /* (!) Every file that the process can use, modules too, and standard input. */
  WEFT_GRANT_PROCESSES = 1 << 1,   /* (!) Starting processes, and sending signals. */
  WEFT_GRANT_NETWORK = 1 << 2,     /* Sockets, name lookups and the machine's addresses. */
  WEFT_GRANT_ENVIRONMENT = 1 << 3, /* Reading and changing the environment variables. */
  WEFT_GRANT_NATIVE_CODE = 1 << 4, /* (!) Lua's C modules. For `require` to find one takes WEFT_GRANT_FILES too. */
  WEFT_GRANT_SYSTEM = 1 << 5,      /* Facts about the machine; signal handlers, locale, umask, directory and user. */
  WEFT_GRANT_DEBUG = 1 << 6,       /* (!) Lua's `debug`, of which only `traceback` needs no grant. */
  WEFT_GRANT_ALL = (1 << 7) - 1
};

/* Zero is the default for each. */
typedef struct weft_options {
  size_t max_heap;    /* In bytes, at least 1 MiB. By default, only the process's own limits hold. */
  double max_seconds; /* For each call from the host, by the wall clock. By default there is no limit. */
  unsigned grants;    /* WEFT_GRANT_ bits. */
} weft_options;

/* Makes a runtime that has both languages. `options` may be NULL. If it gives NULL, ask weft_last_error(NULL). */
WEFT_API weft_runtime* weft_new(const weft_options* options);

/* Runs the finalizers that are left, abandons the event loop, and frees the runtime with all its handles. NULL is
 * allowed. It fails, and frees nothing, while the runtime is in a call. */
WEFT_API bool weft_free(weft_runtime* runtime);

/* Changes max_seconds, from the next call on. */
WEFT_API bool weft_set_time_limit(weft_runtime* runtime, double seconds);

/* Makes the call that is under way fail with WEFT_ERROR_INTERRUPTED, which no script can catch. Gives false, and does
 * nothing, if there is none. Any thread or signal handler may call it at any time before weft_free. */
WEFT_API bool weft_interrupt(weft_runtime* runtime);

/* Collects all garbage, and runs its finalizers. */
WEFT_API bool weft_collect(weft_runtime* runtime);

/* The bytes that the heap has in use, or -1. */
WEFT_API int64_t weft_heap_size(weft_runtime* runtime);

/* ---- Errors ---- */

typedef enum weft_error_kind {
  WEFT_ERROR_NONE,
  WEFT_ERROR_SCRIPT,      /* An error was raised and not caught, or a text has bad syntax. */
  WEFT_ERROR_MEMORY,      /* The heap has reached its limit, or the system has no more of something. */
  WEFT_ERROR_TIME,        /* max_seconds ran out. */
  WEFT_ERROR_INTERRUPTED, /* By weft_interrupt. */
  WEFT_ERROR_EXIT,        /* The script called os.exit, process.exit or process.abort. */
  WEFT_ERROR_ARGUMENT     /* The host passed something wrong, or called at a wrong time. */
} weft_error_kind;

typedef struct weft_error {
  weft_error_kind kind;
  int exit_status;       /* For WEFT_ERROR_EXIT. */
  const char* message;   /* Never NULL. */
  const char* traceback; /* A line for each frame of either language, innermost first. It may be empty. */
  weft_value value;      /* What was raised, or nil. The runtime releases it. */
} weft_error;

/* The latest failure, which is valid until the next. After any kind, the runtime can be used again. Never NULL.
 * With NULL, it is this thread's latest failure that had no runtime. */
WEFT_API const weft_error* weft_last_error(weft_runtime* runtime);

/* Each sets the last error and gives a failed value, for a host function to return. The first formats a message, as
 * printf does, and JavaScript catches it as an Error. The second raises any value. */
WEFT_API weft_value weft_raise(weft_runtime* runtime, const char* format, ...) __attribute__((format(printf, 2, 3)));
WEFT_API weft_value weft_raise_value(weft_runtime* runtime, weft_value error);

static inline bool weft_failed(weft_value value) { return value.type == WEFT_TYPE_FAILED; }

/* ---- Running scripts ---- */

/* Runs a text, which tracebacks call `name`. Lua gives its first result, and may be a bare expression. WEFT_JS gives
 * the value of its last statement. WEFT_JS_MODULE gives its exports, and runs the event loop if it must await.
 * Names, and JavaScript's text, must be UTF-8. */
WEFT_API weft_value weft_eval(weft_runtime* runtime, weft_language language, const char* name, const char* text);

/* The same, for a text that need not end in a NUL. */
WEFT_API weft_value weft_eval_bytes(weft_runtime* runtime, weft_language language, const char* name, const char* text,
                                    size_t size);

/* Calls a function of either language, and gives its first result. */
WEFT_API weft_value weft_call(weft_runtime* runtime, weft_value function, size_t count, const weft_value* arguments);

/* As Lua's `object:name(...)` and JavaScript's `object.name(...)`. */
WEFT_API weft_value weft_call_method(weft_runtime* runtime, weft_value object, const char* name, size_t count,
                                     const weft_value* arguments);

/* Lua's `_G`, or JavaScript's `globalThis`. */
WEFT_API weft_value weft_globals(weft_runtime* runtime, weft_language language);

/* ---- Making and holding values ---- */

/* These need no runtime, and no release. */
WEFT_API weft_value weft_nil(void);
WEFT_API weft_value weft_null(void);
WEFT_API weft_value weft_boolean(bool boolean);
WEFT_API weft_value weft_integer(int64_t integer); /* Beyond 2^53, JavaScript sees a BigInt. */
WEFT_API weft_value weft_number(double number);

/* A string, from a text that ends in a NUL or from any bytes. JavaScript reads it as UTF-8, and gives back unchanged
 * the bytes that are not. */
WEFT_API weft_value weft_string(weft_runtime* runtime, const char* text);
WEFT_API weft_value weft_bytes(weft_runtime* runtime, const void* bytes, size_t size);

/* An empty table or Object, and an empty list or Array. Both languages can use each. */
WEFT_API weft_value weft_object(weft_runtime* runtime, weft_language language);
WEFT_API weft_value weft_array(weft_runtime* runtime, weft_language language);

/* Each gives another handle for the same value. The first outlasts a host function, so it must be released. The second
 * is like any new handle, so a host function can return it, and release the one that it had kept. */
WEFT_API weft_value weft_keep(weft_runtime* runtime, weft_value value);
WEFT_API weft_value weft_lend(weft_runtime* runtime, weft_value value);

/* Ends a handle. It does nothing to a value that is none, or that has failed. */
WEFT_API bool weft_release(weft_runtime* runtime, weft_value value);

/* ---- Reading values ---- */

/* Each fails for another type. The first two take either kind of number, but weft_to_integer only a whole one. */
WEFT_API bool weft_to_integer(weft_runtime* runtime, weft_value value, int64_t* integer);
WEFT_API bool weft_to_number(weft_runtime* runtime, weft_value value, double* number);
WEFT_API bool weft_to_boolean(weft_runtime* runtime, weft_value value, bool* boolean);

/* A string's bytes, with a NUL after them, for as long as the handle lasts. `size` may be NULL. */
WEFT_API const char* weft_to_string(weft_runtime* runtime, weft_value value, size_t* size);

/* Any value as a string for a person to read, as `tostring` makes it. */
WEFT_API weft_value weft_describe(weft_runtime* runtime, weft_value value);

/* Read and write a member, as a script does: metamethods, getters and setters run. */
WEFT_API weft_value weft_get(weft_runtime* runtime, weft_value object, const char* name);
WEFT_API bool weft_set(weft_runtime* runtime, weft_value object, const char* name, weft_value value);

/* The same, with any key. The elements of an array of either language count from 0. */
WEFT_API weft_value weft_get_at(weft_runtime* runtime, weft_value object, weft_value key);
WEFT_API bool weft_set_at(weft_runtime* runtime, weft_value object, weft_value key, weft_value value);

/* The elements of an array, or the bytes of a string. Otherwise -1. */
WEFT_API int64_t weft_length(weft_runtime* runtime, weft_value value);

/* An array of an object's own keys, for weft_get_at. It leaves out those whose values are nil. */
WEFT_API weft_value weft_keys(weft_runtime* runtime, weft_value object);

/* ---- Host functions and objects ---- */

enum { WEFT_PADDED_ARGUMENTS = 8 };

/* It may call back into the runtime, but must not longjmp or throw. To return a failed value raises the last error in
 * the script. The first WEFT_PADDED_ARGUMENTS can always be read: those beyond `count` are nil. */
typedef weft_value (*weft_callback)(weft_runtime* runtime, size_t count, const weft_value* arguments, void* data);

/* Runs exactly once: after its value has been collected, in weft_free, or at once if the value could not be made.
 * Of this API, it may use only weft_release on that runtime. */
typedef void (*weft_finalizer)(void* data);

/* A function that both languages can call. Tracebacks show `name`. `finalizer` may be NULL. */
WEFT_API weft_value weft_function(weft_runtime* runtime, const char* name, weft_callback callback, void* data,
                                  weft_finalizer finalizer);

/* Its callback gets the object's data, and the arguments that follow the object. */
typedef struct weft_method {
  const char* name;
  weft_callback callback;
} weft_method;

/* It must last, unchanged, as long as the runtimes that use it. */
typedef struct weft_class {
  const char* name;
  const weft_method* methods; /* The last has a NULL name. May be NULL. */
  weft_finalizer finalizer;   /* May be NULL. */
} weft_class;

/* An object for the host's data, which must not be NULL. Scripts can only call its methods, and pass it around. */
WEFT_API weft_value weft_wrap(weft_runtime* runtime, const weft_class* kind, void* data);

/* That data. It fails unless the object is of that class. */
WEFT_API void* weft_unwrap(weft_runtime* runtime, weft_value object, const weft_class* kind);

/* ---- Modules ---- */

/* Each gives a module to `require` in both languages and to `import`, under exactly that name, ahead of any file.
 * A name can be defined once. A text is copied, and runs when it is first asked for. */
WEFT_API bool weft_define_module(weft_runtime* runtime, const char* name, weft_value exports);
WEFT_API bool weft_define_module_text(weft_runtime* runtime, const char* name, weft_language language, const char* text,
                                      size_t size);

/* ---- Promises and the event loop ----
 * Each runtime has its own loop. Timers and the callbacks of promises run only while the host, or Lua's `weft.await`,
 * runs it. An error that nothing catches, or a rejection that nothing handles, fails the call that ran the loop; a
 * later call goes on with what is left. A promise that the host has been given counts as handled. */

/* A pending promise, and the two functions that settle it, for weft_call. */
WEFT_API weft_value weft_promise(weft_runtime* runtime, weft_value* resolve, weft_value* reject);

/* Runs the loop until the promise has settled, and gives its value or fails with its reason. It also fails if nothing
 * is left that could settle it. A value that is no promise is its own result. */
WEFT_API weft_value weft_await(weft_runtime* runtime, weft_value promise);

/* Runs the loop until nothing is left to wait for. */
WEFT_API bool weft_run_loop(weft_runtime* runtime);

/* Runs what is ready, and never waits. Gives 1 if more is to come, 0 if not, and -1 for a failure. */
WEFT_API int weft_poll(weft_runtime* runtime);

/* For a host with a loop of its own: call weft_poll when this descriptor can be read, or when this many milliseconds
 * have passed. The descriptor stays the same, and is the runtime's to close. Ask for the timeout before each wait.
 * It is -1 for no timeout, as poll(2) takes it, and 0 after a failure. */
WEFT_API int weft_loop_descriptor(weft_runtime* runtime);
WEFT_API int weft_loop_timeout(weft_runtime* runtime);

#ifdef __cplusplus
}
#endif

#endif
