// The `stack` of an error, in V8's form.
#include "vm/js/runtime/stack_trace.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/js/builtins/call_sites.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/operations.h"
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

// Tools count frames to find their callers, so those that V8 hides are hidden here too.
bool is_shown(const Frame& frame) {
  std::string_view name = frame.name();
  return frame.code() || !(name.empty() || name == "Function.prototype.call" || name == "Function.prototype.apply");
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

struct Trace : Object {
  static const ObjectClass kClass;

  std::vector<StackEntry> entries;
};

constinit const ObjectClass Trace::kClass = define_class<Trace>("Trace");

Result<Value> access_stack(Thread& thread, Arguments arguments);

// Both the getter and the setter. Its state is a Trace, and then the value.
constexpr Native kAccessStack("", access_stack);

Function* stack_accessor_of(Thread& thread, const Object& error) {
  Value stored = error.find_own(names(thread).stack).value;
  Function* getter = stored.is_accessor() ? as<Function>(stored.as_accessor()->getter) : nullptr;
  return getter && getter->native() == &kAccessStack ? getter : nullptr;
}

Result<Value> compose_stack(Thread& thread, Value error, const Trace& trace) {
  if (Value prepared = TRY(prepare_stack(thread, error, trace.entries)); !prepared.is_nil()) return prepared;
  Completion heading = attempt(thread, [&]() -> Result<Value> { return TRY(error_text(thread, error)); });
  std::string text = heading.is_abrupt ? "<error>" : to_utf8(thread, heading.value.as_string());
  return from_utf8(thread, text + format_stack(trace.entries));
}

Result<Value> access_stack(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  Value error = arguments.receiver();
  if (!error.is_js_object()) return Value::undefined();
  if (arguments.size() > 0) {
    TRY(define_own_property(thread, error, names(thread).stack, PropertyDescriptor::of(arguments[0], kHidden)));
    return Value::undefined();
  }
  if (Trace* trace = as<Trace>(self.state(0))) {
    // What a getter of `message` sees, if it reads `stack`.
    self.set_state(thread, 0, from_utf8(thread, peek_stack(thread, *error.as_js_object())));
    self.set_state(thread, 0, TRY(compose_stack(thread, error, *trace)));
  }
  if (stack_accessor_of(thread, *error.as_js_object()) == &self)
    TRY(define_own_property(thread, error, names(thread).stack, {.value = self.state(0), .writable = true}));
  return self.state(0);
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
      if (is_shown(walker.frame())) entries.push_back(entry_for(thread, walker.frame()));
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
  auto* trace = create<Trace>(thread, nullptr);
  trace->entries.assign(entries.begin(), entries.end());
  heap_of(thread).charge_outside(entries.size_bytes());
  Function* access = Function::create(thread, kAccessStack, {trace});
  object.put_own(thread, names(thread).stack, Accessor::create(thread, access, access), kHidden | kAccessor);
  // The host's own modules are no more to blame than a built-in is.
  auto innermost = std::ranges::find_if(
      entries, [](const StackEntry& entry) { return entry.source && !entry.source->name.starts_with("node:"); });
  if (Error* error = as<Error>(&object); error && innermost != entries.end()) error->origin = *innermost;
}

std::string peek_stack(Thread& thread, const Object& error) {
  Function* accessor = stack_accessor_of(thread, error);
  Value stack = accessor ? accessor->state(0) : error.find_own(names(thread).stack).value;
  if (Trace* trace = as<Trace>(stack)) return describe_error(thread, error) + format_stack(trace->entries);
  return stack.is_string() ? to_utf8(thread, stack.as_string()) : "";
}

Thrown throw_in_realm_of_caller(Thread& thread, Intrinsic type, std::string_view message) {
  StackWalker walker(thread);
  walker.advance();
  Realm& realm = walker.done() ? Realm::of(thread) : Realm::of(thread, walker.frame().function());
  return throw_value(thread, Error::create(thread, realm[prototype_of(type)], from_utf8(thread, message)));
}

}  // namespace weft::js
