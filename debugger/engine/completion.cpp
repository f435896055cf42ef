#include "debugger/engine/completion.h"

#include <algorithm>
#include <set>

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::debugger {
namespace {

using inspection::Child;

constexpr size_t kMaxFields = 10'000, kMaxAncestors = 32;

// A field may belong to any language, so this accepts whatever can begin a name in one of them.
bool is_name(std::string_view text) {
  return !text.empty() && (std::isalnum(static_cast<unsigned char>(text[0])) != 0 || text.find_first_of("_$#") == 0);
}

std::string_view last_path(std::string_view text, const Inspector::Traits& traits) {
  std::string signs = std::string("_$").append(traits.signs_in_names).append(traits.member_signs);
  auto is_in_path = [&](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || signs.find(byte) != signs.npos;
  };
  text.remove_prefix(text.rend() - std::find_if_not(text.rbegin(), text.rend(), is_in_path));
  if (size_t dots = text.rfind(".."); dots != text.npos) text.remove_prefix(dots + 2);  // Concatenation, or a spread.
  return text;
}

void add_fields(Thread& thread, Value value, const Language& language, std::vector<Child>& fields) {
  for (size_t depth = 0; !value.is_nil() && depth < kMaxAncestors; depth++) {
    std::ranges::move(inspection::children_of(thread, value, {.count = kMaxFields}), std::back_inserter(fields));
    value = inspection::inspector_for(thread, value, language).ancestor_of(thread, value);
  }
}

}  // namespace

std::vector<std::string> complete_name(Thread& thread, const Language& language, std::string_view text,
                                       std::vector<Child> variables) {
  const Inspector& inspector = language.inspector();
  const Inspector::Traits& traits = inspector.traits;
  std::vector<Child> visible = std::move(variables);
  std::ranges::move(inspector.declared_globals(thread), std::back_inserter(visible));
  add_fields(thread, inspector.globals(thread), language, visible);
  text = last_path(text, traits);
  for (size_t dot = 0; (dot = text.find_first_of(traits.member_signs)) != text.npos; text.remove_prefix(dot + 1)) {
    auto holder = std::ranges::find(visible, text.substr(0, dot), &Child::name);
    std::vector<Child> fields;
    if (holder != visible.end()) add_fields(thread, holder->value, *holder->language, fields);
    visible = std::move(fields);
  }
  std::set<std::string> names;
  for (const Child& child : visible) {
    bool is_obscure = child.name == traits.environment_name || (child.name.starts_with("__") && !text.starts_with('_'));
    if (child.name.starts_with(text) && !is_obscure && is_name(child.name)) names.insert(child.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace weft::debugger
