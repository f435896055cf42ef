// The global `console`, and the functions of every other.
#include <fmt/core.h>
#include <unistd.h>
#include <uv.h>

#include "vm/js/builtins/builtins.h"
#include "vm/js/crossing/values.h"
#include "vm/node/host.h"
#include "vm/node/inspect.h"
#include "vm/node/layout.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/threads/binding.h"
#include "vm/stack/debug_probe.h"

namespace weft::js::node {
namespace {

constexpr size_t kMaxTraceLength = 10;

bool wants_colors(int descriptor) {
  if (const char* forced = std::getenv("FORCE_COLOR"))
    return std::string_view(forced) != "0" && std::string_view(forced) != "false";
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") && isatty(descriptor) != 0;
}

// Replaces each lone surrogate in place with U+FFFD, which also takes three bytes.
void replace_surrogates(std::string& text) {
  for (size_t place = 0; (place = text.find('\xed', place)) != std::string::npos; place++)
    if (static_cast<uint8_t>(text[place + 1]) >= 0xa0) text.replace(place, 3, "\xef\xbf\xbd");
}

// The state of one console. Its functions also work when they are called detached, so each holds this state.
struct Console : Object {
  static const ObjectClass kClass;
  static Console& of(Arguments arguments) { return *as<Console>(arguments.callee().state(0)); }

  enum Part : uint8_t { kOwner, kOptionsFor, kPartCount };

  void visit_references(gc::Visitor& visitor) { visitor.slots(parts, kPartCount); }
  Object& owner() const { return *as_instance(parts[kOwner].get()); }

  // Each is nil until there is one: the streams of `process` are made when a script first asks for them.
  static Value stream_in(Thread& thread, const Object& holder, std::string_view name) {
    Value stream = holder.find_own(PropertyKey::from_utf8(thread, name)).value;
    return stream.is_instance() ? stream : Value();
  }
  static Value standard_stream(Thread& thread, int descriptor) {
    return stream_in(thread, *Host::of(thread).process, descriptor == STDOUT_FILENO ? "stdout" : "stderr");
  }
  Value stream_for(Thread& thread, int descriptor) const {
    Value stream = stream_in(thread, owner(), descriptor == STDOUT_FILENO ? "_stdout" : "_stderr");
    return stream.is_nil() ? standard_stream(thread, descriptor) : stream;
  }

  Result<InspectOptions> options_for(Thread& thread, int descriptor) const {
    if (Value choose = parts[kOptionsFor].get(); !choose.is_nil())
      return InspectOptions::read(thread,
                                  TRY(call(thread, choose, Value::undefined(), {stream_for(thread, descriptor)})));
    InspectOptions options = TRY(InspectOptions::defaults(thread));
    options.has_colors |= has_colors[descriptor == STDERR_FILENO];
    return options;
  }

  // Whether output must go through the stream object. A standard stream is bypassed, unless a script has replaced its
  // way of writing, or has corked it.
  static Result<bool> must_use(Thread& thread, Value stream, int descriptor) {
    if (stream.is_nil()) return false;
    if (!stream.is_identical(standard_stream(thread, descriptor))) return true;
    for (std::string_view name : {"write", "_write"})
      if (as_instance(stream)->find_own(PropertyKey::from_utf8(thread, name))) return true;
    return to_boolean(TRY(js::get(thread, stream, PropertyKey::from_utf8(thread, "writableCorked"))));
  }

  Result<Value> write(Thread& thread, int descriptor, std::string text, bool has_raw_bytes = false) const {
    if (is_piped(thread, descriptor))  // Then the stream must be made.
      TRY(js::get(thread, Host::of(thread).process,
                  PropertyKey::from_utf8(thread, descriptor == STDOUT_FILENO ? "stdout" : "stderr")));
    Value stream = stream_for(thread, descriptor);
    if (TRY(must_use(thread, stream, descriptor))) {
      String* line = from_utf8(thread, text);
      if (has_raw_bytes && line->is_wide()) line->set(String::kRawBytes);
      return call_script(thread, "internal/console/output", "write", {stream, line, Value::boolean(ignores_errors)});
    }
    if (has_raw_bytes)
      text = string_to_shared(thread, from_utf8(thread, text))->view();
    else
      replace_surrogates(text);
    write_output(descriptor, text);
    return Value::undefined();
  }

  Result<Value> print(Thread& thread, int descriptor, std::string text, bool has_raw_bytes = false) const {
    if (indentation > 0) text = std::string(indentation, ' ') + indent_lines(text, indentation);
    return write(thread, descriptor, std::move(text += '\n'), has_raw_bytes);
  }

  // Through the owner's method, which a program or a subclass may have replaced.
  Result<Value> forward(Thread& thread, std::string_view method, std::span<const Value> values) const {
    TRY(call(thread, TRY(js::get(thread, &owner(), PropertyKey::from_utf8(thread, method))), &owner(), values));
    return Value::undefined();
  }

