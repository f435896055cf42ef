#include "vm/js/intl/options.h"

#include <fmt/core.h>

#include "vm/js/builtins/builtins.h"

namespace weft::js::intl {

Result<Options> Options::from(Thread& thread, Value value) {
  if (!value.is_undefined()) TRY(require_object(thread, value));
  Options options;
  options.thread = &thread;
  options.object_ = value;
  return options;
}

Result<Options> Options::coerce(Thread& thread, Value value) {
  return from(thread, value.is_undefined() ? value : TRY(js::to_object(thread, value)));
}

Result<Value> Options::get(std::string_view name) const {
  return object_.is_undefined() ? object_ : js::get(*thread, object_, PropertyKey::from_utf8(*thread, name));
}

Result<std::optional<bool>> Options::flag(std::string_view name) const {
  Value value = TRY(get(name));
  return value.is_undefined() ? std::nullopt : std::optional(to_boolean(value));
}

Result<std::optional<int>> Options::number(std::string_view name, int least, int most) const {
  return to_number(name, TRY(get(name)), least, most);
}

Result<std::optional<int>> Options::to_number(std::string_view name, Value value, int least, int most) const {
  if (value.is_undefined()) return std::optional<int>();
  double number = TRY(js::to_number(*thread, value));
  if (number >= least && number <= most) return std::optional(static_cast<int>(number));
  return throw_range_error(*thread, fmt::format("{} value is out of range.", name));
}

Result<std::string> Options::choice(std::string_view name, Choices choices, std::string_view fallback) const {
  Value value = TRY(get(name));
  if (value.is_undefined()) return std::string(fallback);
  std::string text = TRY(to_utf8_string(*thread, value));
  if (std::ranges::count(choices, text) == 0) return throw_invalid(name, text);
  return text;
}

Result<std::string> Options::text(std::string_view name, bool (*is_valid)(std::string_view)) const {
  Value value = TRY(get(name));
  if (value.is_undefined()) return std::string();
  std::string text = TRY(to_utf8_string(*thread, value));
  if (!is_valid(text)) return throw_invalid(name, text);
  return text;
}

Result<void> Options::skip_matcher() const {
  TRY(choice("localeMatcher", {"lookup", "best fit"}));
  return {};
}

Thrown Options::throw_invalid(std::string_view name, std::string_view value) const {
  return throw_range_error(*thread, fmt::format("Value {} out of range for Intl options property {}", value, name));
}

void Settings::add(std::string_view name, Setting value) {
  const auto* text = std::get_if<std::string>(&value);
  if (!text || !text->empty()) entries_.emplace_back(name, std::move(value));
}

Object* Settings::to_object(Thread& thread) const {
  Object* object = Object::create(thread);
  for (const auto& [name, setting] : entries_) {
    Value value;
    if (const auto* text = std::get_if<std::string>(&setting)) value = from_utf8(thread, *text);
    if (const auto* number = std::get_if<int>(&setting)) value = Value::integer(*number);
    if (const auto* flag = std::get_if<bool>(&setting)) value = Value::boolean(*flag);
    if (const auto* list = std::get_if<Texts>(&setting)) value = to_array(thread, *list);
    define_value(thread, *object, name, value, kPlain);
  }
  return object;
}

Value to_array(Thread& thread, const Texts& texts) {
  Array* array = Array::create(thread, texts.size());
  for (const std::string& text : texts) array->append(thread, from_utf8(thread, text));
  return array;
}

}  // namespace weft::js::intl
