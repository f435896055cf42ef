// The system's database of time zones. ICU has a copy built in, but only the system's gets updates when a country
// changes its rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vm/js/intl/summer_time.h"

namespace weft::js::intl {

// The changes of offset in one zone's file, whose format is RFC 8536's. The C library reads only the zone that TZ
// names, and Debian has no other reader that can be linked statically into both the executable and the libraries.
class SystemZone {
 public:
  static const SystemZone* find(const std::string& name);  // Null if it has no file. The result lasts for ever.
  static std::vector<std::string> names();                 // Of the zones that countries use.

  int offset_at(double time) const;  // Seconds ahead of UTC.

 private:
  struct Change {
    double time;
    int offset;
  };

  static std::optional<SystemZone> parse(std::string_view bytes);

  std::vector<Change> changes_;
  std::optional<SummerTime> later_rule_;
};

}  // namespace weft::js::intl
