// JavaScript's values as text, for the debugger and for heap snapshots.
#include <fmt/core.h>

#include <cmath>

#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/regexp.h"
#include "vm/js/inspection/inspector.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::js {
namespace {

constexpr JsInspector kInspector;

std::string heading_of(Thread& thread, Value value) {
  if (Proxy::from(value) != nullptr) return "Proxy";
  std::string name = constructor_name(thread, *as_instance(value));
  if (const auto* array = as<Array>(value)) return fmt::format("{}({})", name, array->length);
  if (const auto* array = TypedArray::from(value)) return fmt::format("{}({})", name, array->length);
  if (const Collection* collection = as_map_or_set(value)) return fmt::format("{}({})", name, collection->table.size());
  return name == "Object" ? "" : name;
}

// To flatten a rope would allocate, so only its first part is shown.
std::string start_of(const String* string) {
  while (is_rope(string)) string = static_cast<const Rope*>(string)->left;
  if (is_kind(*string, CellKind::Symbol)) {
    const String* description = static_cast<const Symbol*>(string)->description;
    return description != nullptr ? start_of(description) : "";
  }
  if (!string->is_wide()) return inspection::guess_text(string->view());
  return to_utf8(StringView(*string).slice(0, std::min<size_t>(string->length, inspection::kListedLength)));
}

Inspector::CellLabel label_instance(Thread& thread, Object& object) {
  const ArrayBuffer* buffer = ArrayBuffer::from(object.value());
  Inspector::CellLabel label{.name = object.object_class().name,
                             .outside_bytes = buffer != nullptr ? buffer->byte_length : 0,
                             .holds_weakly = object.object_class().trace_weakly != nullptr};
  for (const Object* link = object.prototype(); link != nullptr && !label.named_after; link = link->prototype()) {
    Value constructor = link->find_own(names(thread).constructor).value;
    if (constructor.is_callable_instance()) label.named_after = weft::Function::of(constructor)->executable;
  }
  return label;
}

}  // namespace

const Inspector& Language::inspector() const { return kInspector; }

std::string JsInspector::type_name(Thread& thread, Value value) const {
  if (value.is_instance()) return constructor_name(thread, *as_instance(value));
  return value.is_nil() ? "" : Inspector::type_name(thread, value);
}

std::optional<Inspector::Outline> JsInspector::outline(Thread& thread, Value value) const {
  if (!value.is_instance()) return Inspector::outline(thread, value);
  bool is_function = value.is_callable_instance() && Proxy::from(value) == nullptr;
  if (is_function || as<Error>(value) != nullptr || as<RegExp>(value) != nullptr) return std::nullopt;
  bool is_list = as<Array>(value) != nullptr || TypedArray::from(value) != nullptr;
  return Outline{.heading = heading_of(thread, value), .brackets = is_list ? "[]" : "{}"};
}

std::string JsInspector::describe(Thread& thread, Value value) const {
  if (value.is_callable_instance() || is_foreign(value)) return Inspector::describe(thread, value);
  if (as<Error>(value) != nullptr) return describe_error(thread, *as_instance(value));
  if (const auto* regexp = as<RegExp>(value))
    return fmt::format("/{}/{}", to_utf8(thread, regexp->compiled->source), regexp->compiled->flag_letters->view());
  if (value.is_nil()) return "<empty>";
  if (value.is_accessor()) return "<getter or setter>";
  if (value.is_float() && value.as_float() == 0 && std::signbit(value.as_float())) return "-0";
  return js::describe(thread, value) + (value.is_bigint() ? "n" : "");
}

std::string JsInspector::quote(Thread& thread, String& string, size_t max_characters) const {
  StringView units = view_of(thread, &string);
  units = units.slice(0, std::min(units.size(), 2 * (max_characters + 1)));  // A character may take two.
  return inspection::quote_utf8(to_utf8(units, LoneSurrogates::Encode), string.length, max_characters,
                                [](uint32_t code) { return fmt::format("\\u{:04x}", code); });
}

std::string JsInspector::text_of(Thread& thread, String& string) const { return to_utf8(thread, &string); }

std::optional<Inspector::CellLabel> JsInspector::label(Thread& thread, gc::Cell& cell) const {
  switch (static_cast<CellKind>(cell.kind)) {
    case CellKind::WideString:
    case CellKind::Rope:
    case CellKind::Symbol: return CellLabel{.name = start_of(static_cast<String*>(&cell))};
    case CellKind::Object:
    case CellKind::Array:
    case CellKind::SpecialObject:
      if (static_cast<weft::Object&>(cell).shape->object_class == nullptr) return std::nullopt;
      return label_instance(thread, static_cast<Object&>(cell));
    default: return std::nullopt;
  }
}

}  // namespace weft::js
