#include "vm/js/intl/summer_time.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

namespace weft::js::intl {
namespace {

constexpr int kHour = 3600;

class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text) {}

  bool take(std::string_view word) {
    bool is_there = text_.starts_with(word);
    if (is_there) text_.remove_prefix(word.size());
    return is_there;
  }

  void skip_name() {
    size_t length = take("<") ? text_.find('>') + 1 : text_.find_first_of("+-,0123456789");
    text_.remove_prefix(std::min(length, text_.size()));
  }

  // Such as "-10:30".
  int read_seconds() {
    int sign = take("-") ? -1 : 1, seconds = kHour * read_number();
    for (int unit : {60, 1})
      if (take(":")) seconds += unit * read_number();
    return sign * seconds;
  }

  // Such as "M10.5.0/3".
  std::optional<SummerTime::Switch> read_switch() {
    if (!take("M")) return std::nullopt;
    unsigned month = read_number(), week = take(".") ? read_number() : 0, weekday = take(".") ? read_number() : 0;
    return SummerTime::Switch{month, week, weekday, take("/") ? read_seconds() : 2 * kHour};
  }

 private:
  uint8_t read_number() {
    uint8_t number = 0;
    text_.remove_prefix(std::from_chars(text_.begin(), text_.end(), number).ptr - text_.begin());
    return number;
  }

  std::string_view text_;
};

std::chrono::sys_seconds moment_of(SummerTime::Switch when, std::chrono::year year, int offset_before) {
  using namespace std::chrono;
  year_month of_month = year / month(when.month);
  weekday day(when.weekday);
  sys_days date = when.week == 5 ? sys_days(of_month / day[last]) : sys_days(of_month / day[when.week]);
  return date + seconds(when.seconds - offset_before);
}

}  // namespace

// The text's offsets count westwards.
std::optional<SummerTime> SummerTime::parse(std::string_view text) {
  Reader reader(text);
  reader.skip_name();
  int usual = -reader.read_seconds(), summer = usual + kHour;
  reader.skip_name();
  if (!reader.take(",")) {
    summer = -reader.read_seconds();
    reader.take(",");
  }
  std::optional<Switch> start = reader.read_switch(), end = reader.take(",") ? reader.read_switch() : std::nullopt;
  if (!start || !end) return std::nullopt;
  return SummerTime{usual, summer, *start, *end};
}

int SummerTime::offset_at(double time) const {
  using namespace std::chrono;
  // The calendar repeats, which brings any of JavaScript's years within those of std::chrono.
  constexpr double kFourCenturies = 146'097 * 86'400'000.0;
  sys_seconds now = floor<seconds>(sys_time<milliseconds>(milliseconds(std::llround(std::fmod(time, kFourCenturies)))));
  year this_year = year_month_day(floor<days>(now)).year();
  sys_seconds first = moment_of(start, this_year, usual_offset), second = moment_of(end, this_year, summer_offset);
  bool is_summer = first < second ? first <= now && now < second : now < second || first <= now;
  return is_summer ? summer_offset : usual_offset;
}

}  // namespace weft::js::intl
