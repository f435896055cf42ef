#include "vm/node/host.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/symbol.h"
#include "vm/js/runtime/async_context.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/node/inspect.h"
#include "vm/node/system/standard_streams.h"

namespace weft::js::node {
namespace {

// Node's exit statuses.
constexpr int kFailedHandlerStatus = 7, kUnsettledStatus = 13;

void install_lazy_globals(Thread& thread, Object& global) {
  define_lazily(thread, global, "buffer", {"Buffer", "atob", "btoa"});
  define_lazily(thread, global, "perf_hooks",
                {"performance", "Performance", "PerformanceEntry", "PerformanceMark", "PerformanceMeasure",
                 "PerformanceObserver", "PerformanceObserverEntryList", "PerformanceResourceTiming"});
  define_lazily(thread, global, "internal/dom_exception", {"DOMException"});
  define_lazily(thread, global, "internal/events/abort", {"AbortController", "AbortSignal"});
  define_lazily(thread, global, "internal/events/target", {"CustomEvent", "Event", "EventTarget"});
  define_lazily(thread, global, "internal/events/message", {"MessageEvent"});
  define_lazily(thread, global, "worker_threads", {"BroadcastChannel", "MessageChannel", "MessagePort"});
  define_lazily(thread, global, "internal/blob", {"Blob", "File"});
  define_lazily(thread, global, "internal/structured_clone", {"structuredClone"});
  define_lazily(thread, global, "internal/text_coding", {"TextDecoder", "TextEncoder"});
  define_lazily(thread, global, "internal/url/url", {"URL", "URLSearchParams"});
  define_lazily(thread, global, "stream/web",
                {"ByteLengthQueuingStrategy", "CompressionStream", "CountQueuingStrategy", "DecompressionStream",
                 "ReadableByteStreamController", "ReadableStream", "ReadableStreamBYOBReader",
                 "ReadableStreamBYOBRequest", "ReadableStreamDefaultController", "ReadableStreamDefaultReader",
                 "TextDecoderStream", "TextEncoderStream", "TransformStream", "TransformStreamDefaultController",
                 "WritableStream", "WritableStreamDefaultController", "WritableStreamDefaultWriter"});
  define_lazily(thread, global, "internal/websocket/class", {"CloseEvent", "WebSocket"});
  define_lazily(thread, global, "internal/crypto/web", {"crypto", "Crypto", "CryptoKey", "SubtleCrypto"});
}

Result<Value> collect_garbage(Thread& thread, Arguments) {
  thread.runtime->collect(thread, gc::Collection::Full);
  return Value::undefined();
}

constexpr Native kCollect("gc", collect_garbage);

void apply_options(Thread& thread, Object& global, const HostOptions& options) {
  Agent::of(thread).maps_stacks = options.has("--enable-source-maps");
  if (!options.has("--no-experimental-fetch")) {
    define_lazily(thread, global, "internal/fetch/globals", {"fetch"}, kPlain);
    define_lazily(thread, global, "internal/fetch/globals", {"FormData", "Headers", "Request", "Response"});
  }
  if (options.has("--expose-gc")) define_native(thread, global, kCollect, kPlain);
  for (const std::string& limit : options.values_of("--stack-trace-limit")) {
    define_value(thread, *intrinsic(thread, Intrinsic::Error), "stackTraceLimit",
                 Value::integer(std::strtoll(limit.c_str(), nullptr, 10)), kPlain);
  }
}

}  // namespace

void Host::install(Thread& thread) {
  if (options.on_start) options.on_start();
  Object& global = *Realm::install(thread, *this).global;
  define_value(thread, global, "global", &global);
  loader.install(thread);
  install_console(thread);
  install_process(thread);
  install_timers(thread);
  install_lazy_globals(thread, global);
  loader.foreign().define_webassembly(thread, global, true);
  apply_options(thread, global, options);
  loader.core.remember_globals(thread);
  if (thread.runtime->options.test_hooks) install_test_hooks(thread);
}

Result<Value> call_script(Thread& thread, std::string_view script, std::string_view name,
                          std::initializer_list<Value> arguments) {
  return call(thread, TRY(Host::of(thread).loader.core.get_export(thread, script, name)), Value::undefined(),
              arguments);
}

Result<void> check_callback(Thread& thread, Value callback) {
  if (is_callable(callback)) return {};
  TRY(call_script(thread, "internal/errors", "checkType",
                  {callback, from_utf8(thread, "callback"), from_utf8(thread, "function")}));
  return {};
}

Result<void> run_callback(Thread& thread, const Job& job) {
  Value receiver = job.third.is_nil() ? Value::undefined() : job.third;
  if (job.second.is_nil() || as<Array>(job.second)->length == 0)
    TRY(call(thread, job.first, receiver));
  else
    TRY(call(thread, job.first, receiver, TRY(list_from_array_like(thread, job.second))));
  return {};
}

// The Array is made even if it is empty, so that a queue that grows for ever reaches --max-heap.
Job callback_job(Thread& thread, Value callback, std::span<const Value> arguments) {
  return in_async_context(thread, {run_callback, callback, Array::create(thread, arguments), {}});
}

PropertyKey node_symbol(Thread& thread, std::string_view name) {
  return PropertyKey(registered_symbol(thread, from_utf8(thread, fmt::format("nodejs.{}", name))));
}

Result<void> Host::run_queues(Thread& thread) {
  do {
    while (!ticks.empty()) {
      Job tick = ticks.front();
      ticks.pop_front();
      TRY(run_in_async_context(thread, Value::nil(), [&] { return tick.run(thread, tick); }));
    }
    TRY(run_jobs(thread));
    if (main_promise && main_promise->status != Promise::Status::Pending) {
      Promise* ended = std::exchange(main_promise, nullptr);
      if (ended->status == Promise::Status::Rejected) return rejections.throw_reason(thread, ended->result.get());
    }
    if (ticks.empty()) TRY(rejections.report(thread));
  } while (!ticks.empty() || !Agent::of(thread).jobs.empty() || !rejections.is_empty());
  return {};
}

Result<void> Host::run_loop(Thread& thread) {
  do {
    TRY(run_tasks(thread, nullptr));
    TRY(emit(thread, "beforeExit", std::array{Value::integer(TRY(exit_status(thread)))}));
    TRY(run_queues(thread));
  } while (loop.is_alive());
  if (!std::exchange(main_promise, nullptr)) return {};
  write_output(STDERR_FILENO, fmt::format("Warning: a top-level await in {} never settled\n", loader.main_name));
  if (exit_code.is_nullish()) exit_code = Value::integer(kUnsettledStatus);
  return {};
}

// Runs tasks until nothing is left to wait for, or until `awaited`, which may be null, has settled.
Result<void> Host::run_tasks(Thread& thread, const Promise* awaited) {
  while (true) {
    TRY(run_queues(thread));
    if (awaited && awaited->status != Promise::Status::Pending) return {};
    std::optional<Task> task = loop.next_task();
    if (!task) return {};
    TRY((*task)(thread));
  }
}

// An error from a task goes to the listeners for uncaught errors. It ends the wait only if there are none.
Result<Value> Host::wait_for(Thread& thread, Promise& promise) {
  if (!std::exchange(promise.is_handled, true) && promise.status == Promise::Status::Rejected)
    track_rejection(thread, promise);
  auto run = [&]() -> Result<Value> {
    TRY(run_jobs(thread));
    TRY(run_tasks(thread, &promise));
    return Value::undefined();
  };
  auto is_listening = [&]() -> Result<bool> {
    return has_events && to_boolean(TRY(call_script(thread, "internal/process/events", "takesUncaught", {})));
  };
  Value context = async_context(thread);
  for (bool is_idle = false; !is_idle && promise.status == Promise::Status::Pending;) {
    Completion outcome = TRY(is_listening()) ? attempt(thread, run) : Completion{TRY(run())};
    if (outcome.is_abrupt && !TRY(offer_uncaught(thread, outcome.value))) return throw_value(thread, outcome.value);
    is_idle = !outcome.is_abrupt;
  }
  Agent::of(thread).async_context = context;
  if (promise.status == Promise::Status::Pending)
    return throw_error(thread, Intrinsic::Error, "A promise is awaited, but nothing is left that could settle it");
  return promise.status == Promise::Status::Rejected ? throw_value(thread, promise.result.get())
                                                     : Result<Value>(promise.result.get());
}

Value Host::require_at_prompt(Thread& thread, const std::string& referrer) {
  return loader.common_js.create_require(thread, referrer, loader.common_js.module_for(thread, referrer));
}

Result<void> Host::adopt_events(Thread& thread) {
  has_events = true;
  TRY(loader.core.require(thread, "internal/process/events"));
  return {};
}

Result<bool> Host::emit(Thread& thread, std::string_view event, std::span<const Value> arguments) {
  if (!has_events) return false;
  ValueList all;
  all.append(thread, from_utf8(thread, event));
  for (Value argument : arguments) all.append(thread, argument);
  return to_boolean(TRY(call(thread, TRY(get(thread, process, PropertyKey::from_utf8(thread, "emit"))), process, all)));
}

Result<void> Host::warn(Thread& thread, std::string_view message, std::string_view type, std::string_view code) {
  TRY(invoke(thread, process, PropertyKey::from_utf8(thread, "emitWarning"),
             {from_utf8(thread, message), from_utf8(thread, type),
              code.empty() ? Value::undefined() : from_utf8(thread, code)}));
  return {};
}

Result<int> Host::exit_status(Thread& thread) { return to_int32(thread, exit_code); }

Result<int> Host::prepare_exit(Thread& thread, Value code) {
  if (!code.is_undefined()) exit_code = code;
  if (!std::exchange(is_exiting_, true)) {
    define_value(thread, *process, "_exiting", Value::boolean(true), kPlain);
    TRY(emit(thread, "exit", std::array{Value::integer(TRY(exit_status(thread)))}));
  }
  if (int failure = std::exchange(lost_output, 0)) {
    TRY(write_fully(thread, STDERR_FILENO, fmt::format("weft: output was lost: {}\n", std::strerror(failure))));
    if (TRY(exit_status(thread)) == EXIT_SUCCESS) return EXIT_FAILURE;
  }
  return exit_status(thread);
}

Result<bool> Host::offer_uncaught(Thread& thread, Value error) {
  Value is_rejection = Value::boolean(rejections.take_reason(error));
  return to_boolean(
      TRY(invoke(thread, process, PropertyKey::from_utf8(thread, "_fatalException"), {error, is_rejection})));
}

bool Host::handle_uncaught(Thread& thread, Value error) {
  int status = kBrokenHandlerStatus;
  if (is_callable(process->find_own(PropertyKey::from_utf8(thread, "_fatalException")).value)) {
    Completion offer =
        attempt(thread, [&]() -> Result<Value> { return Value::boolean(TRY(offer_uncaught(thread, error))); });
    if (!offer.is_abrupt && to_boolean(offer.value)) return true;
    if (offer.is_abrupt) error = offer.value;
    status = offer.is_abrupt ? kFailedHandlerStatus : EXIT_FAILURE;
  }
  write_output(STDERR_FILENO, describe_uncaught(thread, error));
  failure_status = status;
  return false;
}

std::string Host::describe_uncaught(Thread& thread, Value error) {
  StackEntry place = as<Error>(error)                   ? as<Error>(error)->origin
                     : error.is_identical(last_thrown_) ? last_throw_
                                                        : StackEntry{};
  std::string text;
  Completion shown = attempt(thread, [&]() -> Result<Value> {
    text = TRY(inspect(thread, error));
    return Value::undefined();
  });
  // An error that has no frames is shown in brackets, which would hide its name from whoever reads this line.
  if (Error* object = as<Error>(error)) {
    std::string plain = peek_stack(thread, *object);
    if (text.starts_with('[' + plain + ']')) text.replace(0, plain.size() + 2, plain);
  }
  if (Error* object = as<Error>(error); object && object->shows_origin) return text + '\n';
  // Tools that run `node` look for a line that begins with the error's name.
  std::string_view label = options.poses_as_node && as<Error>(error) ? "" : "Uncaught ";
  return fmt::format("{}{}{}\n", format_excerpt(place), label, shown.is_abrupt ? describe(thread, error) : text);
}

Result<Module*> Host::load_module(Thread& thread, std::string_view referrer, std::string_view specifier,
                                  std::string_view type) {
  return loader.import(thread, referrer, specifier, type);
}

void Host::initialize_import_meta(Thread& thread, std::string_view module_name, Object& meta) {
  Loader::describe_module(thread, module_name, meta);
}

void Host::track_rejection(Thread& thread, Promise& promise) {
  if (options.reports_rejections) rejections.track(thread, promise);
}

Result<std::string> Host::show(Thread& thread, Value value) { return inspect(thread, value); }

// Throwing the same value again, as `finally` does, keeps the first place.
void Host::note_throw(Thread& thread, Value value) {
  constexpr size_t kFramesSearched = 2;
  if (as<Error>(value) || value.is_identical(std::exchange(last_thrown_, value))) return;
  std::vector<StackEntry> entries = capture_stack(thread, kFramesSearched);
  auto place = std::ranges::find_if(entries, [](const StackEntry& entry) { return entry.source != nullptr; });
  last_throw_ = place != entries.end() ? *place : StackEntry{};
}

void Host::visit_roots(gc::RootVisitor& visitor) {
  visitor.root(process);
  visit_root(visitor, inspect_defaults);
  visitor.root(main_promise);
  visit_root(visitor, exit_code);
  visit_root(visitor, known_directory);
  rejections.visit_roots(visitor);
  for (const Job& tick : ticks) tick.visit_roots(visitor);
  loader.visit_roots(visitor);
  loop.visit_roots(visitor);
}

}  // namespace weft::js::node
