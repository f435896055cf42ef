// The `stack` of an error, in V8's form.
#include "vm/js/runtime/stack_trace.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

constexpr size_t kMaxFramesToSkip = 32;
constexpr double kMaxEntries = 1000;

bool runs(const Frame& frame, const Function& function) {
  return (frame.code() ? frame.code() : frame.function().executable) == function.body.executable;
}

// If the function is not on the stack, only the built-in that asks is left out.
void skip_through(StackWalker& walker, const Function& function) {
  StackWalker search = walker;
  for (size_t skipped = 0; skipped < kMaxFramesToSkip && !search.done(); skipped++) {
    bool is_found = runs(search.frame(), function);
    search.advance();
    if (!is_found) continue;
    walker = search;
    return;
  }
  if (!walker.done() && !walker.frame().code()) walker.advance();
}

StackEntry entry_for(Thread& thread, const Frame& frame) {
  StackEntry entry{.function = std::string(frame.name())};
  const Code* code = frame.code();
  if (!code) {
    constexpr std::string_view kPrototype = ".prototype";
    if (size_t place = entry.function.find(kPrototype); place != std::string::npos)
      entry.function.erase(place, kPrototype.size());
    return entry;
  }
  entry.source = code->description.source;
  entry.line = frame.line().value_or(0);
  if (code->description.language->name() == Realm::first(thread).name())
    entry.column = column_of(*code, frame.instruction().value_or(0));
  return entry;
}

}  // namespace

size_t trace_limit(Thread& thread) {
  Value limit = intrinsic(thread, Intrinsic::Error)->find_own(PropertyKey::from_utf8(thread, "stackTraceLimit")).value;
  return limit.is_number() && limit.to_float() > 0 ? static_cast<size_t>(std::min(limit.to_float(), kMaxEntries)) : 0;
}

std::vector<StackEntry> capture_stack(Thread& thread, size_t limit, Value above) {
  std::vector<StackEntry> entries;
  for (Thread* subject = &thread; subject; subject = subject->resumer) {
    StackWalker walker(*subject);
    if (Function* function = as<Function>(above); function && subject == &thread) skip_through(walker, *function);
    for (; !walker.done() && entries.size() < limit; walker.advance())
      if (walker.frame().code() || !walker.frame().name().empty()) entries.push_back(entry_for(thread, walker.frame()));
  }
  return entries;
}

std::string format_stack(std::span<const StackEntry> entries) {
  std::string text;
  for (const StackEntry& entry : entries) {
    std::string place = entry.source ? entry.source->display_name : "<anonymous>";
    if (entry.line > 0) place += fmt::format(":{}", entry.line);
    if (entry.column > 0) place += fmt::format(":{}", entry.column);
    text += entry.function.empty() ? fmt::format("\n    at {}", place)
                                   : fmt::format("\n    at {} ({})", entry.function, place);
  }
  return text;
}

void attach_stack(Thread& thread, Object& object, Value above) {
  replace_stack(thread, object, capture_stack(thread, trace_limit(thread), above));
}

void replace_stack(Thread& thread, Object& object, std::span<const StackEntry> entries) {
  object.put_own(thread, names(thread).stack, from_utf8(thread, describe_error(thread, object) + format_stack(entries)),
                 kHidden);
  // The host's own modules are no more to blame than a built-in is.
  auto innermost = std::ranges::find_if(
      entries, [](const StackEntry& entry) { return entry.source && !entry.source->name.starts_with("node:"); });
  if (Error* error = as<Error>(&object); error && innermost != entries.end()) error->origin = *innermost;
}

}  // namespace weft::js
