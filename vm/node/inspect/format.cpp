// `util.format`, with its conversions such as %s.
#include "vm/js/builtins/json.h"
#include "vm/js/runtime/memory.h"
#include "vm/node/host.h"
#include "vm/node/inspect/inspector.h"
#include "vm/node/proxies.h"

namespace weft::js::node {
namespace {

// Whether the program, and not the language, has said how the object becomes a string.
bool has_own_conversion(Thread& thread, Value value) {
  value = behind_proxies(value);
  if (!value.is_instance()) return false;
  for (PropertyKey key : {names(thread).to_string, names(thread).symbol_to_primitive}) {
    const Object* holder = as_instance(value);
    while (holder && !holder->find_own(key)) holder = holder->prototype();
    if (!holder || !is_callable(holder->find_own(key).value)) continue;
    if (holder == as_instance(value) || !is_builtin_class(holder->find_own(names(thread).constructor).value))
      return true;
  }
  return false;
}

Result<std::string> format_number(Thread& thread, Value number, const InspectOptions& options) {
  return inspect(thread, number, {.separates_digits = options.separates_digits});
}

Result<std::string> format_as_string(Thread& thread, Value value, InspectOptions options) {
  if (value.is_number() || value.is_bigint()) return format_number(thread, value, options);
  if (!is_object(value) || is_callable(value) || has_own_conversion(thread, value)) return to_text(thread, value);
  options.depth = 0;
  options.has_colors = options.is_packed = false;
  options.levels_on_one_line = InspectOptions().levels_on_one_line;
  return inspect(thread, value, options);
}

Result<std::string> format_as_json(Thread& thread, Value value) {
  Completion text =
      attempt(thread, [&] { return stringify_json(thread, value, Value::undefined(), Value::undefined()); });
  if (!text.is_abrupt) return to_text(thread, text.value);
  const Error* error = as<Error>(text.value);
  if (error && describe_error(thread, *error).starts_with("TypeError: Converting circular structure"))
    return std::string("[Circular]");
  return throw_value(thread, text.value);
}

Result<std::string> format_one(Thread& thread, char conversion, Value value, InspectOptions options) {
  constexpr double kDeep = 4;
  switch (conversion) {
    case 's': return format_as_string(thread, value, options);
    case 'j': return format_as_json(thread, value);
    case 'c': return std::string();
    case 'o':
      options.depth = kDeep;
      options.shows_hidden = options.shows_proxies = true;
      return inspect(thread, value, options);
    case 'O': return inspect(thread, value, options);
    default: break;
  }
  if (value.is_symbol()) return std::string("NaN");
  if (value.is_bigint() && conversion != 'f') return format_number(thread, value, options);
  std::string_view name = conversion == 'd' ? "Number" : conversion == 'i' ? "parseInt" : "parseFloat";
  Value convert = Host::of(thread).loader.core.first_global(name);
  return format_number(thread, TRY(call(thread, convert, Value::undefined(), {value})), options);
}

// Takes the values that it uses.
Result<std::string> substitute(Thread& thread, std::string_view pattern, std::span<const Value>& values,
                               const InspectOptions& options) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); i++) {
    char conversion = pattern[i] == '%' && i + 1 < pattern.size() ? pattern[i + 1] : ' ';
    if (!values.empty() && std::string_view("sdifjoOc").find(conversion) != std::string_view::npos) {
      text += TRY(format_one(thread, pattern[++i], values.front(), options));
      values = values.subspan(1);
    } else {
      text += pattern[conversion == '%' ? ++i : i];
    }
  }
  return text;
}

}  // namespace

Result<std::string> format_values(Thread& thread, std::span<const Value> values, const InspectOptions& options) {
  std::string text;
  bool is_first = true;
  if (values.size() > 1 && values[0].is_string()) {
    std::string pattern = text_of(thread, values[0].as_string());
    values = values.subspan(1);
    text = TRY(substitute(thread, pattern, values, options));
    is_first = false;
  }
  for (Value value : values) {
    if (!std::exchange(is_first, false)) text += ' ';
    text += value.is_string() ? text_of(thread, value.as_string()) : TRY(inspect(thread, value, options));
    if (text.size() > kMaxStringLength) return throw_range_error(thread, "Invalid string length");
    TRY(require_memory(thread, text.size()));
  }
  return text;
}

}  // namespace weft::js::node
