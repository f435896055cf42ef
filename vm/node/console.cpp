// The global `console`, others of its kind, and their format strings.
#include <fmt/core.h>
#include <unistd.h>
#include <uv.h>

#include "vm/js/builtins/builtins.h"
#include "vm/node/files.h"
#include "vm/node/host.h"
#include "vm/node/inspect.h"
#include "vm/node/layout.h"

namespace weft::js::node {
namespace {

constexpr size_t kMaxTraceLength = 10;

// The stream of `process`, if a script has given it another `write`.
Object* intercepted_stream(Thread& thread, int descriptor) {
  PropertyKey name = PropertyKey::from_utf8(thread, descriptor == STDOUT_FILENO ? "stdout" : "stderr");
  Value stream = Host::of(thread).process->find_own(name).value;
  bool is_intercepted =
      stream.is_js_object() && stream.as_js_object()->find_own(PropertyKey::from_utf8(thread, "write"));
  return is_intercepted ? stream.as_js_object() : nullptr;
}

bool wants_colors(int descriptor) {
  if (const char* forced = std::getenv("FORCE_COLOR"))
    return std::string_view(forced) != "0" && std::string_view(forced) != "false";
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") && isatty(descriptor) != 0;
}

// Its functions work apart from it, so each has this for its state.
struct Console : Object {
  static const ObjectClass kClass;
  static Console& of(Arguments arguments) { return *as<Console>(arguments.callee().state(0)); }

  void visit_references(gc::Visitor& visitor) { visitor.slots(streams, std::size(streams)); }

  Result<Value> print(Thread& thread, int descriptor, const std::string& text) const {
    std::string lines =
        std::string(indentation, ' ') + (indentation == 0 ? text : indent_lines(text, indentation)) + '\n';
    Value given = streams[descriptor == STDERR_FILENO].get();
    if (Object* stream = given.is_js_object() ? given.as_js_object() : intercepted_stream(thread, descriptor))
      TRY(invoke(thread, stream, PropertyKey::from_utf8(thread, "write"), {from_utf8(thread, lines)}));
    else
      write_output(descriptor, lines);
    return Value::undefined();
  }

  Slot streams[2];  // For output and for errors. The global one has none.
  bool has_colors[2] = {};
  size_t indentation = 0;
  std::map<std::string, uint64_t> counts, start_times;
};

constinit const ObjectClass Console::kClass = define_class<Console>("Object");

Result<Value> call_global(Thread& thread, std::initializer_list<std::string_view> path, Value argument) {
  Value function = Realm::of(thread).global;
  for (std::string_view name : path) function = TRY(get(thread, function, PropertyKey::from_utf8(thread, name)));
  return call(thread, function, Value::undefined(), {argument});
}

Result<std::string> format_as_string(Thread& thread, Value value) {
  if (value.is_string()) return to_utf8(thread, value.as_string());
  Function* method =
      value.is_js_object() ? as<Function>(value.as_js_object()->peek(names(thread).to_string).value) : nullptr;
  return is_callable(value) || (method && !method->native()) ? to_utf8_string(thread, value)
                                                             : inspect(thread, value, {.depth = 0});
}

Result<std::string> format_as_json(Thread& thread, Value value) {
  Completion text = attempt(thread, [&] { return call_global(thread, {"JSON", "stringify"}, value); });
  if (!text.is_abrupt) return to_utf8_string(thread, text.value);
  if (const Error* error = as<Error>(text.value);
      error && describe_error(thread, *error).find("circular") != std::string::npos)
    return std::string("[Circular]");
  return throw_value(thread, text.value);
}

Result<std::string> format_one(Thread& thread, char conversion, Value value) {
  constexpr double kDeep = 4;
  switch (conversion) {
    case 's': return format_as_string(thread, value);
    case 'j': return format_as_json(thread, value);
    case 'o': return inspect(thread, value, {.depth = kDeep, .shows_hidden = true});
    case 'O': return inspect(thread, value);
    case 'c': return std::string();
    default: break;
  }
  if (value.is_symbol()) return std::string("NaN");
  if (value.is_bigint() && conversion != 'f') return inspect(thread, value);
  return inspect(thread, TRY(call_global(thread,
                                         {conversion == 'd'   ? "Number"
                                          : conversion == 'i' ? "parseInt"
                                                              : "parseFloat"},
                                         value)));
}

// Takes the values that it uses.
Result<std::string> substitute(Thread& thread, std::string_view pattern, std::span<const Value>& values) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); i++) {
    char conversion = pattern[i] == '%' && i + 1 < pattern.size() ? pattern[i + 1] : ' ';
    if (!values.empty() && std::string_view("sdifjoOc").find(conversion) != std::string_view::npos) {
      text += TRY(format_one(thread, pattern[++i], values.front()));
      values = values.subspan(1);
    } else {
      text += pattern[conversion == '%' ? ++i : i];
    }
  }
  return text;
}

template <int kDescriptor>
Result<Value> print(Thread& thread, Arguments arguments) {
  InspectOptions options = TRY(InspectOptions::defaults(thread));
  options.has_colors |= Console::of(arguments).has_colors[kDescriptor == STDERR_FILENO];
  return Console::of(arguments).print(thread, kDescriptor, TRY(format_values(thread, arguments.from(0), options)));
}

