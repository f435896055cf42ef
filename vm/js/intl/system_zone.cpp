#include "vm/js/intl/system_zone.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "vm/js/support/calendar.h"
#include "vm/stack/fork_observer.h"

namespace weft::js::intl {
namespace {

constexpr int kHour = 3600;
constexpr size_t kHeaderBytes = 44, kTypeBytes = 6;

uint64_t big_endian(std::string_view bytes) {
  uint64_t number = 0;
  for (char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

// A file has two blocks: one with times of 4 bytes, then one with times of 8.
struct Block {
  static std::optional<Block> take(std::string_view& bytes, size_t time_bytes) {
    if (bytes.size() < kHeaderBytes || !bytes.starts_with("TZif")) return std::nullopt;
    auto count = [&](size_t index) { return big_endian(bytes.substr(20 + 4 * index, 4)); };
    size_t flags = count(0) + count(1), leaps = count(2), changes = count(3), types = count(4), letters = count(5);
    size_t types_at = kHeaderBytes + changes * (time_bytes + 1);
    size_t size = types_at + types * kTypeBytes + letters + leaps * (time_bytes + 4) + flags;
    if (size > bytes.size() || types == 0) return std::nullopt;
    Block block{bytes.substr(kHeaderBytes, changes * time_bytes), bytes.substr(types_at - changes, changes),
                bytes.substr(types_at, types * kTypeBytes)};
    bytes.remove_prefix(size);
    return block;
  }

  int offset_of(size_t type) const { return static_cast<int32_t>(big_endian(types.substr(type * kTypeBytes, 4))); }

  std::string_view times, type_numbers, types;
};

// Reads a rule in the form of the variable TZ, such as "CET-1CEST,M3.5.0,M10.5.0/3".
struct RuleReader {
  bool skip(std::string_view word) {
    bool is_there = text.starts_with(word);
    if (is_there) text.remove_prefix(word.size());
    return is_there;
  }

  void skip_name() {
    size_t length = text.starts_with('<') ? text.find('>') + 1 : text.find_first_of("+-,0123456789");
    text.remove_prefix(std::min(length, text.size()));
  }

  int number_after(std::string_view word) {
    uint8_t number = 0;
    is_sound &= skip(word);
    auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    is_sound &= error == std::errc();
    text = {end, text.end()};
    return number;
  }

  int seconds() {
    int sign = skip("-") ? -1 : 1, total = number_after("") * kHour;
    for (int unit : {60, 1}) total += text.starts_with(':') ? number_after(":") * unit : 0;
    return sign * total;
  }

  std::string_view text;
  bool is_sound = true;
};

std::string read_zone_file(const std::string& name) {
  const char* folder = std::getenv("TZDIR");
  std::ostringstream bytes;
  bytes << std::ifstream(std::string(folder && *folder ? folder : "/usr/share/zoneinfo") + '/' + name).rdbuf();
  return std::move(bytes).str();
}

}  // namespace

const SystemZone* SystemZone::find(const std::string& name) {
  [[clang::no_destroy]] static ForkSafeMutex mutex;
  [[clang::no_destroy]] static std::map<std::string, SystemZone> zones;
  std::lock_guard lock(mutex);
  if (auto known = zones.find(name); known != zones.end()) return &known->second;
  SystemZone zone;
  return zone.read(read_zone_file(name)) ? &(zones[name] = std::move(zone)) : nullptr;
}

bool SystemZone::read(std::string_view bytes) {
  std::optional<Block> block = Block::take(bytes, 4) ? Block::take(bytes, 8) : std::nullopt;
  if (!block) return false;
  first_offset_ = block->offset_of(0);
  for (size_t index = 0; index < block->type_numbers.size(); index++) {
    auto type = static_cast<uint8_t>(block->type_numbers[index]);
    if (type >= block->types.size() / kTypeBytes) return false;
    changes_.push_back({static_cast<int64_t>(big_endian(block->times.substr(index * 8, 8))), block->offset_of(type)});
  }
  return read_rule(bytes);
}

bool SystemZone::read_rule(std::string_view text) {
  RuleReader reader{text};
  if (!reader.skip("\n")) return false;
  reader.skip_name();
  standard_offset_ = -reader.seconds();
  if (reader.text == "\n") return reader.is_sound;
  reader.skip_name();
  auto change = [&] {
    return YearlyChange{reader.number_after(",M"), reader.number_after("."), reader.number_after("."),
                        reader.skip("/") ? reader.seconds() : 2 * kHour};
  };
  summer_ = Summer{reader.text.starts_with(',') ? standard_offset_ + kHour : -reader.seconds(), change(), change()};
  return reader.is_sound;
}

double SystemZone::YearlyChange::time_in(double year, int offset_before) const {
  constexpr int kLastWeek = 5;
  DateFields first_of_week{year, month - 1.0, 7.0 * week - 6};
  if (week == kLastWeek) first_of_week = {year, month + 0.0, -6};
  double time = make_date(first_of_week);
  return time + (day - week_day(time) + 7) % 7 * kMillisecondsPerDay + (seconds - offset_before) * 1e3;
}

int SystemZone::offset_at(double time) const {
  auto next = std::ranges::upper_bound(changes_, time / 1e3, {},
                                       [](const Change& change) { return static_cast<double>(change.seconds); });
  if (next != changes_.end()) return next == changes_.begin() ? first_offset_ : std::prev(next)->offset;
  if (!summer_) return standard_offset_;
  double year = split_time(time)[kYear];
  double start = summer_->start.time_in(year, standard_offset_), end = summer_->end.time_in(year, summer_->offset);
  bool is_summer = start < end ? time >= start && time < end : time >= start || time < end;
  return is_summer ? summer_->offset : standard_offset_;
}

}  // namespace weft::js::intl
