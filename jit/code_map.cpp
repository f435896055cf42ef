#include "jit/code_map.h"

#include <algorithm>

#include "vm/bytecode/code.h"
#include "vm/bytecode/liveness.h"

namespace weft::jit {
namespace {

uint32_t origin_at(const OriginTable& table, size_t offset) {
  auto row = std::ranges::upper_bound(table.rows, offset, {}, &OriginTable::Row::offset);
  return row != table.rows.begin() ? std::prev(row)->origin : 0;
}

FrameRecord frame_without_values(const Origin& origin) {
  auto& code = const_cast<Code&>(*origin.code);
  FrameRecord record{
      .code = &code, .instruction = origin.instruction, .base = origin.base, .tail_called = origin.tail_called};
  record.function.tag.value = static_cast<int64_t>(origin.function.tag());
  record.function.payload.value = static_cast<int64_t>(origin.function.payload());
  for (int32_t reg = 0; reg < code.description.frame_size; reg++)
    if (code.liveness().is_live(origin.instruction, reg)) record.registers.push_back({.reg = reg});
  return record;
}

}  // namespace

void CodeMap::add(const LinkedCode& linked, const Code* baseline, const OptimizedCode* optimized, OriginTable origins) {
  ranges_.erase(ranges_.lower_bound(linked.start()), ranges_.lower_bound(linked.start() + linked.size()));
  ranges_[linked.start()] = {linked.size(), linked.lifetime(), baseline, optimized, std::move(origins)};
}

void CodeMap::add_baseline(const Code& code, const LinkedCode& linked) { add(linked, &code, nullptr, {}); }

void CodeMap::add_optimized(OptimizedCode& code, OriginTable origins) {
  add(code.linked, nullptr, &code, std::move(origins));
}

const CodeMap::Range* CodeMap::range_around(const void* address, size_t& offset) const {
  auto after = ranges_.upper_bound(static_cast<const char*>(address));
  if (after == ranges_.begin()) return nullptr;
  const auto& [start, range] = *std::prev(after);
  offset = static_cast<size_t>(static_cast<const char*>(address) - start);
  return offset < range.size && !range.lifetime.expired() ? &range : nullptr;
}

// LLVM may have merged the faulting access with another instruction, so the place reported can be a nearby one.
std::unique_ptr<Safepoint> CodeMap::describe_fault(const void* address) const {
  size_t offset = 0;
  const Range* range = range_around(address, offset);
  if (range == nullptr || range->origins.origins.empty()) return nullptr;
  auto safepoint = std::make_unique<Safepoint>();
  safepoint->continuation = Continuation::AfterThrow;
  const std::vector<Origin>& origins = range->origins.origins;
  uint32_t innermost = origin_at(range->origins, offset);
  // The origin is believed only if its inlined frames can be rebuilt: each is a known function, of the same language as
  // the physical frame. Otherwise the fault is blamed on the physical frame, whose origin is number 1.
  auto is_fit = [&](uint32_t index) {
    for (; index != 0 && origins[index].caller != 0; index = origins[index].caller) {
      if (origins[index].function.is_nil() ||
          origins[index].code->description.language != origins[1].code->description.language)
        return false;
    }
    return index != 0 && (!origins[index].tail_called || !origins[index].function.is_nil());
  };
  for (uint32_t index = is_fit(innermost) ? innermost : 1; index != 0; index = origins[index].caller)
    safepoint->frames.insert(safepoint->frames.begin(), frame_without_values(origins[index]));
  return safepoint;
}

std::vector<CodePlace> CodeMap::places_at(const void* address) const {
  size_t offset = 0;
  const Range* found = range_around(address, offset);
  if (found == nullptr) return {};
  const Range& range = *found;

  if (const Code* code = range.baseline) {
    auto next = std::ranges::upper_bound(code->baseline, code->baseline + code->instruction_count, address, {},
                                         [](Entry entry) { return reinterpret_cast<const void*>(entry); });
    return {{code, static_cast<uint32_t>(next - code->baseline - 1), Tier::Baseline}};
  }
  if (!range.optimized->is_valid) return {};  // A function that it inlined may have been freed.
  std::vector<CodePlace> places;
  for (uint32_t index = origin_at(range.origins, offset); index != 0;) {
    const Origin& origin = range.origins.origins[index];
    places.insert(places.begin(), {origin.code, origin.instruction, Tier::Optimized});
    index = origin.caller;
  }
  return places;
}

}  // namespace weft::jit
