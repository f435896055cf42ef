#include "jit/explain/shape_survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "vm/bytecode/feedback.h"
#include "vm/bytecode/source_text.h"
#include "vm/object/object.h"
#include "vm/object/string.h"

namespace weft::jit {

void ShapeSurvey::add(const Shape& shape) {
  if (count() > kMaxShapes || !shapes_.insert(&shape).second || count() > kMaxCompared) return;
  prototypes_.insert(shape.prototype != nullptr ? static_cast<const void*>(shape.prototype) : shape.behavior);
  for (uint32_t slot = 0; slot < std::min(shape.slot_count, Shape::kMaxInlineSlots); slot++) {
    const String& name = *shape.name_at(slot);
    if (is_kind(name, CellKind::String) && slot != shape.metatable_slot) shapes_by_field_[std::string(name.view())]++;
  }
}

std::string ShapeSurvey::advice() const {
  constexpr size_t kMaxNamed = 3;
  if (prototypes_.size() > PropertyCache::kMaxCases)
    return fmt::format("they are of more than {} classes: merge some, or give the commonest a copy of this code",
                       PropertyCache::kMaxCases);
  std::vector<std::pair<size_t, std::string_view>> uneven;  // The commonest is to come first.
  for (const auto& [field, shapes] : shapes_by_field_) {
    if (shapes < std::min(count(), kMaxCompared)) uneven.emplace_back(kMaxCompared - shapes, field);
  }
  if (uneven.empty())
    return "they have the same fields, but got them in different ways: make them all in one place, in one order";
  std::ranges::sort(uneven);
  std::string names;
  for (size_t i = 0; i < std::min(uneven.size(), kMaxNamed); i++)
    names += fmt::format("{}`{}`", i == 0 ? "" : ", ", printable(uneven[i].second));
  if (uneven.size() > kMaxNamed) names += fmt::format(" and {} more", uneven.size() - kMaxNamed);
  return fmt::format("only some have {}: give each all the fields when it is made, or read this once and pass it on",
                     names);
}

}  // namespace weft::jit
