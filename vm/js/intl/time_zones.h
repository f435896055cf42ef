// The names of time zones: those of the IANA database that ICU or the system has, and offsets such as "+05:30".
#pragma once

#include <unicode/ucal.h>

#include <optional>

#include "vm/js/intl/icu.h"
#include "vm/js/intl/system_zone.h"

namespace weft::js::intl {

std::optional<std::string> find_time_zone(std::string_view name);  // In any case. Gives its proper spelling.
std::string default_time_zone();                                   // It follows TZ.
Texts primary_time_zones(const char* region);                      // Sorted. Null for all of them.
std::u16string time_zone_for_icu(const std::string& name);

// Puts the system's rules before ICU's, for the times for which those may be out of date.
class ZoneCorrector {
 public:
  ZoneCorrector() = default;
  explicit ZoneCorrector(const std::string& name);

  // Sets the time of a calendar that is in this zone. If ICU has another offset, it is moved to a zone of the right
  // one.
  void set_time(UCalendar* calendar, double time, Status& status) const;

 private:
  bool applies_to(double time) const;

  const SystemZone* rules_ = nullptr;
  bool is_known_to_icu_ = true;
};

}  // namespace weft::js::intl
