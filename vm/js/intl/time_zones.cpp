#include "vm/js/intl/time_zones.h"

#include <fmt/core.h>
#include <unicode/ucal.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "vm/js/intl/system_zones.h"
#include "vm/js/support/calendar.h"
#include "vm/support/digits.h"

namespace weft::js::intl {
namespace {

// ICU also has names of Java's, and some that IANA has withdrawn.
bool is_of_iana(std::string_view name) {
  constexpr std::string_view kShortNames = "CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET";
  if (name.size() == 3) return kShortNames.find(name) != kShortNames.npos;
  return !name.starts_with("SystemV/") && name != "Canada/East-Saskatchewan" && name != "US/Pacific-New" &&
         name != "Etc/Unknown" && name != "Factory";
}

std::string offset_name(int minutes) {
  return fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
}

// +HH, +HHMM or +HH:MM.
std::optional<std::string> parse_offset(std::string_view text) {
  std::string digits(text.substr(1));
  if (digits.size() == 5 && digits[2] == ':') digits.erase(2, 1);
  if (digits.size() == 2) digits += "00";
  if (digits.size() != 4 || !std::ranges::all_of(digits, [](char unit) { return is_digit(unit); })) return std::nullopt;
  int hours = std::stoi(digits) / 100, minutes = std::stoi(digits) % 100;
  if (hours > 23 || minutes > 59) return std::nullopt;
  return offset_name((text[0] == '-' ? -1 : 1) * (hours * 60 + minutes));
}

bool is_offset(std::string_view name) { return name.starts_with('+') || name.starts_with('-'); }
bool is_utc(std::string_view name) { return name == "Etc/UTC" || name == "Etc/GMT"; }

// If TZ gives a rule in place of a name, the best that can be said is the offset now.
std::string detect_time_zone(std::string_view variable) {
  Status status;
  std::string name = narrow(read_text(status, ucal_getHostTimeZone));
  if (is_utc(name) || name == "UTC") return "UTC";
  bool is_rule = variable.find('/') == variable.npos && !variable.empty() && variable != name;
  if (std::optional<std::string> known = is_rule ? std::nullopt : find_time_zone(name)) return *known;
  double now = current_time();
  auto minutes = static_cast<int>(std::lround((local_time(now) - now) / kMillisecondsPerMinute));
  return minutes == 0 ? "UTC" : offset_name(minutes);
}

}  // namespace

std::optional<std::string> find_time_zone(std::string_view name) {
  if (name == "UTC") return "UTC";
  if (is_offset(name)) return parse_offset(name);
  [[clang::no_destroy]] static const std::unordered_map<std::string, std::string> kNames = [] {
    std::unordered_map<std::string, std::string> names;
    Status status;
    for (const std::string& known : take_all(ucal_openTimeZones(status)))
      if (is_of_iana(known)) names.emplace(lower_case(known), known);
    for (const std::string& known : SystemZone::names()) names.emplace(lower_case(known), known);
    return names;
  }();
  auto found = kNames.find(lower_case(std::string(name)));
  return found == kNames.end() ? std::nullopt : std::optional(found->second);
}

std::string default_time_zone() {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::string known_variable, known_zone;
  std::lock_guard lock(mutex);
  const char* text = std::getenv("TZ");
  std::string_view variable = text ? text : "";
  if (known_zone.empty() || variable != known_variable) {
    known_variable = variable;
    known_zone = detect_time_zone(variable);
  }
  return known_zone;
}

Texts primary_time_zones(const char* region) {
  Status status;
  Texts names = take_all(ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL, region, nullptr, status));
  std::erase_if(
      names, [](const std::string& name) { return name.find('/') == name.npos || !is_of_iana(name) || is_utc(name); });
  if (!region) names.emplace_back("UTC");
  std::ranges::sort(names);
  return names;
}

void set_time(UCalendar* calendar, double time, const SystemZone* rules, Status& status) {
  // Before this, the two differ only where IANA has merged zones, and there Node follows ICU.
  constexpr double kStartOf2022 = 1'640'995'200'000;
  ucal_setMillis(calendar, time, status);
  if (rules == nullptr) return;
  int offset = rules->offset_at(time);
  int in_icu = ucal_get(calendar, UCAL_ZONE_OFFSET, status) + ucal_get(calendar, UCAL_DST_OFFSET, status);
  if (in_icu == offset * 1000) return;
  auto read_name = [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return ucal_getTimeZoneID(calendar, buffer, capacity, code);
  };
  if (time < kStartOf2022 && read_text(status, read_name) != u"Etc/Unknown") return;
  std::u16string fixed = widen(fmt::format("GMT{}:{:02}", offset_name(offset / 60), std::abs(offset) % 60));
  ucal_setTimeZone(calendar, fixed.c_str(), -1, status);
}

std::u16string time_zone_for_icu(const std::string& name) { return widen(is_offset(name) ? "GMT" + name : name); }

}  // namespace weft::js::intl
