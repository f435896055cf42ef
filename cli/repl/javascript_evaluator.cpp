#include "cli/repl/javascript_evaluator.h"

#include <unistd.h>

#include "vm/js/crossing/values.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/promise.h"
#include "vm/lua/library/support.h"
#include "vm/node/inspect.h"
#include "vm/node/program.h"
#include "vm/node/system/standard_streams.h"

namespace weft::cli {
namespace {

js::SourceRef source_of(std::string text) { return js::node::make_source("[repl]", std::move(text)); }

}  // namespace

JavaScriptEvaluator::JavaScriptEvaluator(Thread& thread, js::node::Host& host, const CommandLine& command_line,
                                         Manner manner)
    : thread_(thread), host_(host), session_(thread, host, command_line), manner_(manner) {
  // Running an empty text defines `require` and `module`.
  run_reporting([&]() -> Result<void> {
    TRY(host_.loader.run_text(thread_, source_of(""), js::node::Format::CommonJs));
    return {};
  });
}

std::string JavaScriptEvaluator::prompt(bool continues) {
  if (continues) return "... ";
  return manner_.is_for_person ? "js> " : "> ";
}

// What begins with a brace is an object if it can be one, and else a block.
Result<js::ReplEntry> JavaScriptEvaluator::compile(const std::string& text, bool may_go_on) {
  auto try_text = [&](std::string tried) {
    return js::compile_repl_entry(thread_, *source_of(std::move(tried)), false);
  };
  size_t first = text.find_first_not_of(" \t\n");
  bool may_be_object = first != text.npos && text[first] == '{';
  js::ReplEntry entry = may_be_object ? TRY(try_text('(' + text + "\n)")) : js::ReplEntry{};
  if (entry.function == nullptr) entry = TRY(try_text(text));
  if (entry.function == nullptr && !entry.is_unfinished && may_be_object) entry = TRY(try_text('(' + text));
  if (entry.function != nullptr || (entry.is_unfinished && may_go_on)) return entry;
  return js::compile_repl_entry(thread_, *source_of(text), true);
}

bool JavaScriptEvaluator::evaluate(const std::string& text, bool may_go_on) {
  if (text.find_first_not_of(" \t") == text.npos) return true;
  js::ReplEntry entry;
  run_reporting([&]() -> Result<void> {
    js::node::define_modules_as_globals(thread_, text);
    entry = TRY(compile(text, may_go_on));
    return entry.is_unfinished ? Result<void>() : run_and_print(entry);
  });
  return !entry.is_unfinished;
}

Result<void> JavaScriptEvaluator::run_and_print(const js::ReplEntry& entry) {
  Value value = TRY(js::call(thread_, entry.function, Value::undefined()));
  if (entry.awaits) value = TRY(host_.wait_for(thread_, *js::as<js::Promise>(value)));
  TRY(set_last_value(value));
  std::string text = TRY(js::node::inspect(thread_, value, {.has_colors = manner_.has_colors}));
  js::node::write_output(STDOUT_FILENO, text + '\n');
  return {};
}

// Sets `_`. An entry that gives undefined, such as a statement or a call of `console.log`, leaves it unchanged.
Result<void> JavaScriptEvaluator::set_last_value(Value value) {
  if (value.tag() == Tag::Undefined) return {};
  TRY(js::try_set(thread_, js::Realm::of(thread_).global, js::PropertyKey::from_utf8(thread_, kLastValueName), value));
  return {};
}

void JavaScriptEvaluator::take_last_value_of_other_language() {
  run_reporting([&]() -> Result<void> {
    Value value = lua::get_field(thread_, *lua::Realm::of(thread_).globals().as_object(), kLastValueName);
    return set_last_value(TRY(js::from_shared(thread_, value)));
  });
}

// An error leaves the rest of the queues waiting.
void JavaScriptEvaluator::run_queues() {
  while (!run_reporting([&] { return host_.run_queues(thread_); })) continue;
}

std::optional<js::node::Task> JavaScriptEvaluator::wait_for_task(std::span<const int> descriptors) {
  return host_.loop.next_task(descriptors);
}

void JavaScriptEvaluator::run_task(const js::node::Task& task) {
  run_reporting([&] { return task(thread_); });
  run_queues();
}

bool JavaScriptEvaluator::run_reporting(const std::function<Result<void>()>& body) {
  return session_.report_errors_of([&] {
    InterruptScope interrupts(*thread_.runtime, manner_.insistence());
    Result<void> outcome = body();
    if (!outcome.threw() || !InterruptScope::is_insisting()) return outcome;
    // Ctrl-C may have come between two turns of a loop that awaits. That is resumed, to be interrupted too.
    Value error = thread_.error;
    (void)js::run_jobs(thread_);
    thread_.error = error;
    return outcome;
  });
}

}  // namespace weft::cli
