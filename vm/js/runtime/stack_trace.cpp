// The `stack` of an error, in V8's form.
#include "vm/js/runtime/stack_trace.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_map.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/builtins/call_sites.h"
#include "vm/js/execution/awaiters.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

constexpr size_t kMaxExcerptLength = 120;
constexpr double kMaxEntries = 1000;

bool runs(const Frame& frame, const Function& function) {
  return (frame.code() ? frame.code() : frame.function().executable) == function.body.executable;
}

bool skip_through(StackWalker& walker, const Function& function) {
  while (!walker.done() && !runs(walker.frame(), function)) walker.advance();
  bool is_found = !walker.done();
  walker.advance();
  return is_found;
}

bool is_of_host(const Frame& frame) {
  return frame.code() && frame.code()->description.source->name.starts_with("node:");
}

bool is_javascript(const Code& code) { return code.description.language == &kLanguage; }

// Tools count frames to find their callers, so those that V8 hides are hidden here too.
bool is_shown(const Frame& frame) {
  if (const Code* code = frame.code())
    return is_javascript(*code) ? !is_of_host(frame) : !inspector_of(*code).is_hosts_own(*code);
  std::string_view name = frame.name();
  return !(name.empty() || name == "Function.prototype.call" || name == "Function.prototype.apply" ||
           name == "Reflect.apply" || name == "Reflect.construct");
}

bool is_constructing(const Frame& caller) {
  const Code* code = caller.code();
  if (!code) return caller.name() == "Reflect.construct";
  return is_javascript(*code) && is_construction(*code, caller.instruction().value_or(0));
}

// How a frame is shown depends on what its caller is doing, so each entry is completed at the next frame.
void append_entries(StackWalker walker, size_t limit, std::vector<StackEntry>& entries) {
  for (bool has_callee = false; !walker.done(); walker.advance()) {
    const Frame& frame = walker.frame();
    if (has_callee) {
      entries.back().is_constructor |= is_constructing(frame);
      if (!entries.back().source && is_of_host(frame)) entries.pop_back();
    }
    if (entries.size() >= limit) return;
    has_callee = is_shown(frame);
    if (has_callee) entries.push_back(entry_for(frame));
  }
}

void append_awaiters(Thread& thread, size_t limit, std::vector<StackEntry>& entries) {
  for (const Coroutine* awaiter : find_awaiters(thread, limit - std::min(limit, entries.size()))) {
    const Code& code = code_of(awaiter->function->body);
    if (code.description.source->name.starts_with("node:")) continue;
    uint32_t instruction = code.index_of(awaiter->suspended_at);
    entries.push_back({code.description.name, code.description.source, code.lines[instruction]});
    entries.back().is_async = true;
    locate(entries.back(), code, instruction);
  }
}

// As in Node, only a map that the text names counts.
StackEntry as_shown(Thread& thread, StackEntry entry) {
  const SourceMap* map = Agent::of(thread).maps_stacks && entry.source ? SourceMap::of(*entry.source) : nullptr;
  std::optional<SourcePlace> origin =
      map != nullptr && map->is_named_in_text ? map->origin_of(entry.line, entry.column) : std::nullopt;
  if (!origin) return entry;
  if (entry.column > 0) {
    StackEntry start = start_of_function(entry);
    std::optional<SourcePlace> definition = map->origin_of(start.line, start.column);
    if (definition && !definition->name.empty()) entry.function = definition->name;
  }
  entry.source = origin->source;
  entry.line = origin->line;
  entry.column = origin->column;
  return entry;
}

std::string format_as_shown(Thread& thread, std::span<const StackEntry> entries) {
  if (!Agent::of(thread).maps_stacks) return format_stack(entries);
  std::vector<StackEntry> shown;
  for (const StackEntry& entry : entries) shown.push_back(as_shown(thread, entry));
  return format_stack(shown);
}

std::string_view name_of(const Source& source) {
  if (!source.own_name.empty()) return source.own_name;
  return source.display_name.empty() ? std::string_view("<anonymous>") : source.display_name;
}

std::string format_place(const StackEntry& entry) {
  if (!entry.source) return "<anonymous>";
  const Source& source = *entry.source;
  std::string place = source.origin.empty() || !source.own_name.empty() ? "" : source.origin + ", ";
  place += name_of(source);
  if (entry.line > 0) place += fmt::format(":{}", entry.shown_line());
  if (entry.column > 0) place += fmt::format(":{}", entry.shown_column());
  return place;
}

struct Trace : Object {
  static const ObjectClass kClass;

  std::vector<StackEntry> entries;
  gc::Charge charge;
};

constinit const ObjectClass Trace::kClass = define_class<Trace>("Trace");

Result<Value> access_stack(Thread& thread, Arguments arguments);

// Both the getter and the setter of `stack`. Its state is a Trace at first, and the property's value afterwards.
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
  return from_utf8(thread, text + format_as_shown(thread, trace.entries));
}

Result<Value> access_stack(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  Value error = arguments.receiver();
  if (!error.is_instance()) return Value::undefined();
  if (arguments.size() > 0) {
    TRY(define_own_property(thread, error, names(thread).stack, PropertyDescriptor::of(arguments[0], kHidden)));
    return Value::undefined();
  }
  if (Trace* trace = as<Trace>(self.state(0))) {
    // What a getter of `message` sees, if it reads `stack`.
    self.set_state(thread, 0, from_utf8(thread, peek_stack(thread, *as_instance(error))));
    self.set_state(thread, 0, TRY(compose_stack(thread, error, *trace)));
  }
  if (stack_accessor_of(thread, *as_instance(error)) == &self)
    TRY(define_own_property(thread, error, names(thread).stack, {.value = self.state(0), .writable = true}));
  return self.state(0);
}

}  // namespace

