// What a client may assign to or watch at a stop, by an expression that names it.
#include <fmt/core.h>

#include <algorithm>

#include "debugger/engine/paths.h"
#include "debugger/engine/stop.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

constexpr auto kFullEffort = Surroundings::Effort::SearchHeap;

bool is_global(Thread& thread, const Language& language, std::string_view name) {
  const Inspector& inspector = language.inspector();
  std::vector<Child> declared = inspector.declared_globals(thread);
  Value globals = inspector.globals(thread);
  return std::ranges::count(declared, name, &Child::name) != 0 ||
         (!globals.is_nil() && !globals.as_any_object()->get(Value(thread.runtime->string(name))).is_nil());
}

Refusal no_variable(std::string_view name) { return {fmt::format("there is no variable '{}' here", name)}; }

Expected<WatchTarget> watch_variable(const Whereabouts& place, const Language& language) {
  std::optional<Frame> frame = place.frame.find();
  if (!frame) return Refusal{place.why_gone};
  const Variable& variable = place.variable;
  if (variable.is_constant || !variable.home) return Refusal{fmt::format("'{}' is a constant", variable.name)};
  Box* box = variable.box(*frame);
  return WatchTarget{.text = variable.name,
                     .language = &language,
                     .box = box,
                     .frame = box == nullptr ? place.frame : FrameHandle{},
                     .variable = variable,
                     .code = frame->code()};
}

// `shown` is what the program sees there.
Expected<WatchTarget> watch_field(std::string text, Value object, Value key, Value shown, const Language& language) {
  if (!object.is_object() && !object.is_instance()) return Refusal{fmt::format("{} is no field of an object", text)};
  WatchTarget target{.text = std::move(text), .language = &language, .object = object, .key = key};
  Value stored = key.is_nil() ? key : target.read();
  bool is_stored = stored.is_identical(shown) || (stored.is_nil() && shown.is_undefined()) ||
                   (stored.is_number() && shown.is_number() && stored.to_float() == shown.to_float());
  if (key.is_nil() || !is_stored)
    return Refusal{
        fmt::format("{} is computed or inherited; only what an object itself stores can be watched", target.text)};
  return target;
}

}  // namespace

// An unknown name is refused, since assigning to a mistyped one would silently make a global.
Expected<ShownValue> Stop::assign_to(std::optional<int> frame_id, std::string_view target, std::string_view text) {
  FrameHandle frame = EXPECT(find_frame(frame_id));
  if (inspection::is_plain_name(target) && !find_variable(thread, frame, target, Surroundings::Effort::Cheap) &&
      !is_global(thread, language_in(frame), target))
    return no_variable(target);
  (void)EXPECT(run(frame, fmt::format("{} = {}", target, text)));
  return evaluate(frame_id, target);
}

Expected<WatchTarget> Stop::find_target(std::optional<int> frame_id, std::string_view text) {
  FrameHandle frame = EXPECT(find_frame(frame_id));
  const Language& language = language_in(frame);
  auto value_of = [&](std::string_view expression) -> Expected<Value> {
    std::vector<Value> results = EXPECT(run(frame, expression));
    return results.empty() ? Value::nil() : results[0];
  };
  auto key_named = [&](std::string_view name) { return Value(thread.runtime->string(name)); };
  if (inspection::is_plain_name(text)) {
    if (std::optional<Whereabouts> place = find_variable(thread, frame, text, kFullEffort))
      return watch_variable(*place, language);
    if (!is_global(thread, language, text)) return no_variable(text);
    return watch_field(std::string(text), language.inspector().globals(thread), key_named(text), EXPECT(value_of(text)),
                       language);
  }
  size_t sign = text.ends_with(']') ? text.rfind('[') : text.rfind('.');
  if (sign == text.npos || (text[sign] == '.' && !inspection::is_plain_name(text.substr(sign + 1))))
    return Refusal{"only a variable, a field or an element can be watched"};
  Value object = EXPECT(value_of(text.substr(0, sign)));
  Value shown = EXPECT(value_of(text));
  Value key = text[sign] == '.' ? key_named(text.substr(sign + 1))
                                : EXPECT(value_of(text.substr(sign + 1, text.size() - sign - 2)));
  if (key.is_string()) key = key_named(language.inspector().text_of(thread, *key.as_string()));
  return watch_field(std::string(text), object, key, shown, language);
}

Expected<WatchTarget> Stop::find_target_in(int id, const std::string& name) {
  Reference reference = EXPECT(find_reference(id));
  if (reference.scope) {
    std::optional<Whereabouts> place = find_variable(thread, reference.frame, name, kFullEffort);
    return place ? watch_variable(*place, language_in(reference.frame)) : no_variable(name);
  }
  for (Page page{.count = kMaxChildren};; page.start += page.count) {
    std::vector<Child> children = children_in(reference, page);
    if (children.empty()) return Refusal{fmt::format("there is no '{}' here", name)};
    if (auto child = std::ranges::find(children, name, &Child::name); child != children.end())
      return watch_field(name, reference.object, child->key, child->value, *child->language);
  }
}

}  // namespace weft::debugger
