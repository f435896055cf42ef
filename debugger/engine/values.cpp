#include "debugger/engine/values.h"

#include <fmt/core.h>

#include <cmath>

#include "debugger/engine/children.h"
#include "vm/bytecode/code.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/regexp.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/lua/numbers.h"
#include "vm/lua/semantics.h"

namespace weft::debugger {
namespace {

constexpr size_t kPreviewedChildren = 5, kPreviewedLength = 30;

void append_escaped(std::string& text, char32_t code, LanguageId language) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t", kLetters = "\"\\nrt";
  size_t special = code < 0x80 ? kSpecial.find(static_cast<char>(code)) : kSpecial.npos;
  if (special != kSpecial.npos) {
    text += {'\\', kLetters[special]};
  } else if (code < 0x20 || code == 0x7f) {
    text += fmt::format("\\x{:02x}", static_cast<uint32_t>(code));
  } else if ((code >= 0x80 && code < 0xa0) || is_surrogate(code)) {
    text += language == LanguageId::Lua ? fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(code))
                                        : fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
  } else {
    append_utf8(text, code);
  }
}

std::string quote(Thread& thread, String* string, LanguageId language, size_t limit) {
  constexpr size_t kMaxSequence = 4;
  std::string bytes;
  if (language == LanguageId::Lua) {
    bytes = string->view().substr(0, kMaxSequence * (limit + 1));
  } else {
    js::StringView units = js::view_of(thread, string);
    bytes = js::to_utf8(units.slice(0, std::min(units.size(), 2 * (limit + 1))), js::LoneSurrogates::Encode);
  }
  std::string text = "\"";
  std::string_view rest = bytes;
  for (size_t count = 0; !rest.empty() && count < limit; count++) {
    auto first = static_cast<uint8_t>(rest[0]);
    char32_t code = take_utf8(rest);
    code == kBadSequence ? void(text += fmt::format("\\x{:02x}", first)) : append_escaped(text, code, language);
  }
  return rest.empty() ? text + '"' : fmt::format("{}\"... (length {})", text, string->length);
}

std::string summarize_function(const Executable& executable) {
  if (!executable.is_script()) return fmt::format("built-in {}", static_cast<const Builtin&>(executable).name);
  const CodeDescription& description = static_cast<const Code&>(executable).description;
  std::string_view file = description.source->display_name;
  return fmt::format("function {}{}({}:{})", description.name, description.name.empty() ? "" : " ",
                     file.substr(file.rfind('/') + 1), description.first_line);
}

std::string summarize_lua(Thread& thread, Value value) {
  lua::NumberBuffer digits;
  if (value.is_number()) return std::string(lua::format_number(value, digits));
  if (value.is_nil()) return "nil";
  if (value.is_boolean()) return value.tag() == Tag::True ? "true" : "false";
  return fmt::format("{}: {:#x}", lua::describe_type(thread, value), value.payload());
}

std::string summarize_primitive(Thread& thread, Value value) {
  if (value.is_nil()) return "<empty>";
  if (value.tag() == Tag::Accessor) return "<getter or setter>";
  if (value.is_float() && value.as_float() == 0 && std::signbit(value.as_float())) return "-0";
  return js::describe(thread, value) + (value.tag() == Tag::BigInt ? "n" : "");
}

// What comes before an object's contents.
std::string heading(Thread& thread, Value value) {
  if (value.is_object())
    return lua::describe_type(thread, value) == "table" ? "" : std::string(lua::describe_type(thread, value));
  if (js::Proxy::from(value) != nullptr) return "Proxy";
  std::string name = js::constructor_name(thread, *js::as_instance(value));
  if (const auto* array = js::as<js::Array>(value)) return fmt::format("{}({})", name, array->length);
  if (const auto* array = js::TypedArray::from(value)) return fmt::format("{}({})", name, array->length);
  if (const js::Collection* collection = collection_in(value))
    return fmt::format("{}({})", name, collection->table.size());
  return name == "Object" ? "" : name;
}

std::string preview(Thread& thread, Value value) {
  std::string text;
  std::vector<Child> children = children_of(thread, value, {.count = kPreviewedChildren + 1, .has_internals = false});
  bool is_list = js::as<js::Array>(value) != nullptr || js::TypedArray::from(value) != nullptr;
  for (size_t i = 0; i < std::min(children.size(), kPreviewedChildren); i++) {
    const Child& child = children[i];
    text += i > 0 ? ", " : "";
    if (!child.is_element) text += child.name + (value.is_object() ? " = " : ": ");
    text += summarize_briefly(thread, child.value, child.language);
  }
  if (children.size() > kPreviewedChildren) text += ", ...";
  return is_list ? '[' + text + ']' : '{' + text + '}';
}

std::string summarize(Thread& thread, Value value, LanguageId language, size_t string_length, bool has_contents) {
  if (value.is_string()) return quote(thread, value.as_string(), language, string_length);
  if (value.is_function() || (value.is_callable_instance() && js::Proxy::from(value) == nullptr))
    return summarize_function(*Function::of(value)->executable);
  if (js::as<js::Error>(value) != nullptr) return js::describe_error(thread, *js::as_instance(value));
  if (const auto* regexp = js::as<js::RegExp>(value))
    return fmt::format("/{}/{}", js::to_utf8(thread, regexp->source.get().as_string()), regexp->compiled->flag_letters);
  if (value.is_object() || value.is_instance()) {
    std::string name = heading(thread, value);
    if (!has_contents) return name.empty() ? "{...}" : name;
    return name + (name.empty() ? "" : " ") + preview(thread, value);
  }
  bool is_lua = js::is_foreign(value) || (language == LanguageId::Lua && value.tag() < Tag::Undefined);
  return is_lua ? summarize_lua(thread, value) : summarize_primitive(thread, value);
}

}  // namespace

std::string summarize(Thread& thread, Value value, LanguageId language, size_t string_length) {
  return summarize(thread, value, language, string_length, true);
}

std::string summarize_briefly(Thread& thread, Value value, LanguageId language) {
  return summarize(thread, value, language, kPreviewedLength, false);
}

std::string type_of(Thread& thread, Value value, LanguageId language) {
  if (value.is_instance()) return js::constructor_name(thread, *js::as_instance(value));
  switch (value.tag()) {
    case Tag::Nil: return language == LanguageId::Lua ? "nil" : "";
    case Tag::Undefined: return "undefined";
    case Tag::Null: return "null";
    case Tag::Symbol: return "symbol";
    case Tag::BigInt: return "bigint";
    case Tag::Accessor: return "accessor";
    default: return std::string(lua::type_name(value));
  }
}

std::string to_text(Thread& thread, Value value, LanguageId language) {
  if (!value.is_string()) return summarize(thread, value, language);
  return language == LanguageId::Lua ? std::string(value.as_string()->view()) : js::to_utf8(thread, value.as_string());
}

std::string describe_error(Thread& thread, Value error, LanguageId language) {
  return to_text(thread, error, language).substr(0, kEvaluatedLength);
}

}  // namespace weft::debugger