size_t trace_limit(Thread& thread) {
  Value limit = intrinsic(thread, Intrinsic::Error)->find_own(PropertyKey::from_utf8(thread, "stackTraceLimit")).value;
  return limit.is_number() && limit.to_float() > 0 ? static_cast<size_t>(std::min(limit.to_float(), kMaxEntries)) : 0;
}

int64_t StackEntry::shown_line() const { return int64_t{line} + source->line_offset; }
int64_t StackEntry::shown_column() const { return int64_t{column} + (line == 1 ? source->column_offset : 0); }

StackEntry entry_for(const Frame& frame) {
  StackEntry entry{.function = std::string(frame.name())};
  const Code* code = frame.code();
  if (!code) {
    constexpr std::string_view kPrototype = ".prototype";
    if (size_t place = entry.function.find(kPrototype); place != std::string::npos)
      entry.function.erase(place, kPrototype.size());
    entry.name_begin = static_cast<uint32_t>(entry.function.find('.') + 1);
    return entry;
  }
  entry.source = code->description.source;
  entry.line = frame.line().value_or(0);
  if (is_javascript(*code)) locate(entry, *code, frame.instruction().value_or(0));
  return entry;
}

std::vector<StackEntry> capture_stack(Thread& thread, size_t limit, Value above) {
  std::vector<StackEntry> entries;
  StackWalker walker(thread);
  if (Function* function = as<Function>(above); limit == 0 || (function && !skip_through(walker, *function))) return {};
  append_entries(walker, limit, entries);
  for (Thread* resumer = thread.resumer; resumer; resumer = resumer->resumer)
    append_entries(StackWalker(*resumer), limit, entries);
  append_awaiters(thread, limit, entries);
  return entries;
}

std::string format_entry(const StackEntry& entry) {
  if (entry.is_constructor)
    return fmt::format("new {} ({})", entry.function.empty() ? "<anonymous>" : entry.function, format_place(entry));
  std::string lead = entry.is_async ? "async " : "";
  return lead +
         (entry.function.empty() ? format_place(entry) : fmt::format("{} ({})", entry.function, format_place(entry)));
}

// Of nested evaluations, only the outermost has its place named, so that the text stays short.
std::string format_eval_origin(const StackEntry& caller) {
  if (!caller.source->origin.empty() && caller.source->own_name.empty()) return caller.source->origin;
  return fmt::format("eval at {} ({})", caller.function.empty() ? "<anonymous>" : caller.function,
                     format_place(caller));
}

std::string format_stack(std::span<const StackEntry> entries) {
  std::string text;
  for (const StackEntry& entry : entries) text += "\n    at " + format_entry(entry);
  return text;
}

// Of a long line, this shows only the part around the column.
std::string format_excerpt(const StackEntry& place) {
  if (!place.source || place.line <= 0 || place.source->text.empty()) return {};
  std::string_view text = indented_line_of_text(place.source->text, place.line);
  size_t column = std::min(static_cast<size_t>(std::max(place.column, 1) - 1), text.size());
  size_t begin = column > kMaxExcerptLength ? column - kMaxExcerptLength / 2 : 0;
  std::string shown(text.substr(begin, std::max(kMaxExcerptLength, column - begin + 1)));
  std::ranges::replace_if(shown, [](char byte) { return static_cast<uint8_t>(byte) < ' '; }, ' ');
  std::string caret = place.column > 0 ? std::string(column - begin, ' ') + "^\n" : "";
  return fmt::format("{}:{}\n{}\n{}\n", name_of(*place.source), place.shown_line(), shown, caret);
}

void attach_stack(Thread& thread, Object& object, Value above) {
  replace_stack(thread, object, capture_stack(thread, trace_limit(thread), above));
}

void replace_stack(Thread& thread, Object& object, std::span<const StackEntry> entries) {
  auto* trace = create<Trace>(thread, nullptr);
  trace->entries.assign(entries.begin(), entries.end());
  trace->charge.add(heap_of(thread), entries.size_bytes());
  Function* access = Function::create(thread, kAccessStack, {trace});
  object.put_own(thread, names(thread).stack, Accessor::create(thread, access, access), kHidden | kAccessor);
  auto innermost = std::ranges::find_if(entries, [](const StackEntry& entry) { return entry.source != nullptr; });
  if (Error* error = as<Error>(&object); error && innermost != entries.end())
    error->origin = as_shown(thread, *innermost);
}

std::string peek_stack(Thread& thread, const Object& error) {
  Function* accessor = stack_accessor_of(thread, error);
  Value stack = accessor ? accessor->state(0) : error.find_own(names(thread).stack).value;
  if (Trace* trace = as<Trace>(stack)) return describe_error(thread, error) + format_as_shown(thread, trace->entries);
  return stack.is_string() ? to_utf8(thread, stack.as_string()) : "";
}

Thrown throw_in_realm_of_caller(Thread& thread, Intrinsic type, std::string_view message) {
  StackWalker walker(thread);
  walker.advance();
  Realm& realm = walker.done() ? Realm::of(thread) : Realm::of(thread, walker.frame().function());
  return throw_value(thread, Error::create(thread, realm[prototype_of(type)], from_utf8(thread, message)));
}

}  // namespace weft::js
