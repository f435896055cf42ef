#include "jit/code_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "vm/bytecode/code.h"

namespace weft::jit {
namespace {

// perf looks for the file by this name.
std::string perf_map_path() { return fmt::format("/tmp/perf-{}.map", getpid()); }

}  // namespace

CodeMap::~CodeMap() {
  if (perf_map_ != nullptr) std::fclose(perf_map_);
}

void CodeMap::add(const LinkedCode& linked, const Code* baseline, const OptimizedCode* optimized, OriginTable origins) {
  ranges_.erase(ranges_.lower_bound(linked.start()), ranges_.lower_bound(linked.start() + linked.size()));
  ranges_[linked.start()] = {linked.size(), linked.lifetime(), baseline, optimized, std::move(origins)};
}

void CodeMap::add_baseline(const Code& code, const LinkedCode& linked) {
  add(linked, &code, nullptr, {});
  const CodeDescription& description = code.description;
  if (writes_perf_map_)
    name_for_perf(linked, fmt::format("{}:{} {} [baseline]", description.source->display_name, description.first_line,
                                      description.name));
}

void CodeMap::add_optimized(OptimizedCode& code, OriginTable origins) {
  add(code.linked, nullptr, &code, std::move(origins));
  if (writes_perf_map_) name_for_perf(code.linked, fmt::format("{} [optimized]", code.name));
}

void CodeMap::add_pattern(const LinkedCode& linked) {
  if (writes_perf_map_) name_for_perf(linked, "regular expression [optimized]");
}

void CodeMap::name_for_perf(const LinkedCode& linked, std::string name) {
  if (perf_map_ == nullptr) {
    std::string path = perf_map_path();
    unlink(path.c_str());
    perf_map_ = fdopen(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "w");
  }
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' '; }, ' ');
  std::string line = fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(linked.start()), linked.size(), name);
  if (perf_map_ != nullptr && std::fputs(line.c_str(), perf_map_) != EOF && std::fflush(perf_map_) != EOF) return;
  perf_map_error_ = fmt::format("cannot write {}: {}", perf_map_path(), std::strerror(errno));
  writes_perf_map_ = false;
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
