#include "debugger/inspector/remote_objects.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"
#include "vm/support/one_of.h"

namespace weft::debugger {
namespace {

using inspection::children_of;
using inspection::inspector_for;

constexpr size_t kPreviewedProperties = 5, kPreviewedElements = 100, kPreviewedLength = 100;
constexpr size_t kMaxAncestors = 32, kMaxCopied = 1'000'000;
constexpr int kMaxCopiedDepth = 100;

bool is_list(std::string_view family) { return is_one_of(family, "array", "typedarray"); }

// Such as `[[Prototype]]` or `(metatable)`.
bool is_internal(const Child& child) {
  return child.key.is_nil() && (child.name.starts_with("[[") || child.name.starts_with('('));
}

Json outline_number(Value value, std::string description) {
  Json outlined = {{"type", "number"}, {"description", std::move(description)}};
  double number = value.to_float();
  if (std::isnan(number)) {
    outlined["unserializableValue"] = "NaN";
  } else if (std::isinf(number)) {
    outlined["unserializableValue"] = number > 0 ? "Infinity" : "-Infinity";
  } else if (number == 0 && std::signbit(number)) {
    outlined["unserializableValue"] = "-0";
  } else {
    outlined["value"] = value.is_integer() ? Json(value.as_integer()) : Json(number);
  }
  return outlined;
}

std::string shortened(std::string text) {
  if (text.size() <= kPreviewedLength) return text;
  size_t end = kPreviewedLength;
  while (end > 0 && (static_cast<uint8_t>(text[end]) & 0xc0) == 0x80) end--;
  return text.substr(0, end) + "…";
}

}  // namespace

RemoteObjects::RemoteObjects(Debugger& debugger, int& last_id, Manner manner)
    : debugger_(debugger),
      thread_(*debugger.runtime()->current_thread),
      last_id_(last_id),
      manner_(std::move(manner)) {}

Json RemoteObjects::outline(Value value, const Language& holder) const {
  const Inspector& inspector = inspector_for(thread_, value, holder);
  if (value.is_string()) return {{"type", "string"}, {"value", inspector.text_of(thread_, *value.as_string())}};
  if (value.is_boolean()) return {{"type", "boolean"}, {"value", value.tag() == Tag::True}};
  if (value.is_undefined()) return {{"type", "undefined"}};
  if (value.is_null()) return {{"type", "object"}, {"subtype", "null"}, {"value", nullptr}};
  std::optional<Inspector::Outline> outline = inspector.outline(thread_, value);
  std::string text = outline ? outline->heading : inspector.describe_fully(thread_, value);
  if (value.is_number()) return outline_number(value, text);
  if (value.is_nil()) return {{"type", "undefined"}, {"description", text}};
  if (value.is_symbol()) return {{"type", "symbol"}, {"description", text}};
  if (value.is_bigint()) return {{"type", "bigint"}, {"unserializableValue", text}, {"description", text}};
  std::string class_name = inspector.type_name(thread_, value);
  Json outlined = {{"type", value.is_function() || value.is_callable_instance() ? "function" : "object"},
                   {"className", class_name},
                   {"description", text.empty() ? class_name : text}};
  if (std::string_view family = inspector.family_of(value); !family.empty()) outlined["subtype"] = family;
  return outlined;
}

Json RemoteObjects::preview(Value object, Json outlined) const {
  size_t limit = is_list(text_in(outlined, "subtype")) ? kPreviewedElements : kPreviewedProperties;
  std::vector<Child> children = children_of(thread_, object, {.count = limit + 1, .has_internals = false});
  outlined.erase("className");
  outlined["overflow"] = children.size() > limit;
  Json& properties = outlined["properties"] = Json::array();
  for (const Child& child : std::span(children).first(std::min(children.size(), limit))) {
    if (child.is_element && child.value.is_nil()) continue;
    Json shown = child.value.is_accessor() ? Json{{"type", "accessor"}} : outline(child.value, *child.language);
    std::string text = shown.contains("description") ? text_in(shown, "description")
                       : child.value.is_string()     ? text_in(shown, "value")
                       : shown.contains("value")     ? to_text(shown["value"])
                                                     : "undefined";
    properties.push_back({{"name", name_of(child)}, {"type", shown["type"]}, {"value", shortened(std::move(text))}});
    if (shown.contains("subtype")) properties.back()["subtype"] = shown["subtype"];
  }
  return outlined;
}

Json RemoteObjects::describe(Value value, const Language& holder) {
  Json described = outline(value, holder);
  if (!value.is_cell() || value.is_string() || value.is_bigint()) return described;
  if (manner_.has_previews && described["type"] == "object") described["preview"] = preview(value, described);
  debugger_.kept[++last_id_] = {value, &holder, manner_.group, manner_.message};
  described["objectId"] = std::to_string(last_id_);
  return described;
}

std::string RemoteObjects::name_of(const Child& child) const {
  if (child.key.is_integer()) return std::to_string(child.key.as_integer());
  if (child.key.is_string()) return inspection::to_text(thread_, child.key, *child.language);
  return child.name;
}

// What JSON cannot hold is left out of an object, and is null in a list.
Expected<Json> RemoteObjects::to_json(Value value, const Language& holder, int depth) {
  if (depth > kMaxCopiedDepth || ++copied_ > kMaxCopied)
    return Refusal{"the object is too large or too deep to be returned by value, or has a cycle"};
  if (!value.is_object() && !value.is_instance()) return field(outline(value, holder), "value");
  std::vector<Child> children = children_of(thread_, value, {.count = kMaxCopied, .has_internals = false});
  auto is_element = [](const Child& child) { return child.is_element && child.key.is_integer(); };
  bool is_array = is_list(inspector_for(thread_, value, holder).family_of(value)) ||
                  (!children.empty() && std::ranges::all_of(children, is_element));
  Json result = is_array ? Json::array() : Json::object();
  for (const Child& child : children) {
    bool has_name = child.key.is_string() || child.key.is_integer();
    if (is_array ? !child.is_element : !has_name || child.value.is_undefined() || child.value.is_accessor()) continue;
    Json part = EXPECT(to_json(child.value, *child.language, depth + 1));
    is_array ? result.push_back(std::move(part)) : void(result[name_of(child)] = std::move(part));
  }
  return result;
}

Expected<Json> RemoteObjects::copy(Value value, const Language& holder) {
  Json copied = outline(value, holder);
  if (value.is_object() || value.is_instance())
    return Json{{"type", copied["type"]}, {"value", EXPECT(to_json(value, holder, 0))}};
  return copied;
}

Json RemoteObjects::describe_variable(const Child& variable) {
  return {{"name", variable.name},
          {"value", describe(variable.value, *variable.language)},
          {"writable", !variable.key.is_nil()},
          {"configurable", true},
          {"enumerable", true},
          {"isOwn", true}};
}

Json RemoteObjects::describe_property(const Child& child) {
  if (!child.value.is_accessor()) return describe_variable({name_of(child), child.value, child.language, child.key});
  auto [getter, setter] = child.language->inspector().getter_and_setter(child.value);
  auto describe_part = [&](Value part) {
    return describe(part.is_cell() ? part : Value::undefined(), *child.language);
  };
  return {{"name", name_of(child)}, {"get", describe_part(getter)}, {"set", describe_part(setter)},
          {"configurable", true},   {"enumerable", true},           {"isOwn", true}};
}

// A client asks for the inherited accessors apart, to show them among the object's own properties.
Json RemoteObjects::list_properties(Value object, const Language& holder, Selection selection) {
  Json properties = Json::array(), internals = Json::array();
  if (selection.only_accessors) {
    std::set<std::string> seen;
    for (size_t depth = 0; !object.is_nil() && depth < kMaxAncestors; depth++) {
      Page page{inspection::count_children(thread_, object).indexed, Stop::kMaxChildren};
      for (const Child& child : children_of(thread_, object, page)) {
        if (!seen.insert(child.name).second || !child.value.is_accessor() || child.name == "__proto__") continue;
        properties.push_back(describe_property(child));
        properties.back()["isOwn"] = depth == 0;
      }
      object = inspector_for(thread_, object, holder).ancestor_of(thread_, object);
    }
    return {{"result", std::move(properties)}};
  }

  bool has_length = is_list(inspector_for(thread_, object, holder).family_of(object));
  size_t indexed = inspection::count_children(thread_, object).indexed;
  Page page{selection.skips_elements && has_length ? indexed : 0, Stop::kMaxChildren};
  std::set<std::string> enumerable;
  for (const Child& child : children_of(thread_, object, {page.start, page.count, false}))
    enumerable.insert(child.name);
  std::vector<Child> children = children_of(thread_, object, page);
  for (const Child& child : children) {
    if (is_internal(child)) {
      internals.push_back({{"name", child.name}, {"value", describe(child.value, *child.language)}});
    } else if (!child.is_element || !child.value.is_nil()) {
      properties.push_back(describe_property(child));
      properties.back()["enumerable"] = enumerable.contains(child.name);
    }
  }
  if (has_length && std::ranges::count(children, "length", &Child::name) == 0) {
    properties.push_back(describe_variable({"length", Value::integer(static_cast<int64_t>(indexed)), &holder}));
    properties.back()["enumerable"] = false;
  }
  if (children.size() == page.count)
    internals.push_back(
        {{"name", "[[Cut]]"}, {"value", {{"type", "string"}, {"value", "only the first 10,000 are listed"}}}});
  return {{"result", std::move(properties)}, {"internalProperties", std::move(internals)}};
}

}  // namespace weft::debugger
