// Dates as text. Besides the standard format, the parser reads the looser forms that programs count on, such as
// "Tue, 5 Mar 2024 10:00 GMT+1", "March 5, 2024 10:00 PM" and "3/5/2024".
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "vm/js/support/calendar.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

constexpr std::string_view kWeekDays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
constexpr std::string_view kMonths[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
struct Zone {
  std::string_view name;
  int hours;
};
constexpr Zone kZones[] = {{"Z", 0},    {"UT", 0},   {"UTC", 0},  {"GMT", 0},  {"EST", -5}, {"EDT", -4},
                           {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}};

struct DateParts {
  explicit DateParts(double time) : day_name(kWeekDays[week_day(time)]) { std::ranges::copy(split_time(time), fields); }
  int operator[](DateField field) const { return fields[field]; }
  std::string_view month_name() const { return kMonths[fields[kMonth]]; }
  std::string year() const { return fmt::format("{}{:04}", fields[kYear] < 0 ? "-" : "", std::abs(fields[kYear])); }
  std::string clock() const {
    return fmt::format("{:02}:{:02}:{:02}", fields[kHours], fields[kMinutes], fields[kSeconds]);
  }

  int fields[kDateFieldCount];
  std::string_view day_name;
};

bool is_letter(char32_t character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }
bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

// A number that is missing or malformed is NaN, which makes the whole date NaN.
class DateParser {
 public:
  explicit DateParser(std::string_view text) : rest_(text) {}

  // #sec-date-time-string-format. Nothing if the text has another form.
  std::optional<double> standard() {
    double sign = read_sign();
    fields_[kYear] = sign ? sign * number(6) : number(4);
    if (sign < 0 && fields_[kYear] == 0) return NAN;
    if (accept('-')) fields_[kMonth] = number(2) - 1;
    if (accept('-')) fields_[kDayOfMonth] = number(2);
    if (accept('T') || accept('t')) {
      read_clock(number(2), 2);
      if (accept('Z') || accept('z')) offset_ = 0;
      if (double direction = read_sign()) read_offset(direction);
    } else {
      offset_ = 0;
    }
    if (!rest_.empty() || std::isnan(make_date(fields_))) return std::nullopt;
    return finish();
  }

  double loose() {
    while (!rest_.empty()) {
      if (is_letter(rest_[0])) {
        if (!read_word()) return NAN;
      } else if (is_digit(rest_[0])) {
        double value = number();
        rest_.starts_with(':') ? read_clock(value) : numbers_.push_back(value);
      } else if (accept('(')) {
        rest_.remove_prefix(std::min(rest_.find(')'), rest_.size()));
        accept(')');
      } else if (double sign = read_sign()) {
        if (has_clock_ || offset_) {
          read_offset(sign);
        } else if (month_ && numbers_.size() == 1 && spaced_) {
          numbers_.push_back(sign * number());
        }
      } else {
        spaced_ = rest_[0] == ' ';
        rest_.remove_prefix(1);
      }
    }
    return arrange_date() ? finish() : NAN;
  }

 private:
  bool accept(char character) {
    if (!rest_.starts_with(character)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view read_while(bool (*belongs)(char32_t)) {
    std::string_view run(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(run.size());
    spaced_ = false;
    return run;
  }

  double read_sign() { return accept('+') ? 1 : accept('-') ? -1 : 0; }

  // A width of 0 allows any.
  double number(size_t width = 0) {
    std::string_view digits = read_while(is_digit);
    last_width_ = digits.size();
    if (digits.empty() || (width != 0 && digits.size() != width)) return NAN;
    double value = 0;
    for (char digit : digits) value = value * 10 + (digit - '0');
    return value;
  }

  void read_clock(double hours, size_t width = 0) {
    has_clock_ = true;
    fields_[kHours] = hours;
    fields_[kMinutes] = accept(':') ? number(width) : NAN;
    if (!accept(':')) return;
    fields_[kSeconds] = number(width);
    if (!accept('.')) return;
    std::string fraction(read_while(is_digit));
    fields_[kMilliseconds] = fraction.empty() ? NAN : DateParser((fraction + "00").substr(0, 3)).number();
  }

  // hh:mm, hhmm or hh.
  void read_offset(double sign) {
    double hours = number(), minutes = 0;
    if (accept(':')) {
      minutes = number();
    } else if (last_width_ > 2) {
      minutes = std::fmod(hours, 100);
      hours = std::floor(hours / 100);
    }
    offset_ = hours < 24 && minutes < 60 ? sign * (hours * 60 + minutes) : NAN;
  }

  // Words that mean nothing, such as the day of the week, may only come before the numbers.
  bool read_word() {
    std::string_view word = read_while(is_letter);
    auto* month = std::ranges::find_if(kMonths, [&](auto name) { return same_word(name, word.substr(0, 3)); });
    auto* zone = std::ranges::find_if(kZones, [&](Zone zone) { return same_word(zone.name, word); });
    if (month != std::end(kMonths)) {
      month_ = month - kMonths;
    } else if (zone != std::end(kZones)) {
      offset_ = zone->hours * 60;
    } else if (has_clock_ && (same_word(word, "AM") || same_word(word, "PM"))) {
      if (fields_[kHours] > 12) return false;
      fields_[kHours] = std::fmod(fields_[kHours], 12) + (same_word(word, "PM") ? 12 : 0);
    } else {
      return numbers_.empty() || (same_word(word, "T") && !rest_.empty());
    }
    return true;
  }

  // A first number that can be no day is the year. Otherwise the order is month, day, year.
  bool arrange_date() {
    if (numbers_.empty() || numbers_.size() > (month_ ? 2 : 3)) return false;
    std::optional<double> year;
    if (numbers_[0] < 1 || numbers_[0] > 31) {
      year = numbers_[0];
      numbers_.erase(numbers_.begin());
    }
    size_t next = 0;
    auto take = [&](double otherwise) { return next < numbers_.size() ? numbers_[next++] : otherwise; };
    fields_[kMonth] = month_ ? *month_ : take(1) - 1;
    fields_[kDayOfMonth] = take(1);
    fields_[kYear] = year ? *year : take(2001);
    if (fields_[kYear] >= 0 && fields_[kYear] < 100) fields_[kYear] += fields_[kYear] < 50 ? 2000 : 1900;
    return true;
  }

  double finish() const {
    auto [year, month, day, hours, minutes, seconds, milliseconds] = fields_;
    bool is_midnight = hours == 24 && minutes + seconds + milliseconds == 0;
    if (month < 0 || month > 11 || day < 1 || day > 31 || (hours > 23 && !is_midnight) || minutes > 59 ||
        seconds > 59) {
      return NAN;
    }
    double time = make_date(fields_);
    return time_clip(offset_ ? time - *offset_ * kMillisecondsPerMinute : utc_time(time));
  }

  std::string_view rest_;
  DateFields fields_ = {0, 0, 1};
  std::optional<double> offset_;  // In minutes. Without one, the time is local.
  std::optional<int> month_;      // If it was named.
  std::vector<double> numbers_;   // The date's numbers, whose order is not yet known.
  size_t last_width_ = 0;
  bool has_clock_ = false;
  bool spaced_ = false;  // A space came last, so a minus is a sign and no separator.
};

}  // namespace

std::string format_iso_date(double time) {
  DateParts parts(time);
  std::string year = parts[kYear] >= 0 && parts[kYear] <= 9999 ? parts.year() : fmt::format("{:+07}", parts[kYear]);
  return fmt::format("{}-{:02}-{:02}T{}.{:03}Z", year, parts[kMonth] + 1, parts[kDayOfMonth], parts.clock(),
                     parts[kMilliseconds]);
}

std::string format_utc_date(double time) {
  DateParts parts(time);
  return fmt::format("{}, {:02} {} {} {} GMT", parts.day_name, parts[kDayOfMonth], parts.month_name(), parts.year(),
                     parts.clock());
}

std::string format_local_date(double time) {
  DateParts parts(local_time(time));
  return fmt::format("{} {} {:02} {}", parts.day_name, parts.month_name(), parts[kDayOfMonth], parts.year());
}

std::string format_local_time(double time) {
  double local = local_time(time);
  int minutes = int(std::abs(local - time) / kMillisecondsPerMinute);
  return fmt::format("{} GMT{}{:02}{:02} ({})", DateParts(local).clock(), local < time ? '-' : '+', minutes / 60,
                     minutes % 60, time_zone_name(time));
}

double parse_date(std::string_view text) {
  std::optional<double> time = DateParser(text).standard();
  return time ? *time : DateParser(text).loose();
}

}  // namespace weft::js
