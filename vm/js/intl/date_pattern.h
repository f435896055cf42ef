// From the fields that a program asks for to the pattern in which a locale writes them. ICU is asked with a skeleton,
// which is the letters of a pattern in any order. https://unicode.org/reports/tr35/tr35-dates.html#Date_Format_Patterns
#pragma once

#include <unicode/udatpg.h>

#include "vm/js/intl/options.h"

namespace weft::js::intl {

// A generator is slow to make, so they are cached. No one else uses the result while the caller holds it.
std::shared_ptr<UDateTimePatternGenerator> pattern_generator(const std::string& locale, Status& status);
std::string default_hour_cycle(const std::string& locale);
std::u16string time_separator(const std::string& locale, Status& status);

// #table-datetimeformat-components
class DateComponents {
 public:
  Result<void> read(const Options& options);
  bool is_empty() const { return skeleton_.empty(); }
  bool has_date() const { return skeleton_.find_first_of("EyMd") != std::string::npos; }
  bool has_time() const { return skeleton_.find_first_of("BHmsS") != std::string::npos; }
  void add_date() { skeleton_ += "yMd"; }
  void add_time() { skeleton_ += "Hms"; }
  std::u16string skeleton() const { return widen(skeleton_); }

  static void show(std::u16string_view pattern, Settings& settings);  // Adds the components that a pattern has.

 private:
  std::string skeleton_;
};

std::u16string best_pattern(const std::string& locale, std::u16string skeleton, std::string_view hour_cycle,
                            Status& status);
// Either style may be empty.
std::u16string pattern_for_styles(const std::string& locale, std::string_view date_style, std::string_view time_style,
                                  std::string_view hour_cycle, Status& status);
std::u16string skeleton_of(const std::u16string& pattern, Status& status);
std::string_view hour_cycle_of(std::u16string_view pattern);  // Empty if it has no hour.

}  // namespace weft::js::intl
