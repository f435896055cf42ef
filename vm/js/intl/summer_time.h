// A yearly rule for summer time, in the form of POSIX's TZ variable: "EET-2EEST,M4.5.5/0,M10.5.4/24". A zone's file
// ends in one, for the times after its list of changes.
#pragma once

#include <optional>
#include <string_view>

namespace weft::js::intl {

struct SummerTime {
  struct Switch {
    unsigned month, week, weekday;  // Week 5 is the last, and weekday 0 is Sunday.
    int seconds;                    // After midnight, by the clock that it changes.
  };

  static std::optional<SummerTime> parse(std::string_view text);  // Nothing if the zone has no summer time.
  int offset_at(double time) const;                               // Seconds ahead of UTC.

  int usual_offset, summer_offset;
  Switch start, end;
};

}  // namespace weft::js::intl
