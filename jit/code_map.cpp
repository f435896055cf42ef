#include "jit/code_map.h"

#include <algorithm>

#include "vm/bytecode/code.h"

namespace weft::jit {

void CodeMap::add(const LinkedCode& linked, const Code* baseline, const OptimizedCode* optimized, OriginTable origins) {
  ranges_.erase(ranges_.lower_bound(linked.start()), ranges_.lower_bound(linked.start() + linked.size()));
  ranges_[linked.start()] = {linked.size(), linked.lifetime(), baseline, optimized, std::move(origins)};
}

void CodeMap::add_baseline(const Code& code, const LinkedCode& linked) { add(linked, &code, nullptr, {}); }

void CodeMap::add_optimized(OptimizedCode& code, OriginTable origins) {
  add(code.linked, nullptr, &code, std::move(origins));
}

std::vector<CodePlace> CodeMap::places_at(const void* address) const {
  auto after = ranges_.upper_bound(static_cast<const char*>(address));
  if (after == ranges_.begin()) return {};
  const auto& [start, range] = *std::prev(after);
  auto offset = static_cast<size_t>(static_cast<const char*>(address) - start);
  if (offset >= range.size || range.lifetime.expired()) return {};

  if (const Code* code = range.baseline) {
    auto next = std::ranges::upper_bound(code->baseline, code->baseline + code->instruction_count, address, {},
                                         [](Entry entry) { return reinterpret_cast<const void*>(entry); });
    return {{code, static_cast<uint32_t>(next - code->baseline - 1), Tier::Baseline}};
  }
  if (!range.optimized->is_valid) return {};  // What it inlined may have died.
  std::vector<CodePlace> places;
  auto row = std::ranges::upper_bound(range.origins.rows, offset, {}, &OriginTable::Row::offset);
  for (uint32_t index = row != range.origins.rows.begin() ? std::prev(row)->origin : 0; index != 0;) {
    const Origin& origin = range.origins.origins[index];
    places.insert(places.begin(), {origin.code, origin.instruction, Tier::Optimized});
    index = origin.caller;
  }
  return places;
}

}  // namespace weft::jit
