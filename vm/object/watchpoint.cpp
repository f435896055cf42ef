#include "vm/object/watchpoint.h"

#include <algorithm>

namespace weft {

namespace {
constexpr auto is_same = [](const auto& a, const auto& b) { return !a.owner_before(b) && !b.owner_before(a); };
}  // namespace

// Repeats and dead dependents are dropped only when the list is full, so that adding stays cheap however long it is.
void Watchpoint::add(const DependentRef& dependent) {
  if (!dependent || (!dependents_.empty() && is_same(dependents_.back(), dependent))) return;
  if (dependents_.size() == dependents_.capacity()) {
    compact();
    dependents_.reserve(2 * dependents_.size());
  }
  dependents_.emplace_back(dependent);
}

void Watchpoint::compact() {
  std::erase_if(dependents_, [](const auto& dependent) { return dependent.expired(); });
  std::sort(dependents_.begin(), dependents_.end(), std::owner_less<>());
  dependents_.erase(std::unique(dependents_.begin(), dependents_.end(), is_same), dependents_.end());
}

// A dependent may destroy other dependents, or this watchpoint.
void Watchpoint::fire() {
  if (dependents_.empty()) return;
  compact();
  auto dependents = std::move(dependents_);
  for (const auto& weak : dependents)
    if (DependentRef dependent = weak.lock()) dependent->invalidate();
}

}  // namespace weft
