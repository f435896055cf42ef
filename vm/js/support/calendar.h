// Time values (milliseconds since 1970, or NaN), the proleptic Gregorian calendar, and the system's time zone.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft::js {

enum DateField : size_t { kYear, kMonth, kDayOfMonth, kHours, kMinutes, kSeconds, kMilliseconds, kDateFieldCount };

// Months count from 0, and days from 1. In the argument of make_date, any field may be out of its range.
using DateFields = std::array<double, kDateFieldCount>;

inline constexpr double kMillisecondsPerMinute = 60'000;
inline constexpr double kMillisecondsPerDay = 86'400'000;

double current_time();
double time_clip(double time);
double make_date(const DateFields& fields);  // MakeDate of MakeDay and MakeTime.

// These take a valid time.
DateFields split_time(double time);
int week_day(double time);
double local_time(double utc);
std::string time_zone_name(double utc);

// Remembers the last answer of `local_time`, since a program tends to read one date's fields in a row. Zeroed, it is
// empty.
class LocalTimeCache {
 public:
  double local_time(double utc);

 private:
  double utc_;
  int32_t offset_;
  uint32_t version_;  // Of the time zone.
};

void reload_time_zone();  // After a change to TZ.

// A local time that a change of offset skips or repeats is read with the offset before the change.
double utc_time(double local);

// date_text.cpp. The formats take a valid time, in UTC.
std::string format_iso_date(double time);
std::string format_utc_date(double time);
std::string format_local_date(double time);
std::string format_local_time(double time);
double parse_date(std::string_view text);

}  // namespace weft::js
