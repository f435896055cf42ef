// os.clock, date, difftime and time.
#include <fmt/core.h>

#include <climits>
#include <ctime>

#include "vm/lua/library/byte_set.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/lua/numbers.h"

namespace weft::lua {
namespace {

struct DateField {
  static constexpr int kRequired = -1;
  static constexpr int kDerived = -2;  // os.time ignores it.

  std::string_view name;
  int std::tm::* member;
  int offset;  // What Lua's number has more than C's.
  int fallback;
};

constexpr DateField kDateFields[] = {
    {"year", &std::tm::tm_year, 1900, DateField::kRequired},
    {"month", &std::tm::tm_mon, 1, DateField::kRequired},
    {"day", &std::tm::tm_mday, 0, DateField::kRequired},
    {"hour", &std::tm::tm_hour, 0, 12},
    {"min", &std::tm::tm_min, 0, 0},
    {"sec", &std::tm::tm_sec, 0, 0},
    {"yday", &std::tm::tm_yday, 1, DateField::kDerived},
    {"wday", &std::tm::tm_wday, 1, DateField::kDerived},
};

Result<void> store_date(Thread& thread, Value table, const std::tm& date) {
  for (const DateField& field : kDateFields)
    TRY(set(thread, table, literal(thread, field.name), Value::integer(int64_t{date.*field.member} + field.offset)));
  if (date.tm_isdst < 0) return {};
  return set(thread, table, literal(thread, "isdst"), Value::boolean(date.tm_isdst != 0));
}

Result<int> load_field(Thread& thread, Value table, const DateField& field) {
  auto refuse = [&](std::string_view why) {
    return raise_error(thread, fmt::format("field '{}' {}", field.name, why));
  };
  Value value = TRY(get(thread, table, literal(thread, field.name)));
  if (value.is_nil() && field.fallback == DateField::kRequired) return refuse("missing in date table");
  if (value.is_nil()) return field.fallback;
  std::optional<int64_t> number = to_integer(value);
  if (!number) return refuse("is not an integer");
  int member = 0;
  if (__builtin_sub_overflow(*number, field.offset, &member)) return refuse("is out-of-bound");
  return member;
}

// The length of the C99 conversion that follows a '%', or 0 if it is none. A NUL ends the text.
size_t conversion_length(const char* text) {
  static constexpr ByteSet kPlain("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%"), kAfterE("cCxXyY"), kAfterO("deHImMSuUVwWy");
  if (kPlain.contains(text[0])) return 1;
  return (text[0] == 'E' && kAfterE.contains(text[1])) || (text[0] == 'O' && kAfterO.contains(text[1])) ? 2 : 0;
}

Result<Value> format_date(Thread& thread, std::string_view format, const std::tm& date) {
  TextBuffer out;
  for (const char* next = format.begin(); next != format.end() && !out.has_failed();) {
    if (*next != '%') {
      out.append(*next++);
      continue;
    }
    if (thread.is_poll_due()) TRY(thread.runtime->poll(thread));
    size_t length = 1 + conversion_length(next + 1);
    if (length == 1) return raise_argument_error(thread, 0, fmt::format("invalid conversion specifier '{}'", next));
    char piece[256];
    out.append({piece, std::strftime(piece, sizeof piece, std::string(next, length).c_str(), &date)});
    next += length;
  }
  return out.finish(thread);
}

Returned os_date(Thread& thread, Arguments arguments) {
  std::string_view format = TRY(optional_text(thread, arguments, 0, "%c"));
  std::time_t time = TRY(optional_integer(thread, arguments, 1, std::time(nullptr)));
  bool is_utc = format.starts_with('!');
  if (is_utc) format.remove_prefix(1);
  std::tm date{};
  if (!(is_utc ? gmtime_r(&time, &date) : localtime_r(&time, &date)))
    return raise_error(thread, "date result cannot be represented in this installation");
  if (format != "*t") return format_date(thread, format, date);
  Value table = new_table(thread, std::size(kDateFields) + 1);
  TRY(store_date(thread, table, date));
  return table;
}

Returned os_time(Thread& thread, Arguments arguments) {
  if (arguments[0].is_nil()) return Value::integer(std::time(nullptr));
  Value table = TRY(check_table(thread, arguments, 0));
  std::tm date{};
  for (const DateField& field : kDateFields)
    if (field.fallback != DateField::kDerived) date.*field.member = TRY(load_field(thread, table, field));
  Value is_summer = TRY(get(thread, table, literal(thread, "isdst")));
  date.tm_isdst = is_summer.is_nil() ? -1 : static_cast<int>(is_true(is_summer));

  std::time_t time = std::mktime(&date);
  TRY(store_date(thread, table, date));
  if (time == -1) return raise_error(thread, "time result cannot be represented in this installation");
  return Value::integer(time);
}

Returned os_difftime(Thread& thread, Arguments arguments) {
  std::time_t end = TRY(check_integer(thread, arguments, 0));
  return Value::floating(std::difftime(end, TRY(check_integer(thread, arguments, 1))));
}

Returned os_clock(Thread& /*thread*/, Arguments /*arguments*/) {
  return Value::floating(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

constexpr Builtin kFunctions[] = {
    {"os.clock", os_clock},
    {"os.date", os_date},
    {"os.difftime", os_difftime},
    {"os.time", os_time},
};

}  // namespace

void add_os_time(Thread& thread, Object& os) { register_builtins(thread, os, kFunctions); }

}  // namespace weft::lua
