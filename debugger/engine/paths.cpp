#include "debugger/engine/paths.h"

#include <algorithm>
#include <ranges>

#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxAncestors = 32;

Value field_of(Thread& thread, Value holder, std::string_view name, const Language& language) {
  Value key = thread.runtime->string(name);
  for (size_t depth = 0; (holder.is_object() || holder.is_instance()) && depth < kMaxAncestors; depth++) {
    if (Value value = holder.as_any_object()->get(key); !value.is_nil()) return value;
    holder = inspection::inspector_for(thread, holder, language).ancestor_of(thread, holder);
  }
  return {};
}

Value global_named(Thread& thread, std::string_view name, const Language& language) {
  for (const inspection::Child& child : language.inspector().declared_globals(thread))
    if (child.name == name) return child.value;
  return field_of(thread, language.inspector().globals(thread), name, language);
}

}  // namespace

std::optional<Whereabouts> find_variable(Thread& running, FrameHandle handle, std::string_view name,
                                         Surroundings::Effort effort) {
  std::optional<Frame> frame = handle.find();
  if (!frame || frame->code() == nullptr) return std::nullopt;
  std::vector<Variable> own = variables_of(*running.runtime, *frame);
  for (const Variable& variable : own | std::views::reverse)
    if (variable.name == name) return Whereabouts{variable, handle};
  for (const Declaration& declaration : declarations_around(*frame->code()))
    if (declaration.name == name) return Surroundings(running, handle, effort).find(declaration);
  return std::nullopt;
}

Value follow_path(Thread& running, FrameHandle handle, std::string_view path, Surroundings::Effort effort,
                  const Language* otherwise) {
  // A program that waits for its debugger has not loaded a language yet.
  if (running.runtime->first_language() == nullptr) return {};
  auto take_name = [&] {
    std::string_view name = path.substr(0, path.find_first_of(".:"));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    return name;
  };
  std::optional<Frame> own = handle.find();
  const Language& language = own         ? language_of(running, *own)
                             : otherwise ? *otherwise
                                         : running.runtime->default_language();
  std::string_view first = take_name();
  Value value;
  if (std::optional<Whereabouts> place = find_variable(running, handle, first, effort)) {
    if (std::optional<Frame> frame = place->frame.find()) value = place->variable.read(*frame);
  } else {
    value = global_named(running, first, language);
  }
  while (!path.empty()) value = field_of(running, value, take_name(), language);
  return value;
}

}  // namespace weft::debugger
