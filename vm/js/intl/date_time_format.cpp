// #datetimeformat-objects
#include <unicode/udat.h>
#include <unicode/udateintervalformat.h>

#include "vm/js/intl/date_pattern.h"
#include "vm/js/intl/intl.h"
#include "vm/js/intl/parts.h"
#include "vm/js/intl/service.h"
#include "vm/js/intl/time_zones.h"
#include "vm/js/support/calendar.h"

namespace weft::js::intl {
namespace {

using Calendar = Owned<UCalendar, ucal_close>;

std::string_view type_of_field(const Field& field) {
  constexpr int32_t kRelatedYearField = 34;  // ICU's name for it is internal.
  if (field.category != UFIELD_CATEGORY_DATE) return {};
  switch (field.id) {
    case UDAT_ERA_FIELD: return "era";
    case UDAT_YEAR_FIELD:
    case UDAT_EXTENDED_YEAR_FIELD: return "year";
    case UDAT_YEAR_NAME_FIELD: return "yearName";
    case kRelatedYearField: return "relatedYear";
    case UDAT_MONTH_FIELD:
    case UDAT_STANDALONE_MONTH_FIELD: return "month";
    case UDAT_DATE_FIELD: return "day";
    case UDAT_DAY_OF_WEEK_FIELD:
    case UDAT_DOW_LOCAL_FIELD:
    case UDAT_STANDALONE_DAY_FIELD: return "weekday";
    case UDAT_AM_PM_FIELD:
    case UDAT_AM_PM_MIDNIGHT_NOON_FIELD:
    case UDAT_FLEXIBLE_DAY_PERIOD_FIELD: return "dayPeriod";
    case UDAT_HOUR_OF_DAY0_FIELD:
    case UDAT_HOUR_OF_DAY1_FIELD:
    case UDAT_HOUR0_FIELD:
    case UDAT_HOUR1_FIELD: return "hour";
    case UDAT_MINUTE_FIELD: return "minute";
    case UDAT_SECOND_FIELD: return "second";
    case UDAT_FRACTIONAL_SECOND_FIELD: return "fractionalSecond";
    case UDAT_TIMEZONE_FIELD:
    case UDAT_TIMEZONE_GENERIC_FIELD:
    case UDAT_TIMEZONE_LOCALIZED_GMT_OFFSET_FIELD: return "timeZoneName";
    default: return "unknown";
  }
}

// Programs that read these texts expect a plain space before "PM", so Node gives one too.
void use_plain_spaces(std::u16string& text) { std::ranges::replace(text, u'\u202f', u' '); }

Result<std::string> read_time_zone(const Options& options) {
  Value value = TRY(options.get("timeZone"));
  if (value.is_undefined()) return default_time_zone();
  std::string name = TRY(to_utf8_string(*options.thread, value));
  if (std::optional<std::string> known = find_time_zone(name)) return *known;
  return throw_range_error(*options.thread, "Invalid time zone specified: " + name);
}

std::string resolve_calendar(ResolvedLocale& locale, const std::string& option) {
  if (!option.empty() || locale.is_asked_for("ca")) {
    Texts supported = all_calendars();
    supported.insert(supported.end(), {"islamic", "islamic-rgsa"});
    std::optional<std::string> chosen = locale.resolve("ca", option, supported);
    if (chosen && !std::ranges::binary_search(all_calendars(), *chosen))
      return locale.effective.keywords["ca"] = "islamic-tbla";
    if (chosen) return *chosen;
  }
  Status status;
  Texts usual = to_keyword_values(
      "ca", take_all(ucal_getKeywordValuesForLocale("calendar", locale.icu_name().c_str(), true, status)));
  return usual.empty() ? "gregory" : usual[0];
}

// The locale is left without the keyword, so that its patterns are the same for every cycle.
std::string resolve_hour_cycle(ResolvedLocale& locale, const std::string& option, std::optional<bool> has_twelve) {
  if (has_twelve) return !*has_twelve ? "h23" : locale.effective.language == "ja" ? "h11" : "h12";
  std::optional<std::string> cycle = locale.resolve("hc", option, {"h11", "h12", "h23", "h24"});
  locale.effective.keywords.erase("hc");
  return cycle ? *cycle : default_hour_cycle(locale.icu_name());
}

struct DateTimeFormat final : Service {
  static constexpr Intrinsic kId = Intrinsic::DateTimeFormat;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.DateTimeFormat");
  static constexpr size_t kBytes = 32 << 10;

