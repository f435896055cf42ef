#include "debugger/protocol/json.h"

namespace weft::debugger {

// Copying and printing recurse, so what is nested deeper than any message needs is dropped.
Json parse_json(std::string_view text) {
  constexpr int kMaxDepth = 32;
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) { return depth <= kMaxDepth; }, false);
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& field(const Json& object, const char* name) {
  static const Json kNothing;
  auto found = object.find(name);
  return found != object.end() ? *found : kNothing;
}

const Json& list_in(const Json& object, const char* name) {
  static const Json kEmpty = Json::array();
  return field(object, name).is_array() ? field(object, name) : kEmpty;
}

std::string text_in(const Json& object, const char* name) {
  return field(object, name).is_string() ? field(object, name).get<std::string>() : "";
}

std::optional<int> number_in(const Json& object, const char* name) {
  if (!field(object, name).is_number()) return std::nullopt;
  return static_cast<int>(std::clamp<double>(field(object, name).get<double>(), INT_MIN + 1, INT_MAX - 1));
}

bool flag_in(const Json& object, const char* name, bool fallback) {
  return field(object, name).is_boolean() ? field(object, name).get<bool>() : fallback;
}

}  // namespace weft::debugger
