// Reads the options of `util.inspect`.
#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"
#include "vm/node/inspect.h"

namespace weft::js::node {
namespace {

constexpr std::pair<std::string_view, double InspectOptions::*> kLimits[] = {
    {"depth", &InspectOptions::depth},
    {"maxArrayLength", &InspectOptions::max_items},
    {"maxStringLength", &InspectOptions::max_characters},
    {"breakLength", &InspectOptions::line_width}};
constexpr std::pair<std::string_view, bool InspectOptions::*> kFlags[] = {
    {"colors", &InspectOptions::has_colors},
    {"showHidden", &InspectOptions::shows_hidden},
    {"showProxy", &InspectOptions::shows_proxies},
    {"customInspect", &InspectOptions::calls_custom},
    {"numericSeparator", &InspectOptions::separates_digits}};

InspectOptions::Getters getters_from(Thread& thread, Value value) {
  using enum InspectOptions::Getters;
  if (!value.is_string()) return to_boolean(value) ? All : None;
  std::string text = to_utf8(thread, value.as_string());
  return text == "get" ? ReadOnly : text == "set" ? WithSetter : None;
}

}  // namespace

Result<void> InspectOptions::override_with(Thread& thread, Value source) {
  if (!is_object(source)) return {};
  auto read = [&](std::string_view name) { return get(thread, source, PropertyKey::from_utf8(thread, name)); };
  for (auto [name, field] : kLimits) {
    Value value = TRY(read(name));
    if (!value.is_undefined()) this->*field = value.is_null() ? INFINITY : TRY(to_number(thread, value));
    // A depth that is given as undefined is no limit either.
    if (value.is_undefined() && field == &InspectOptions::depth &&
        TRY(has_own_property(thread, source, PropertyKey::from_utf8(thread, name))))
      depth = INFINITY;
  }
  for (auto [name, field] : kFlags)
    if (Value value = TRY(read(name)); !value.is_undefined()) this->*field = to_boolean(value);
  if (Value value = TRY(read("compact")); !value.is_undefined()) {
    is_packed = value.tag() == Tag::True;
    levels_on_one_line = value.is_number() ? value.to_float() : 0;
  }
  if (Value value = TRY(read("getters")); !value.is_undefined()) getters = getters_from(thread, value);
  if (Value value = TRY(read("sorted")); !value.is_undefined()) order = value;
  if (Value value = TRY(read("stylize")); is_callable(value)) stylize = value;
  given = source;
  return {};
}

Result<InspectOptions> InspectOptions::defaults(Thread& thread) {
  InspectOptions options;
  TRY(options.override_with(thread, Host::of(thread).inspect_defaults));
  return options;
}

Result<InspectOptions> InspectOptions::read(Thread& thread, Value options) {
  InspectOptions result = TRY(defaults(thread));
  TRY(result.override_with(thread, options));
  return result;
}

}  // namespace weft::js::node
