#include "vm/stack/saved_arguments.h"

#include <algorithm>

namespace weft {

void SavedArguments::replace(const void* frame, std::span<const Value> values) {
  auto old = std::ranges::equal_range(entries_, frame, {}, &Entry::frame);
  auto place = entries_.insert(entries_.erase(old.begin(), old.end()), values.size(), {frame, {}});
  for (Value value : values) place++->value = value;
}

std::span<const SavedArguments::Entry> SavedArguments::of(const void* frame) const {
  return std::ranges::equal_range(entries_, frame, {}, &Entry::frame);
}

void SavedArguments::keep_only(std::span<const void* const> frames) {
  std::erase_if(entries_, [&](const Entry& entry) {
    return !std::ranges::binary_search(frames, entry.frame, std::ranges::greater());
  });
}

}  // namespace weft
