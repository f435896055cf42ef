// #sec-date-objects
#include "vm/js/builtins/date.h"

#include "vm/js/builtins/library.h"
#include "vm/js/intl/intl.h"
#include "vm/js/support/calendar.h"

namespace weft::js {

constinit const ObjectClass Date::kClass = define_class<Date>("Date");

namespace {

enum Zone : bool { kLocal, kUtc };

double in_zone(Date& date, double time, Zone zone) { return zone == kLocal ? date.cache.local_time(time) : time; }
double join_fields(const DateFields& fields, Zone zone) {
  return time_clip(zone == kLocal ? utc_time(make_date(fields)) : make_date(fields));
}

// #sec-makefullyear
double full_year(double year) { return std::trunc(year) >= 0 && year < 100 ? 1900 + std::trunc(year) : year; }

std::string format_full(double time) { return format_local_date(time) + ' ' + format_local_time(time); }

Result<double> time_from_fields(Thread& thread, Arguments arguments, Zone zone) {
  DateFields fields = {NAN, 0, 1};
  for (size_t index = 0; index < std::min(arguments.size(), fields.size()); ++index) {
    fields[index] = TRY(to_number(thread, arguments[index]));
  }
  fields[kYear] = full_year(fields[kYear]);
  return join_fields(fields, zone);
}

Result<double> time_from_arguments(Thread& thread, Arguments arguments) {
  if (arguments.size() == 0) return current_time();
  if (arguments.size() > 1) return time_from_fields(thread, arguments, kLocal);
  if (Date* date = as<Date>(arguments[0])) return date->time;
  Value primitive = TRY(to_primitive(thread, arguments[0]));
  if (primitive.is_string()) return parse_date(to_utf8(thread, primitive.as_string()));
  return time_clip(TRY(to_number(thread, primitive)));
}

Result<Value> construct_date(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return ascii_value(thread, format_full(current_time()));
  double time = TRY(time_from_arguments(thread, arguments));
  Date* date = create<Date>(thread, TRY(prototype_for_new(thread, arguments, Intrinsic::DatePrototype)));
  date->time = time;
  return date;
}

Result<Value> now(Thread&, Arguments) { return number_value(current_time()); }

Result<Value> parse(Thread& thread, Arguments arguments) {
  return number_value(parse_date(TRY(to_utf8_string(thread, arguments[0]))));
}

Result<Value> utc(Thread& thread, Arguments arguments) {
  return number_value(TRY(time_from_fields(thread, arguments, kUtc)));
}

// A getter whose answer for an invalid date is NaN.
template <double (*derive)(Date& date)>
Result<Value> getter(Thread& thread, Arguments arguments) {
  Date& date = *TRY(receiver_as<Date>(thread, arguments));
  return number_value(std::isnan(date.time) ? date.time : derive(date));
}

template <DateField field, Zone zone>
double field_of(Date& date) {
  return split_time(in_zone(date, date.time, zone))[field];
}

template <Zone zone>
double day_of(Date& date) {
  return week_day(in_zone(date, date.time, zone));
}

double itself(Date& date) { return date.time; }
double year_since_1900(Date& date) { return field_of<kYear, kLocal>(date) - 1900; }
double zone_offset(Date& date) { return (date.time - in_zone(date, date.time, kLocal)) / kMillisecondsPerMinute; }

// Only setting the year can make an invalid date valid again.
Value replace_fields(Date& date, double time, DateField first, std::span<const double> values, Zone zone) {
  if (std::isnan(time) && first != kYear) return Value::floating(time);
  DateFields fields = split_time(std::isnan(time) ? 0 : in_zone(date, time, zone));
  std::ranges::copy(values, fields.begin() + first);
  return number_value(date.time = join_fields(fields, zone));
}

// A setter takes its own field, and optionally the smaller fields that follow: setHours(hours, minutes, ...).
Result<Value> set_fields(Thread& thread, Arguments arguments, DateField first, Zone zone) {
  Date& date = *TRY(receiver_as<Date>(thread, arguments));
  double time = date.time;
  size_t count = std::clamp<size_t>(arguments.size(), 1, (first < kHours ? kHours : kDateFieldCount) - first);
  DateFields values;
  for (size_t index = 0; index < count; ++index) values[index] = TRY(to_number(thread, arguments[index]));
  return replace_fields(date, time, first, std::span(values).first(count), zone);
}

template <DateField first, Zone zone>
Result<Value> setter(Thread& thread, Arguments arguments) {
  return set_fields(thread, arguments, first, zone);
}

Result<Value> set_year(Thread& thread, Arguments arguments) {
  Date& date = *TRY(receiver_as<Date>(thread, arguments));
  double time = date.time;
  double year = full_year(TRY(to_number(thread, arguments[0])));
  return replace_fields(date, time, kYear, {&year, 1}, kLocal);
}

Result<Value> set_time(Thread& thread, Arguments arguments) {
  Date& date = *TRY(receiver_as<Date>(thread, arguments));
  return number_value(date.time = time_clip(TRY(to_number(thread, arguments[0]))));
}

template <std::string (*format)(double)>
Result<Value> formatter(Thread& thread, Arguments arguments) {
  double time = TRY(receiver_as<Date>(thread, arguments))->time;
  return ascii_value(thread, std::isnan(time) ? "Invalid Date" : format(time));
}

template <intl::DateParts kParts>
Result<Value> to_locale_string(Thread& thread, Arguments arguments) {
  double time = TRY(receiver_as<Date>(thread, arguments))->time;
  if (std::isnan(time)) return ascii_value(thread, "Invalid Date");
  return intl::format_date(thread, time, kParts, arguments[0], arguments[1]);
}

Result<Value> to_iso_string(Thread& thread, Arguments arguments) {
  double time = TRY(receiver_as<Date>(thread, arguments))->time;
  if (std::isnan(time)) return throw_range_error(thread, "Invalid time value");
  return ascii_value(thread, format_iso_date(time));
}

Result<Value> to_json(Thread& thread, Arguments arguments) {
  Value object = TRY(to_object(thread, arguments.receiver()));
  Value time = TRY(to_primitive(thread, object, Hint::Number));
  if (time.is_number() && !std::isfinite(time.to_float())) return Value::null();
  return invoke(thread, object, PropertyKey::from_utf8(thread, "toISOString"));
}

Result<Value> convert_to_primitive(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  auto is = [&](PropertyKey hint) { return arguments[0].is_identical(hint.raw()); };
  const Names& hints = names(thread);
  if (!is(hints.number) && !is(hints.string) && !is(hints.default_))
    return throw_is_not(thread, arguments[0], "a hint");
  return ordinary_to_primitive(thread, arguments.receiver(), is(hints.number) ? Hint::Number : Hint::String);
}

constexpr Native kConstructor("Date", construct_date, 7);
constexpr Native kStatics[] = {{"Date.now", now}, {"Date.parse", parse, 1}, {"Date.UTC", utc, 7}};
constexpr Native kMethods[] = {
    {"Date.prototype.getFullYear", getter<field_of<kYear, kLocal>>},
    {"Date.prototype.getMonth", getter<field_of<kMonth, kLocal>>},
    {"Date.prototype.getDate", getter<field_of<kDayOfMonth, kLocal>>},
    {"Date.prototype.getHours", getter<field_of<kHours, kLocal>>},
    {"Date.prototype.getMinutes", getter<field_of<kMinutes, kLocal>>},
    {"Date.prototype.getSeconds", getter<field_of<kSeconds, kLocal>>},
    {"Date.prototype.getMilliseconds", getter<field_of<kMilliseconds, kLocal>>},
    {"Date.prototype.setFullYear", setter<kYear, kLocal>, 3},
    {"Date.prototype.setMonth", setter<kMonth, kLocal>, 2},
    {"Date.prototype.setDate", setter<kDayOfMonth, kLocal>, 1},
    {"Date.prototype.setHours", setter<kHours, kLocal>, 4},
    {"Date.prototype.setMinutes", setter<kMinutes, kLocal>, 3},
    {"Date.prototype.setSeconds", setter<kSeconds, kLocal>, 2},
    {"Date.prototype.setMilliseconds", setter<kMilliseconds, kLocal>, 1},
    {"Date.prototype.getUTCFullYear", getter<field_of<kYear, kUtc>>},
    {"Date.prototype.getUTCMonth", getter<field_of<kMonth, kUtc>>},
    {"Date.prototype.getUTCDate", getter<field_of<kDayOfMonth, kUtc>>},
    {"Date.prototype.getUTCHours", getter<field_of<kHours, kUtc>>},
    {"Date.prototype.getUTCMinutes", getter<field_of<kMinutes, kUtc>>},
    {"Date.prototype.getUTCSeconds", getter<field_of<kSeconds, kUtc>>},
    {"Date.prototype.getUTCMilliseconds", getter<field_of<kMilliseconds, kUtc>>},
    {"Date.prototype.setUTCFullYear", setter<kYear, kUtc>, 3},
    {"Date.prototype.setUTCMonth", setter<kMonth, kUtc>, 2},
    {"Date.prototype.setUTCDate", setter<kDayOfMonth, kUtc>, 1},
    {"Date.prototype.setUTCHours", setter<kHours, kUtc>, 4},
    {"Date.prototype.setUTCMinutes", setter<kMinutes, kUtc>, 3},
    {"Date.prototype.setUTCSeconds", setter<kSeconds, kUtc>, 2},
    {"Date.prototype.setUTCMilliseconds", setter<kMilliseconds, kUtc>, 1},
    {"Date.prototype.getDay", getter<day_of<kLocal>>},
    {"Date.prototype.getUTCDay", getter<day_of<kUtc>>},
    {"Date.prototype.getTime", getter<itself>},
    {"Date.prototype.getTimezoneOffset", getter<zone_offset>},
    {"Date.prototype.getYear", getter<year_since_1900>},
    {"Date.prototype.setTime", set_time, 1},
    {"Date.prototype.setYear", set_year, 1},
    {"Date.prototype.toDateString", formatter<format_local_date>},
    {"Date.prototype.toISOString", to_iso_string},
    {"Date.prototype.toJSON", to_json, 1},
    {"Date.prototype.toLocaleDateString", to_locale_string<intl::DateParts::Date>},
    {"Date.prototype.toLocaleString", to_locale_string<intl::DateParts::Both>},
    {"Date.prototype.toLocaleTimeString", to_locale_string<intl::DateParts::Time>},
    {"Date.prototype.toString", formatter<format_full>},
    {"Date.prototype.toTimeString", formatter<format_local_time>},
    {"Date.prototype.toUTCString", formatter<format_utc_date>},
    {"Date.prototype.valueOf", getter<itself>},
};
constexpr Native kToPrimitive("Date.prototype[Symbol.toPrimitive]", convert_to_primitive, 1);

}  // namespace

void install_date(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Date, kConstructor);
  define_natives(thread, *constructor, kStatics);
  define_natives(thread, *prototype, kMethods);
  define_alias(thread, *prototype, PropertyKey::from_utf8(thread, "toGMTString"), "toUTCString");
  define_native(thread, *prototype, kToPrimitive, kHidden | kReadOnly);
}

}  // namespace weft::js
