#include "vm/js/support/calendar.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <ctime>

namespace weft::js {
namespace {

constexpr double kMaxTime = 8.64e15;
constexpr double kMaxYear = 1e9;

std::atomic<uint32_t> zone_version = 1;

int64_t floor_divide(int64_t dividend, int64_t divisor) { return dividend / divisor - (dividend % divisor < 0); }

// #eqn-DaysFromYear
int64_t day_from_year(int64_t year) {
  return 365 * (year - 1970) + floor_divide(year - 1969, 4) - floor_divide(year - 1901, 100) +
         floor_divide(year - 1601, 400);
}

int64_t day_from_month(int64_t year, int month) {
  constexpr int kDaysBefore[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return day_from_year(year) + kDaysBefore[month] + (is_leap && month >= 2);
}

int64_t day_of(double time) { return floor_divide(int64_t(time), int64_t(kMillisecondsPerDay)); }

std::tm zone_at(double utc) {
  std::time_t seconds = floor_divide(int64_t(utc), 1000);
  std::tm parts{};
  localtime_r(&seconds, &parts);
  return parts;
}

double offset_at(double utc) { return zone_at(utc).tm_gmtoff * 1000.0; }

}  // namespace

double current_time() {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  return double(milliseconds);
}

double time_clip(double time) { return std::abs(time) <= kMaxTime ? std::trunc(time) + 0.0 : NAN; }

double make_date(const DateFields& fields) {
  if (!std::ranges::all_of(fields, [](double field) { return std::isfinite(field); })) return NAN;
  auto whole = [&](DateField field) { return std::trunc(fields[field]); };
  double year = whole(kYear) + std::floor(whole(kMonth) / 12);
  if (std::abs(year) > kMaxYear) return NAN;
  int month = (int(std::fmod(whole(kMonth), 12)) + 12) % 12;
  double day = double(day_from_month(int64_t(year), month)) + whole(kDayOfMonth) - 1;
  double time = whole(kHours) * 3'600'000 + whole(kMinutes) * 60'000 + whole(kSeconds) * 1000 + whole(kMilliseconds);
  double date = day * kMillisecondsPerDay + time;
  return std::isfinite(date) ? date : NAN;
}

DateFields split_time(double time) {
  int64_t day = day_of(time);
  // The calendar repeats, which brings any year within those of std::chrono.
  constexpr int64_t kDaysInFourCenturies = 146'097;
  std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day % kDaysInFourCenturies))};
  int64_t year = int(date.year()) + day / kDaysInFourCenturies * 400;
  int64_t rest = int64_t(time) - day * int64_t(kMillisecondsPerDay);
  return {double(year),
          double(unsigned(date.month()) - 1),
          double(unsigned(date.day())),
          double(rest / 3'600'000 % 24),
          double(rest / 60'000 % 60),
          double(rest / 1000 % 60),
          double(rest % 1000)};
}

int week_day(double time) { return int((day_of(time) % 7 + 11) % 7); }

double local_time(double utc) { return utc + offset_at(utc); }

double LocalTimeCache::local_time(double utc) {
  uint32_t version = zone_version.load(std::memory_order_relaxed);
  if (utc != utc_ || version != version_) {
    utc_ = utc;
    version_ = version;
    offset_ = static_cast<int32_t>(offset_at(utc));
  }
  return utc + offset_;
}

void reload_time_zone() {
  tzset();
  zone_version++;
}

std::string time_zone_name(double utc) {
  const char* name = zone_at(utc).tm_zone;
  return !name || std::string_view(name) == "UTC" ? "Coordinated Universal Time" : name;
}

double utc_time(double local) {
  if (!(std::abs(local) <= kMaxTime + kMillisecondsPerDay)) return NAN;
  double before = offset_at(local - kMillisecondsPerDay), after = offset_at(local + kMillisecondsPerDay);
  bool is_after = before != after && offset_at(local - before) != before && offset_at(local - after) == after;
  return local - (is_after ? after : before);
}

}  // namespace weft::js
