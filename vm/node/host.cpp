#include "vm/node/host.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/symbol.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/node/inspect.h"

namespace weft::js::node {
namespace {

constexpr size_t kMaxExcerptLength = 120;

// The line, or of a long one the part around the column, with a caret below.
std::string excerpt(const StackEntry& place) {
  if (!place.source || place.line <= 0) return {};
  std::string_view text = indented_line_of_text(place.source->text, place.line);
  size_t column = std::min(static_cast<size_t>(std::max(place.column, 1) - 1), text.size());
  size_t begin = column > kMaxExcerptLength ? column - kMaxExcerptLength / 2 : 0;
  std::string shown(text.substr(begin, std::max(kMaxExcerptLength, column - begin + 1)));
  std::ranges::replace_if(shown, [](char byte) { return static_cast<uint8_t>(byte) < ' '; }, ' ');
  std::string caret = place.column > 0 ? std::string(column - begin, ' ') + "^\n" : "";
  return fmt::format("{}:{}\n{}\n{}\n", place.source->display_name, place.line, shown, caret);
}

void install_lazy_globals(Thread& thread, Object& global) {
  define_lazily(thread, global, "buffer", {"Buffer", "atob", "btoa"});
  define_lazily(thread, global, "perf_hooks", {"performance"});
  define_lazily(thread, global, "internal/dom_exception", {"DOMException"});
  define_lazily(thread, global, "internal/events/abort", {"AbortController", "AbortSignal"});
  define_lazily(thread, global, "internal/events/target", {"CustomEvent", "Event", "EventTarget"});
  define_lazily(thread, global, "internal/blob", {"Blob", "File"});
  define_lazily(thread, global, "internal/structured_clone", {"structuredClone"});
  define_lazily(thread, global, "internal/text_coding", {"TextDecoder", "TextEncoder"});
  define_lazily(thread, global, "internal/url/classes", {"URL", "URLSearchParams"});
  define_lazily(thread, global, "internal/crypto/web", {"crypto"});
}

// Node has these ahead of the standard.
void install_disposal_symbols(Thread& thread) {
  for (const char* name : {"dispose", "asyncDispose"}) {
    define_value(thread, *intrinsic(thread, Intrinsic::Symbol), name,
                 registered_symbol(thread, from_utf8(thread, fmt::format("nodejs.{}", name))), kConstant);
  }
}

}  // namespace

void Host::install(Thread& thread) {
  Object& global = *Realm::install(thread, *this).global;
  define_value(thread, global, "global", &global);
  loader.install(thread);
  install_console(thread);
  install_process(thread);
  install_timers(thread);
  install_disposal_symbols(thread);
  install_lazy_globals(thread, global);
  loader.core.remember_globals(thread);
  if (thread.runtime->options.test_hooks) install_test_hooks(thread);
}

Result<void> check_callback(Thread& thread, Value callback) {
  if (is_callable(callback)) return {};
  Value check = TRY(Host::of(thread).loader.core.get_export(thread, "internal/errors", "checkType"));
  TRY(call(thread, check, Value::undefined(),
           {callback, from_utf8(thread, "callback"), from_utf8(thread, "function")}));
  return {};
}

Result<void> run_callback(Thread& thread, const Job& job) {
  Value receiver = job.third.is_nil() ? Value::undefined() : job.third;
  if (job.second.is_nil())
    TRY(call(thread, job.first, receiver));
  else
    TRY(call(thread, job.first, receiver, TRY(list_from_array_like(thread, job.second))));
  return {};
}

Job callback_job(Thread& thread, Value callback, std::span<const Value> arguments) {
  return {run_callback, callback, arguments.empty() ? Value() : Array::create(thread, arguments), {}};
}

PropertyKey node_symbol(Thread& thread, std::string_view name) {
  return PropertyKey(registered_symbol(thread, from_utf8(thread, fmt::format("nodejs.{}", name))));
}

Result<void> Host::run_queues(Thread& thread) {
  do {
    while (!ticks.empty()) {
      Job tick = ticks.front();
      ticks.pop_front();
      TRY(tick.run(thread, tick));
    }
    TRY(run_jobs(thread));
    if (ticks.empty()) TRY(report_rejections(thread));
  } while (!ticks.empty() || !Realm::of(thread).jobs.empty());
  return {};
}

Result<void> Host::report_rejections(Thread& thread) {
  while (!rejections_.empty()) {
    Promise* promise = rejections_.front();
    rejections_.pop_front();
    if (promise->is_handled) continue;
    Value reason = promise->result.get();
    if (!TRY(emit(thread, "unhandledRejection", std::array<Value, 2>{reason, promise})))
      return throw_value(thread, last_rejection_ = reason);
  }
  return {};
}

Result<void> Host::run_loop(Thread& thread, const Promise* awaited) {
  while (true) {
    TRY(run_queues(thread));
    if (awaited && awaited->status != Promise::Status::Pending) return {};
    std::optional<Task> task = loop.next_task();
    if (task) {
      TRY((*task)(thread));
      continue;
    }
    if (awaited || !TRY(emit(thread, "beforeExit", std::array{Value::integer(TRY(exit_status(thread)))}))) return {};
    TRY(run_queues(thread));
    if (!loop.is_alive()) return {};
  }
}

Result<bool> Host::settle(Thread& thread, Promise& promise) {
  promise.is_handled = true;
  if (promise.status == Promise::Status::Pending) {
    TRY(run_jobs(thread));
    TRY(run_loop(thread, &promise));
  }
  return promise.status != Promise::Status::Pending;
}

Result<Value> Host::wait_for(Thread& thread, Promise& promise) {
  if (!TRY(settle(thread, promise)))
    return throw_error(thread, Intrinsic::Error, "A promise is awaited, but nothing is left that could settle it");
  return promise.status == Promise::Status::Rejected ? throw_value(thread, promise.result.get())
                                                     : Result<Value>(promise.result.get());
}

Result<bool> Host::emit(Thread& thread, std::string_view event, std::span<const Value> arguments) {
  // It becomes an EventEmitter when a script first asks for one of those methods.
  if (!process->find_own(PropertyKey::from_utf8(thread, "_events"))) return false;
  ValueList all;
  all.append(thread, from_utf8(thread, event));
  for (Value argument : arguments) all.append(thread, argument);
  if (event == "uncaughtException") {
    all.append(thread, from_utf8(thread, arguments[0].is_identical(last_rejection_) ? "unhandledRejection" : event));
    TRY(emit(thread, "uncaughtExceptionMonitor", std::span<const Value>(all).subspan(1)));
  }
  return to_boolean(TRY(call(thread, TRY(get(thread, process, PropertyKey::from_utf8(thread, "emit"))), process, all)));
}

Result<void> Host::warn(Thread& thread, std::string_view message, std::string_view type, std::string_view code) {
  TRY(invoke(thread, process, PropertyKey::from_utf8(thread, "emitWarning"),
             {from_utf8(thread, message), from_utf8(thread, type),
              code.empty() ? Value::undefined() : from_utf8(thread, code)}));
  return {};
}

Result<int> Host::exit_status(Thread& thread) {
  return to_int32(thread, TRY(get(thread, process, PropertyKey::from_utf8(thread, "exitCode"))));
}

Result<int> Host::prepare_exit(Thread& thread, Value code) {
  if (!code.is_nullish()) TRY(set(thread, process, PropertyKey::from_utf8(thread, "exitCode"), code));
  if (!std::exchange(is_exiting_, true))
    TRY(emit(thread, "exit", std::array{Value::integer(TRY(exit_status(thread)))}));
  return exit_status(thread);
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
  return fmt::format("{}Uncaught {}\n", excerpt(place), shown.is_abrupt ? describe(thread, error) : text);
}

Result<Module*> Host::load_module(Thread& thread, std::string_view referrer, std::string_view specifier,
                                  std::string_view type) {
  return loader.import(thread, referrer, specifier, type);
}

void Host::initialize_import_meta(Thread& thread, std::string_view module_name, Object& meta) {
  Loader::describe_module(thread, module_name, meta);
}

void Host::track_rejection(Thread&, Promise& promise) {
  if (options.reports_rejections) rejections_.push_back(&promise);
}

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
  for (Promise* promise : rejections_) visitor.root(promise);
  for (const Job& tick : ticks) tick.visit_roots(visitor);
  loader.visit_roots(visitor);
  loop.visit_roots(visitor);
}

}  // namespace weft::js::node