  // With `parts`, it is for one of Date's own methods.
  Result<void> initialize(Thread& thread, Value locales, Value given, std::optional<DateParts> parts = {});
  Result<Formatted> write(Thread& thread, double time, bool wants_fields) const;
  Result<Formatted> write_range(Thread& thread, double start, double end);

  Owned<UDateFormat, udat_close> icu;
  std::u16string pattern, zone;
  std::string range_locale;
  Owned<UDateIntervalFormat, udtitvfmt_close> range_format;  // Made when it is first needed.
};

// #sec-createdatetimeformat
Result<void> DateTimeFormat::initialize(Thread& thread, Value locales, Value given, std::optional<DateParts> parts) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::coerce(thread, given));
  TRY(options.skip_matcher());
  std::string calendar = resolve_calendar(locale, TRY(options.text("calendar", is_keyword_value)));
  std::string system = locale.resolve_numbering_system(TRY(options.text("numberingSystem", is_keyword_value)));
  std::optional<bool> has_twelve = TRY(options.flag("hour12"));
  std::string cycle =
      resolve_hour_cycle(locale, TRY(options.choice("hourCycle", {"h11", "h12", "h23", "h24"})), has_twelve);
  std::string time_zone = TRY(read_time_zone(options));
  DateComponents components;
  TRY(components.read(options));
  TRY(options.choice("formatMatcher", {"basic", "best fit"}));
  std::string date_style = TRY(options.choice("dateStyle", {"full", "long", "medium", "short"}));
  std::string time_style = TRY(options.choice("timeStyle", {"full", "long", "medium", "short"}));

  Status status;
  std::string icu_locale = locale.icu_name();
  bool has_style = !date_style.empty() || !time_style.empty();
  if (has_style) {
    if (!components.is_empty())
      return throw_type_error(thread, "dateStyle and timeStyle cannot be used with single fields");
    if (parts == DateParts::Date && !time_style.empty()) return throw_type_error(thread, "Invalid option : timeStyle");
    if (parts == DateParts::Time && !date_style.empty()) return throw_type_error(thread, "Invalid option : dateStyle");
    pattern = pattern_for_styles(icu_locale, date_style, time_style, cycle, status);
  } else {
    bool has_enough =
        (parts != DateParts::Time && components.has_date()) || (parts != DateParts::Date && components.has_time());
    if (!has_enough && parts != DateParts::Time) components.add_date();
    if (!has_enough && parts && parts != DateParts::Date) components.add_time();
    pattern = best_pattern(icu_locale, components.skeleton(), cycle, status);
  }
  zone = time_zone_for_icu(time_zone);
  icu.reset(udat_open(UDAT_PATTERN, UDAT_PATTERN, icu_locale.c_str(), zone.c_str(), -1, pattern.c_str(), -1, status));
  TRY(status.check(thread));
  // JavaScript has no Julian calendar before 1582. ICU refuses this for a calendar that is not Gregorian.
  Calendar proleptic(ucal_clone(udat_getCalendar(icu.get()), status));
  ucal_setGregorianChange(proleptic.get(), -static_cast<double>(kMaxInteger), status);
  if (!status.has_failed()) udat_setCalendar(icu.get(), proleptic.get());
  locale.effective.keywords["hc"] = cycle;
  range_locale = locale.icu_name();

  settings.add("locale", locale.name());
  settings.add("calendar", calendar);
  settings.add("numberingSystem", system);
  settings.add("timeZone", time_zone);
  if (!hour_cycle_of(pattern).empty()) {
    settings.add("hourCycle", cycle);
    settings.add("hour12", cycle == "h11" || cycle == "h12");
  }
  if (!has_style) DateComponents::show(pattern, settings);
  settings.add("dateStyle", date_style);
  settings.add("timeStyle", time_style);
  return {};
}

Result<Formatted> DateTimeFormat::write(Thread& thread, double time, bool wants_fields) const {
  Status status;
  Owned<UFieldPositionIterator, ufieldpositer_close> positions(wants_fields ? ufieldpositer_open(status) : nullptr);
  Formatted result{read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return udat_formatForFields(icu.get(), time, buffer, capacity, positions.get(), code);
  })};
  TRY(status.check(thread));
  use_plain_spaces(result.text);
  for (Field field{UFIELD_CATEGORY_DATE, 0, 0, 0};
       wants_fields && (field.id = ufieldpositer_next(positions.get(), &field.begin, &field.end)) >= 0;)
    result.fields.push_back(field);
  return result;
}

