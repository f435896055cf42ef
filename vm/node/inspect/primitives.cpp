// Strings, numbers and keys, and the colours of all.
#include <fmt/core.h>

#include <algorithm>

#include "vm/node/host.h"
#include "vm/node/inspect/inspector.h"

namespace weft::js::node {
namespace {

constexpr std::string_view kStylesModule = "internal/inspect/styles";

struct DefaultStyle {
  std::string_view name;
  int on, off;  // The terminal's codes.
};
constexpr DefaultStyle kStyles[] = {{"special", 36, 39},   {"number", 33, 39}, {"bigint", 33, 39}, {"boolean", 33, 39},
                                    {"undefined", 90, 39}, {"null", 1, 22},    {"string", 32, 39}, {"symbol", 32, 39},
                                    {"date", 35, 39},      {"regexp", 31, 39}, {"module", 4, 24},  {"name", 0, 0}};

// A mark of 0 is none.
std::string escape(std::string_view text, char mark) {
  constexpr std::u32string_view kControls = U"\b\t\n\f\r\\";
  std::string escaped;
  escaped.reserve(text.size() + 2);
  while (!text.empty()) {
    char32_t code = take_utf8(text);
    if (size_t control = kControls.find(code); control != std::u32string_view::npos)
      escaped += {'\\', "btnfr\\"[control]};
    else if (code < ' ' || (code >= 0x7f && code < 0xa0))
      escaped += fmt::format("\\x{:02X}", uint32_t{code});
    else if (code == static_cast<char32_t>(mark))
      escaped += {'\\', mark};
    else if (is_surrogate(code))
      escaped += fmt::format("\\u{:x}", uint32_t{code});
    else
      append_utf8(escaped, code);
  }
  return escaped;
}

std::string quote(std::string_view text) {
  auto lacks = [&](std::string_view part) { return text.find(part) == std::string_view::npos; };
  char mark = lacks("'") ? '\'' : lacks("\"") ? '"' : lacks("`") && lacks("${") ? '`' : '\'';
  return mark + escape(text, mark) + mark;
}

std::string quote(StringView units) { return quote(std::string_view(to_utf8(units, LoneSurrogates::Encode))); }

// Groups the digits in threes, outwards from the decimal point.
std::string separate_digits(std::string numeral) {
  if (numeral.find_first_not_of("-0123456789.") != std::string::npos) return numeral;
  size_t point = std::min(numeral.find('.'), numeral.size()), first = numeral.starts_with('-') ? 1 : 0;
  std::string separated;
  for (size_t index = 0; index < numeral.size(); index++) {
    bool starts_group =
        index < point ? index > first && (point - index) % 3 == 0 : index > point + 1 && (index - point - 1) % 3 == 0;
    if (starts_group) separated += '_';
    separated += numeral[index];
  }
  return separated;
}

bool is_identifier(std::string_view text) {
  auto is_word = [](char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_'; };
  return !text.empty() && std::isdigit(static_cast<uint8_t>(text[0])) == 0 && std::ranges::all_of(text, is_word);
}

}  // namespace

size_t to_size(double number) {
  return number > 0 ? static_cast<size_t>(std::min<double>(number, kMaxSafeInteger)) : 0;
}

std::string counted(uint64_t count, std::string_view what) {
  return fmt::format("{} {}{}", count, what, count == 1 ? "" : "s");
}

std::string text_of(Thread& thread, String* string) { return to_utf8(view_of(thread, string), LoneSurrogates::Encode); }

Result<std::string> to_text(Thread& thread, Value value) {
  return value.is_symbol() ? describe(thread, value) : text_of(thread, TRY(to_string(thread, value)));
}

Result<std::string> string_property(Thread& thread, Value object, PropertyKey key) {
  Value value = TRY(get(thread, object, key));
  return value.is_string() ? text_of(thread, value.as_string()) : "";
}

// Once a script could have changed the tables of styles, they are read in place of the defaults.
Result<std::string> Inspector::paint(std::string text, Style style) {
  const DefaultStyle& known = kStyles[static_cast<size_t>(style)];
  Value stylize = options_.stylize;
  if (options_.has_colors) {
    CoreModules& core = Host::of(thread_).loader.core;
    if (!core.is_loaded(kStylesModule))
      return known.on == 0 ? text : fmt::format("\x1b[{}m{}\x1b[{}m", known.on, text, known.off);
    stylize = TRY(core.get_export(thread_, kStylesModule, "stylize"));
  }
  if (stylize.is_undefined()) return text;
  Value plain = from_utf8(thread_, text);
  return to_text(thread_, TRY(call(thread_, stylize, Value::undefined(), {plain, from_utf8(thread_, known.name)})));
}

Result<std::string> Inspector::show_primitive(Value value) {
  if (value.is_string()) return show_string(view_of(thread_, value.as_string()));
  if (value.is_nullish()) return value.is_null() ? paint("null", Style::Null) : paint("undefined", Style::Undefined);
  if (value.is_float() && value.as_float() == 0 && std::signbit(value.as_float())) return paint("-0", Style::Number);
  std::string text = TRY(to_text(thread_, value));
  if (value.is_symbol()) return paint(std::move(text), Style::Symbol);
  if (value.is_boolean()) return paint(std::move(text), Style::Boolean);
  if (options_.separates_digits) text = separate_digits(std::move(text));
  return value.is_bigint() ? paint(text + 'n', Style::BigInt) : paint(std::move(text), Style::Number);
}

// A long string is broken after each of its lines.
Result<std::string> Inspector::show_string(StringView units) {
  constexpr size_t kMargin = 4, kMinBroken = 17;
  std::string trailer;
  if (size_t limit = to_size(options_.max_characters); units.size() > limit) {
    trailer = "... " + counted(units.size() - limit, "more character");
    units = units.slice(0, limit);
  }
  bool breaks = !options_.is_packed && units.size() >= kMinBroken &&
                units.size() + indentation_ + kMargin > to_size(options_.line_width);
  std::string text;
  size_t begin = 0;
  for (size_t end = 1; breaks && end < units.size(); end++) {
    if (units[end - 1] != '\n') continue;
    text += TRY(paint(quote(units.slice(std::exchange(begin, end), end)), Style::String));
    text.append(" +\n").append(indentation_ + kIndentation, ' ');
  }
  return text + TRY(paint(quote(units.slice(begin, units.size())), Style::String)) + trailer;
}

Result<std::string> Inspector::show_key(PropertyKey key, bool is_enumerable) {
  std::string text = TRY(to_text(thread_, key.to_value(thread_)));
  if (key.is_symbol()) return '[' + TRY(paint(escape(text, '\''), Style::Symbol)) + ']';
  if (text == "__proto__") return std::string("['__proto__']");
  if (!is_enumerable) return '[' + escape(text, '\'') + ']';
  return is_identifier(text) ? paint(std::move(text), Style::Name)
                             : paint(quote(std::string_view(text)), Style::String);
}

}  // namespace weft::js::node
