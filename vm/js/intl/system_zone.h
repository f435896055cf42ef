// A time zone as the system's files have it (RFC 8536). Those are kept up to date, while ICU's copy is as old as ICU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::js::intl {

// Offsets are in seconds east of Greenwich.
class SystemZone {
 public:
  static const SystemZone* find(const std::string& name);  // Null if it has no sound file. It is read once.
  int offset_at(double time) const;

 private:
  struct Change {
    int64_t seconds;  // Since 1970.
    int offset;
  };
  // "M3.2.0/2" is 2:00 on the second Sunday of March. The fifth week is the last.
  struct YearlyChange {
    double time_in(double year, int offset_before) const;
    int month, week, day, seconds;
  };
  struct Summer {
    int offset;
    YearlyChange start, end;
  };

  bool read(std::string_view bytes);
  bool read_rule(std::string_view text);

  int first_offset_ = 0;
  std::vector<Change> changes_;
  int standard_offset_ = 0;  // This and `summer_` hold after the last change.
  std::optional<Summer> summer_;
};

}  // namespace weft::js::intl
