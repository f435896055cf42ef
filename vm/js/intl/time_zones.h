// The names of time zones: those of the IANA database that ICU or the system has, and offsets such as "+05:30".
#pragma once

#include <unicode/ucal.h>

#include <optional>

#include "vm/js/intl/icu.h"

namespace weft::js::intl {

class SystemZone;

std::optional<std::string> find_time_zone(std::string_view name);  // Ignores case, and gives the proper spelling.
std::string default_time_zone();                                   // It follows TZ.
Texts primary_time_zones(const char* region);                      // Sorted. A null region gives all zones.
std::u16string time_zone_for_icu(const std::string& name);

// Where ICU's rules for the calendar's zone are out of date, the calendar takes the offset that `rules` give.
void set_time(UCalendar* calendar, double time, const SystemZone* rules, Status& status);

}  // namespace weft::js::intl
