// What lib/vm.js needs: realms, and ways to compile and run text in them.
#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/js/runtime/async_context.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/scripts.h"
#include "vm/node/binding.h"
#include "vm/node/context_global.h"
#include "vm/node/host.h"
#include "vm/node/watchdog.h"
#include "vm/stack/stale_words.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

Result<Value> field(Thread& thread, Value object, std::string_view name) {
  return get(thread, object, PropertyKey::from_utf8(thread, name));
}

Result<std::string> text_field(Thread& thread, Value object, std::string_view name) {
  return to_utf8(TRY(to_string_view(thread, TRY(field(thread, object, name)))), LoneSurrogates::Encode);
}

// `description` has been checked by lib/vm.js.
Result<SourceRef> read_source(Thread& thread, Value description) {
  auto source = std::make_shared<Source>();
  source->name = source->display_name = TRY(text_field(thread, description, "filename"));
  source->text = TRY(text_field(thread, description, "code"));
  source->line_offset = static_cast<int>(TRY(field(thread, description, "lineOffset")).to_float());
  source->column_offset = static_cast<int>(TRY(field(thread, description, "columnOffset")).to_float());
  source->import_refusal = TRY(text_field(thread, description, "importRefusal"));
  return SourceRef(std::move(source));
}

// As in Node, the stack of an error that leaves a script begins with the line that it came from.
Thrown show_source_line(Thread& thread) {
  Value thrown = thread.error;
  Error* error = as<Error>(thrown);
  if (error == nullptr || !error->origin.source || std::exchange(error->shows_origin, true)) return {};
  attempt(thread, [&]() -> Result<Value> {
    Value stack = TRY(get(thread, thrown, names(thread).stack));
    if (!stack.is_string()) return stack;
    String* excerpt = from_utf8(thread, format_excerpt(error->origin));
    return Value::boolean(
        TRY(try_set(thread, thrown, names(thread).stack, TRY(concatenate(thread, excerpt, stack.as_string())))));
  });
  return thread.pass_on(thrown);
}

// Gives the URL of its source map, which may be empty.
Result<Value> check(Thread& thread, Value description) {
  Result<std::string> url = check_script(thread, *TRY(read_source(thread, description)));
  return url.threw() ? Result<Value>(show_source_line(thread)) : from_utf8(thread, url.value());
}

Result<Value> compile_function(Thread& thread, Value description, const std::vector<std::string>& parameters) {
  std::vector<std::string_view> views(parameters.begin(), parameters.end());
  Result<Function*> function = compile_function_body(thread, TRY(read_source(thread, description)), views);
  return function.threw() ? Result<Value>(show_source_line(thread)) : function.value();
}

// The jobs that were queued before a script began are not its own.
Result<Value> run_with_own_jobs(Thread& thread, const SourceRef& source) {
  std::deque<Job>& jobs = Agent::of(thread).jobs;
  size_t others = jobs.size();
  Result<Value> result = run_script(thread, source);
  while (jobs.size() > others && !result.threw() && !thread.is_terminating()) {
    Job job = jobs[others];
    jobs.erase(jobs.begin() + static_cast<ptrdiff_t>(others));
    if (run_in_async_context(thread, Value::nil(), [&] { return job.run(thread, job); }).threw()) result = Thrown{};
  }
  if (thread.is_terminating()) jobs.resize(std::min(others, jobs.size()));
  return result;
}

Thrown throw_stopped(Thread& thread, Watchdog::Cause cause, uint32_t timeout) {
  bool is_timeout = cause == Watchdog::kTimeout;
  Error* error = Error::create(thread, Intrinsic::Error,
                               is_timeout ? fmt::format("Script execution timed out after {}ms", timeout)
                                          : "Script execution was interrupted by `SIGINT`");
  define_value(thread, *error, "code",
               from_utf8(thread, is_timeout ? "ERR_SCRIPT_EXECUTION_TIMEOUT" : "ERR_SCRIPT_EXECUTION_INTERRUPTED"),
               kPlain);
  return throw_value(thread, error);
}

// Runs the script in the realm that this native was made for. A timeout of 0 means no limit.
Result<Value> run(Thread& thread, Value description, bool has_own_jobs, bool displays_errors, uint32_t timeout,
                  bool breaks_on_interrupt) {
  SourceRef source = TRY(read_source(thread, description));
  auto body = [&]() -> Result<Value> {
    Result<Value> result = has_own_jobs ? run_with_own_jobs(thread, source) : run_script(thread, source);
    return result.threw() && displays_errors ? show_source_line(thread) : result;
  };
  if (timeout == 0 && !breaks_on_interrupt) return with_callers_unscanned(thread, body);
  if (is_guest())
    return throw_error(thread, Intrinsic::Error,
                       "`timeout` and `breakOnSigint` need a signal handler, which an embedded weft does not install");

  // A signal handler reads the watchdog, so it cannot live on a coroutine's stack, which may be moved aside.
  auto watchdog = std::make_unique<Watchdog>(thread, timeout, breaks_on_interrupt);
  if (!watchdog->is_watching()) return throw_error(thread, Intrinsic::Error, "The system has no timer for the timeout");
  Completion outcome = attempt(thread, body);
  if (Watchdog::Cause cause = TRY(watchdog->finish()); cause != Watchdog::kNone)
    return throw_stopped(thread, cause, timeout);
  return outcome.is_abrupt ? Result<Value>(throw_value(thread, outcome.value)) : outcome.value;
}

constexpr Native kRun("runScript", bound<run>);
constexpr Native kCompileFunction("compileFunction", bound<compile_function>);

// Gives the global object, and the two functions above for that realm. Without an object, the global is ordinary.
Value create_realm(Thread& thread, Value object, Value console, bool allows_eval, bool allows_wasm) {
  Realm& realm = Realm::create_another(thread);
  realm.allows_eval = allows_eval;
  define_value(thread, *realm.global, "console", console);
  {
    Realm::Scope scope(thread, realm);
    Host::of(thread).loader.foreign().define_webassembly(thread, *realm.global, allows_wasm);
  }
  if (!object.is_undefined()) contextify(thread, realm, object);
  auto in_realm = [&](const Native& native) {
    Realm::Scope scope(thread, realm);
    return Value(Function::create(thread, native));
  };
  return array_of(thread, Value(realm.global), in_realm(kRun), in_realm(kCompileFunction));
}

constexpr Native kFunctions[] = {
    {"checkScript", bound<check>}, {"createRealm", bound<create_realm>}, kCompileFunction, kRun};

}  // namespace

std::span<const Native> context_functions() { return kFunctions; }

}  // namespace weft::js::node
