// The names of time zones: those of the IANA database that ICU has, and offsets such as "+05:30".
#pragma once

#include <optional>

#include "vm/js/intl/icu.h"

namespace weft::js::intl {

std::optional<std::string> find_time_zone(std::string_view name);  // In any case. Gives its proper spelling.
std::string default_time_zone();                                   // It follows TZ.
Texts primary_time_zones(const char* region);                      // Sorted. Null for all of them.
std::u16string time_zone_for_icu(const std::string& name);

}  // namespace weft::js::intl
