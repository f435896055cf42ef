#include "vm/js/intl/system_zones.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <sstream>

namespace weft::js::intl {
namespace {

// Its files are not read through read_file, since a runtime with no grant for files needs the right time too.
constexpr char kFolder[] = "/usr/share/zoneinfo/";
constexpr size_t kHeaderBytes = 44, kTypeBytes = 6;

int64_t big_endian(std::string_view bytes) {
  uint64_t number = (bytes[0] & 0x80) != 0 ? ~uint64_t{0} : 0;
  for (char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return static_cast<int64_t>(number);
}

// A file has its data twice: with times of four bytes, and then with times of eight.
struct Block {
  size_t changes, types, bytes;
};

std::optional<Block> read_header(std::string_view bytes, size_t time_bytes) {
  if (bytes.size() < kHeaderBytes || !bytes.starts_with("TZif")) return std::nullopt;
  auto count = [&](size_t index) -> size_t {
    return static_cast<uint32_t>(big_endian(bytes.substr(20 + 4 * index, 4)));
  };
  size_t flags = count(0) + count(1), leap_seconds = count(2), changes = count(3), types = count(4), letters = count(5);
  size_t size = kHeaderBytes + changes * (time_bytes + 1) + types * kTypeBytes + letters +
                leap_seconds * (time_bytes + 4) + flags;
  if (types == 0 || size > bytes.size()) return std::nullopt;
  return Block{changes, types, size};
}

}  // namespace

std::optional<SystemZone> SystemZone::parse(std::string_view bytes) {
  std::optional<Block> narrow = read_header(bytes, 4);
  if (!narrow) return std::nullopt;
  bytes.remove_prefix(narrow->bytes);
  std::optional<Block> wide = read_header(bytes, 8);
  if (!wide) return std::nullopt;
  std::string_view times = bytes.substr(kHeaderBytes), indices = times.substr(8 * wide->changes);
  std::string_view types = indices.substr(wide->changes), later_rule = bytes.substr(wide->bytes);
  auto offset_of = [&](size_t type) { return static_cast<int>(big_endian(types.substr(type * kTypeBytes, 4))); };

  SystemZone zone;
  zone.changes_.push_back({-INFINITY, offset_of(0)});
  for (size_t index = 0; index < wide->changes; index++) {
    auto type = static_cast<uint8_t>(indices[index]);
    if (type >= wide->types) return std::nullopt;
    zone.changes_.push_back({1000 * static_cast<double>(big_endian(times.substr(8 * index, 8))), offset_of(type)});
  }
  if (later_rule.starts_with('\n')) zone.later_rule_ = SummerTime::parse(later_rule.substr(1));
  return zone;
}

const SystemZone* SystemZone::find(const std::string& name) {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::map<std::string, SystemZone> zones;
  std::lock_guard lock(mutex);
  if (auto known = zones.find(name); known != zones.end()) return &known->second;
  std::ifstream file(kFolder + name, std::ios::binary);
  std::optional<SystemZone> zone = parse(std::string(std::istreambuf_iterator(file), {}));
  return zone ? &zones.emplace(name, std::move(*zone)).first->second : nullptr;
}

std::vector<std::string> SystemZone::names() {
  std::vector<std::string> names;
  std::ifstream table(std::string(kFolder) + "zone.tab");
  for (std::string line, country, place, name; std::getline(table, line);)
    if (!line.starts_with('#') && std::istringstream(line) >> country >> place >> name) names.push_back(name);
  return names;
}

int SystemZone::offset_at(double time) const {
  auto next = std::ranges::upper_bound(changes_, time, {}, &Change::time);
  return next == changes_.end() && later_rule_ ? later_rule_->offset_at(time) : std::prev(next)->offset;
}

}  // namespace weft::js::intl