Result<std::string> headed(Thread& thread, std::string heading, std::span<const Value> values) {
  return values.empty() ? heading : heading + ": " + TRY(format_values(thread, values));
}

Result<Value> assert_true(Thread& thread, Arguments arguments) {
  if (to_boolean(arguments[0])) return Value::undefined();
  return Console::of(arguments).print(thread, STDERR_FILENO,
                                      TRY(headed(thread, "Assertion failed", arguments.from(1))));
}

Result<Value> trace(Thread& thread, Arguments arguments) {
  std::string stack = format_stack(capture_stack(thread, kMaxTraceLength, &arguments.callee()));
  return Console::of(arguments).print(thread, STDERR_FILENO, TRY(headed(thread, "Trace", arguments.from(0))) + stack);
}

Result<Value> dir(Thread& thread, Arguments arguments) {
  InspectOptions options = TRY(InspectOptions::read(thread, arguments[1]));
  return Console::of(arguments).print(thread, STDOUT_FILENO, TRY(inspect(thread, arguments[0], options)));
}

Result<Value> table(Thread& thread, Arguments arguments) {
  if (!is_object(arguments[0])) return print<STDOUT_FILENO>(thread, arguments);
  Value draw = TRY(Host::of(thread).loader.core.get_export(thread, "internal/console", "drawTable"));
  Value text = TRY(call(thread, draw, Value::undefined(), {arguments[0], arguments[1]}));
  return Console::of(arguments).print(thread, STDOUT_FILENO, TRY(to_utf8_string(thread, text)));
}

// It is for a terminal to forget.
Result<Value> clear(Thread&, Arguments arguments) {
  if (!Console::of(arguments).streams[0].get().is_js_object() && isatty(STDOUT_FILENO) != 0)
    write_output(STDOUT_FILENO, "\x1b[1;1H\x1b[0J");
  return Value::undefined();
}

// Node's inspector would act on it.
Result<Value> ignore(Thread&, Arguments) { return Value::undefined(); }

Result<Value> group(Thread& thread, Arguments arguments) {
  if (arguments.size() > 0) TRY(print<STDOUT_FILENO>(thread, arguments));
  Console::of(arguments).indentation += 2;
  return Value::undefined();
}

Result<Value> group_end(Thread&, Arguments arguments) {
  size_t& indentation = Console::of(arguments).indentation;
  indentation -= std::min<size_t>(indentation, 2);
  return Value::undefined();
}

Result<std::string> label_of(Thread& thread, Arguments arguments) {
  return arguments[0].is_undefined() ? std::string("default") : to_utf8_string(thread, arguments[0]);
}

Result<Value> count(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  Console& console = Console::of(arguments);
  return console.print(thread, STDOUT_FILENO, fmt::format("{}: {}", label, ++console.counts[label]));
}

Result<Value> count_reset(Thread& thread, Arguments arguments) {
  Console::of(arguments).counts.erase(TRY(label_of(thread, arguments)));
  return Value::undefined();
}

Result<Value> start_timer(Thread& thread, Arguments arguments) {
  Console::of(arguments).start_times.emplace(TRY(label_of(thread, arguments)), uv_hrtime());
  return Value::undefined();
}

template <bool kEnds>
Result<Value> report_timer(Thread& thread, Arguments arguments) {
  std::string label = TRY(label_of(thread, arguments));
  Console& console = Console::of(arguments);
  auto start = console.start_times.find(label);
  if (start == console.start_times.end())
    return console.print(thread, STDERR_FILENO, fmt::format("Warning: No such label '{}'", label));
  double milliseconds = static_cast<double>(uv_hrtime() - start->second) / 1e6;
  if (kEnds) console.start_times.erase(start);
  return console.print(thread, STDOUT_FILENO,
                       milliseconds < 1000 ? fmt::format("{}: {:.3f}ms", label, milliseconds)
                                           : fmt::format("{}: {:.3f}s", label, milliseconds / 1000));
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

Result<std::string> format_values(Thread& thread, std::span<const Value> values, const InspectOptions& options) {
  std::string text;
  bool is_first = true;
  if (values.size() > 1 && values[0].is_string()) {
    std::string pattern = to_utf8(thread, values[0].as_string());
    values = values.subspan(1);
    text = TRY(substitute(thread, pattern, values));
    is_first = false;
  }
  for (Value value : values) {
    if (!std::exchange(is_first, false)) text += ' ';
    text += value.is_string() ? to_utf8(thread, value.as_string()) : TRY(inspect(thread, value, options));
  }
  return text;
}

Value create_console(Thread& thread, Value output, Value errors) {
  auto* state = create<Console>(thread, nullptr);
  state->streams[0].set_unlogged(output);
  state->streams[1].set_unlogged(errors);
  Object* console = Object::create(thread);
  define_functions(thread, *console, *state);
  return console;
}

void install_console(Thread& thread) {
  Object& console = *define_namespace(thread, "console");
  auto* state = create<Console>(thread, nullptr);
  state->has_colors[0] = wants_colors(STDOUT_FILENO);
  state->has_colors[1] = wants_colors(STDERR_FILENO);
  define_functions(thread, console, *state);
  define_lazily(thread, console, "internal/console", {"Console"});
}

}  // namespace weft::js::node