Result<Formatted> DateTimeFormat::write_range(Thread& thread, double start, double end) {
  Status status;
  if (!range_format) {
    std::u16string skeleton = skeleton_of(pattern, status);
    range_format.reset(udtitvfmt_open(range_locale.c_str(), skeleton.c_str(), -1, zone.c_str(), -1, status));
  }
  auto calendar_at = [&](double time) {
    Calendar calendar(ucal_clone(udat_getCalendar(icu.get()), status));
    ucal_setMillis(calendar.get(), time, status);
    return calendar;
  };
  Calendar first = calendar_at(start), last = calendar_at(end);
  Owned<UFormattedDateInterval, udtitvfmt_closeResult> written(udtitvfmt_openResult(status));
  udtitvfmt_formatCalendarToResult(range_format.get(), first.get(), last.get(), written.get(), status);
  Formatted range = Formatted::of(udtitvfmt_resultAsValue(written.get(), status), status);
  TRY(status.check(thread));
  use_plain_spaces(range.text);
  bool has_two_ends = std::ranges::count(range.fields, UFIELD_CATEGORY_DATE_INTERVAL_SPAN, &Field::category) > 0;
  return has_two_ends ? range : write(thread, start, true);
}

Result<double> clip(Thread& thread, double time) {
  if (std::isnan(time_clip(time))) return throw_range_error(thread, "Invalid time value");
  return time_clip(time);
}

Result<double> to_time(Thread& thread, Value value) {
  return value.is_undefined() ? current_time() : clip(thread, TRY(to_number(thread, value)));
}

Result<Value> format_one(Thread& thread, Arguments arguments) {
  DateTimeFormat* self = TRY(service_of<DateTimeFormat>(thread, arguments.callee().state(0)));
  return to_value(thread, TRY(self->write(thread, TRY(to_time(thread, arguments[0])), false)).text);
}

constexpr Native kFormat("", format_one, 1);

Result<Value> get_format(Thread& thread, Arguments arguments) {
  return bound_function(thread, *TRY((unwrap_receiver<DateTimeFormat, Calling::Legacy>(thread, arguments))), kFormat);
}

Result<Value> format_to_parts(Thread& thread, Arguments arguments) {
  DateTimeFormat* self = TRY(service_of<DateTimeFormat>(thread, arguments.receiver()));
  return to_array(thread, TRY(self->write(thread, TRY(to_time(thread, arguments[0])), true)).split(type_of_field));
}

template <bool kGivesParts>
Result<Value> format_range(Thread& thread, Arguments arguments) {
  DateTimeFormat* self = TRY(service_of<DateTimeFormat>(thread, arguments.receiver()));
  if (arguments[0].is_undefined() || arguments[1].is_undefined())
    return throw_type_error(thread, "A range needs a start and an end");
  double start = TRY(to_number(thread, arguments[0])), end = TRY(to_number(thread, arguments[1]));
  Formatted range = TRY(self->write_range(thread, TRY(clip(thread, start)), TRY(clip(thread, end))));
  if (!kGivesParts) return to_value(thread, range.text);
  TextParts parts = range.split(type_of_field);
  range.mark_sources(parts, UFIELD_CATEGORY_DATE_INTERVAL_SPAN);
  return to_array(thread, parts);
}

constexpr Native kConstructor("Intl.DateTimeFormat", construct_service<DateTimeFormat, Calling::Legacy>);
constexpr Native kMethods[] = {
    {"Intl.DateTimeFormat.prototype.resolvedOptions", resolved_options<DateTimeFormat, Calling::Legacy>},
    {"Intl.DateTimeFormat.prototype.formatToParts", format_to_parts, 1},
    {"get Intl.DateTimeFormat.prototype.format", get_format},
    {"Intl.DateTimeFormat.prototype.formatRange", format_range<false>, 2},
    {"Intl.DateTimeFormat.prototype.formatRangeToParts", format_range<true>, 2},
};

}  // namespace

Result<Value> format_date(Thread& thread, double time, DateParts parts, Value locales, Value options) {
  std::string use = std::to_string(static_cast<int>(parts)) + default_time_zone();
  auto format = TRY(ServiceCache::find<DateTimeFormat>(thread, use, locales, options, parts));
  return to_value(thread, TRY(format->write(thread, time, false)).text);
}

void install_date_time_format(Thread& thread) { define_service(thread, DateTimeFormat::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