  Slot parts[kPartCount];   // The object that scripts see, and a function that gives `inspect` options for a stream.
  bool has_colors[2] = {};  // For the global console, which has no such function.
  bool ignores_errors = true;
  size_t indentation = 0;
  size_t group_indentation = 2;
  std::map<std::string, uint64_t> counts, start_times;
};

constinit const ObjectClass Console::kClass = define_class<Console>("Object");

// A debugger hears only of the global console.
void tell_debugger(Thread& thread, Arguments arguments, std::span<const Value> values) {
  DebugProbe* probe = thread.runtime->debug_probe;
  if (probe == nullptr || !Console::of(arguments).parts[Console::kOptionsFor].get().is_nil()) return;
  std::string_view name = arguments.callee().native()->name;
  probe->on_console({name.substr(name.find('.') + 1), values, kLanguage});
}

template <int kDescriptor>
Result<Value> print(Thread& thread, Arguments arguments) {
  tell_debugger(thread, arguments, arguments.from(0));
  const Console& console = Console::of(arguments);
  InspectOptions options = TRY(console.options_for(thread, kDescriptor));
  bool has_raw_bytes = std::ranges::any_of(
      arguments.from(0), [](Value value) { return value.is_string() && value.as_string()->has(String::kRawBytes); });
  return console.print(thread, kDescriptor, TRY(format_values(thread, arguments.from(0), options)), has_raw_bytes);
}

Result<Value> warn(Thread& thread, const std::string& message) {
  TRY(invoke(thread, Host::of(thread).process, PropertyKey::from_utf8(thread, "emitWarning"),
             {from_utf8(thread, message)}));
  return Value::undefined();
}

Result<Value> assert_true(Thread& thread, Arguments arguments) {
  if (to_boolean(arguments[0])) return Value::undefined();
  ValueList values;
  std::string detail = arguments.size() > 1 ? ": " + TRY(to_utf8_string(thread, arguments[1])) : "";
  values.append(thread, from_utf8(thread, "Assertion failed" + detail));
  for (Value value : arguments.from(2)) values.append(thread, value);
  return Console::of(arguments).forward(thread, "warn", values);
}

Result<Value> trace(Thread& thread, Arguments arguments) {
  const Console& console = Console::of(arguments);
  std::string message = TRY(format_values(thread, arguments.from(0), TRY(console.options_for(thread, STDERR_FILENO))));
  std::string stack = format_stack(capture_stack(thread, kMaxTraceLength, &arguments.callee()));
  Value text = from_utf8(thread, (message.empty() ? "Trace" : "Trace: " + message) + stack);
  return console.forward(thread, "error", {&text, 1});
}

Result<Value> dir(Thread& thread, Arguments arguments) {
  tell_debugger(thread, arguments, std::array{arguments[0]});
  const Console& console = Console::of(arguments);
  InspectOptions options = TRY(console.options_for(thread, STDOUT_FILENO));
  options.calls_custom = false;
  TRY(options.override_with(thread, arguments[1]));
  return console.print(thread, STDOUT_FILENO, TRY(inspect(thread, arguments[0], options)));
}

Result<Value> table(Thread& thread, Arguments arguments) {
  const Console& console = Console::of(arguments);
  Value has_colors = Value::boolean(TRY(console.options_for(thread, STDOUT_FILENO)).has_colors);
  Value shown =
      TRY(call_script(thread, "internal/console/table", "drawTable", {arguments[0], arguments[1], has_colors}));
  return console.forward(thread, "log", {&shown, 1});
}

// Clears the screen, if the output is a terminal.
Result<Value> clear(Thread& thread, Arguments arguments) {
  const Console& console = Console::of(arguments);
  Value stream = console.stream_for(thread, STDOUT_FILENO);
  bool is_terminal = stream.is_nil() ? isatty(STDOUT_FILENO) != 0
                                     : to_boolean(TRY(get(thread, stream, PropertyKey::from_utf8(thread, "isTTY"))));
  const char* terminal = std::getenv("TERM");
  if (!is_terminal || (terminal && std::string_view(terminal) == "dumb")) return Value::undefined();
  return console.write(thread, STDOUT_FILENO, "\x1b[1;1H\x1b[0J");
}

// For the methods that matter only to Node's inspector.
Result<Value> ignore(Thread&, Arguments) { return Value::undefined(); }

Result<Value> group(Thread& thread, Arguments arguments) {
  Console& console = Console::of(arguments);
  if (arguments.size() > 0) TRY(console.forward(thread, "log", arguments.from(0)));
  console.indentation += console.group_indentation;
  return Value::undefined();
}

Result<Value> group_end(Thread&, Arguments arguments) {
  Console& console = Console::of(arguments);
  console.indentation -= std::min(console.indentation, console.group_indentation);
  return Value::undefined();
}

Result<std::string> label_of(Thread& thread, Arguments arguments) {
  return arguments[0].is_undefined() ? std::string("default") : to_utf8_string(thread, arguments[0]);
}

Result<Value> count(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  Console& console = Console::of(arguments);
  Value text = from_utf8(thread, fmt::format("{}: {}", label, ++console.counts[label]));
  return console.forward(thread, "log", {&text, 1});
}

Result<Value> count_reset(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  if (Console::of(arguments).counts.erase(label) > 0) return Value::undefined();
  return warn(thread, fmt::format("Count for '{}' does not exist", label));
}

Result<Value> start_timer(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  if (Console::of(arguments).start_times.emplace(label, uv_hrtime()).second) return Value::undefined();
  return warn(thread, fmt::format("Label '{}' already exists for console.time()", label));
}

std::string describe_duration(uint64_t nanoseconds) {
  constexpr uint64_t kSecond = 1000, kMinute = 60 * kSecond, kHour = 60 * kMinute;
  uint64_t microseconds = nanoseconds / 1000, time = microseconds / 1000;
  if (time < kSecond) return fmt::format("{}ms", static_cast<double>(microseconds) / 1000);
  if (time < kMinute) return fmt::format("{}.{:03}s", time / kSecond, time % kSecond);
  std::string seconds = fmt::format("{:02}.{:03}", time % kMinute / kSecond, time % kSecond);
  if (time < kHour) return fmt::format("{}:{} (m:ss.mmm)", time / kMinute, seconds);
  return fmt::format("{}:{:02}:{} (h:mm:ss.mmm)", time / kHour, time % kHour / kMinute, seconds);
}

template <bool kEnds>
Result<Value> report_timer(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  Console& console = Console::of(arguments);
  auto start = console.start_times.find(label);
  if (start == console.start_times.end())
    return warn(thread, fmt::format("No such label '{}' for console.{}()", label, kEnds ? "timeEnd" : "timeLog"));
  ValueList values;
  for (const std::string& text : {std::string("%s: %s"), label, describe_duration(uv_hrtime() - start->second)})
    values.append(thread, from_utf8(thread, text));
  if (kEnds)
    console.start_times.erase(start);
  else
    for (Value value : arguments.from(1)) values.append(thread, value);
  return console.forward(thread, "log", values);
}

constexpr Native kFunctions[] = {
    {"console.log", print<STDOUT_FILENO>},
    {"console.info", print<STDOUT_FILENO>},
    {"console.debug", print<STDOUT_FILENO>},
    {"console.warn", print<STDERR_FILENO>},
    {"console.error", print<STDERR_FILENO>},
    {"console.assert", assert_true},
    {"console.trace", trace},
    {"console.dir", dir},
    {"console.dirxml", print<STDOUT_FILENO>},
    {"console.table", table},
    {"console.clear", clear},
    {"console.group", group},
    {"console.groupCollapsed", group},
    {"console.groupEnd", group_end},
    {"console.count", count},
    {"console.countReset", count_reset},
    {"console.time", start_timer},
    {"console.timeLog", report_timer<false>},
    {"console.timeEnd", report_timer<true>},
    {"console.timeStamp", ignore},
    {"console.profile", ignore},
    {"console.profileEnd", ignore},
};

void define_functions(Thread& thread, Object& console, Console& state) {
  for (const Native& native : kFunctions)
    define_value(thread, console, native.key(), Function::create(thread, native, {&state}), kPlain);
}

}  // namespace

Value create_console(Thread& thread, Value owner, Value options_for, Value group_indentation, bool ignores_errors) {
  auto* state = create<Console>(thread, nullptr);
  Object* console = Object::create(thread);
  state->parts[Console::kOwner].initialize(heap_of(thread), owner.is_instance() ? owner : console);
  if (owner.is_instance()) {
    state->parts[Console::kOptionsFor].initialize(heap_of(thread), options_for);
    state->group_indentation = static_cast<size_t>(group_indentation.to_float());
    state->ignores_errors = ignores_errors;
  }
  define_functions(thread, *console, *state);
  return console;
}

void install_console(Thread& thread) {
  Object& console = *define_namespace(thread, "console");
  auto* state = create<Console>(thread, nullptr);
  state->parts[Console::kOwner].initialize(heap_of(thread), &console);
  state->has_colors[0] = wants_colors(STDOUT_FILENO);
  state->has_colors[1] = wants_colors(STDERR_FILENO);
  define_functions(thread, console, *state);
  define_lazily(thread, console, "internal/console/class", {"Console"}, kPlain);
  define_lazily(thread, console, "internal/console/output", {"_stdout", "_stderr"});
}

}  // namespace weft::js::node
