// The methods of Intl.Locale that tell what is usual in a locale.
#include <unicode/ucal.h>
#include <unicode/uloc.h>

#include "vm/js/intl/date_pattern.h"
#include "vm/js/intl/locale.h"
#include "vm/js/intl/service.h"
#include "vm/js/intl/time_zones.h"

namespace weft::js::intl {
namespace {

constexpr int kDaysInWeek = 7;

// A subdivision, such as "gbsct", begins with its region.
std::string region_in(const LanguageTag& tag, const std::string& key) {
  const std::string* value = tag.keyword(key);
  for (size_t length : {2, 3})
    if (value && value->size() > length && is_region(value->substr(0, length)))
      return upper_case(value->substr(0, length));
  return {};
}

// The tag's language, with the region whose customs it follows.
std::string with_preferred_region(const LanguageTag& tag) {
  LanguageTag likely = tag;
  likely.add_likely_subtags();
  for (const std::string& region : {region_in(tag, "rg"), tag.region, region_in(tag, "sd"), likely.region})
    if (!region.empty()) return tag.language + '_' + region;
  return tag.language + "_001";
}

Texts calendars_of(const LanguageTag& tag) {
  Status status;
  std::string locale = with_preferred_region(tag);
  Texts names =
      to_keyword_values("ca", take_all(ucal_getKeywordValuesForLocale("calendar", locale.c_str(), true, status)));
  std::erase_if(names, [](const std::string& name) { return !std::ranges::binary_search(all_calendars(), name); });
  return names;
}

Texts collations_of(const LanguageTag& tag) { return collations_for(tag.icu_name().c_str()); }
Texts hour_cycles_of(const LanguageTag& tag) { return {default_hour_cycle(with_preferred_region(tag))}; }
Texts numbering_systems_of(const LanguageTag& tag) { return {default_numbering_system(tag.icu_name())}; }

template <Texts (*kList)(const LanguageTag&), char... kKey>
Result<Value> get_list(Thread& thread, Arguments arguments) {
  const LanguageTag& tag = *TRY(receiver_as<Locale>(thread, arguments))->tag;
  const std::string* chosen = tag.keyword({kKey...});
  return to_array(thread, chosen ? Texts{*chosen} : kList(tag));
}

Result<Value> get_time_zones(Thread& thread, Arguments arguments) {
  const std::string& region = TRY(receiver_as<Locale>(thread, arguments))->tag->region;
  return region.empty() ? Value::undefined() : to_array(thread, primary_time_zones(region.c_str()));
}

Result<Value> get_text_info(Thread& thread, Arguments arguments) {
  std::string locale = TRY(receiver_as<Locale>(thread, arguments))->tag->icu_name();
  Settings info;
  info.add("direction", std::string(uloc_isRightToLeft(locale.c_str()) ? "rtl" : "ltr"));
  return info.to_object(thread);
}

// JavaScript numbers Monday 1, whereas ICU numbers Sunday 1.
Result<Value> get_week_info(Thread& thread, Arguments arguments) {
  const LanguageTag& tag = *TRY(receiver_as<Locale>(thread, arguments))->tag;
  Status status;
  Owned<UCalendar, ucal_close> calendar(
      ucal_open(u"UTC", -1, with_preferred_region(tag).c_str(), UCAL_GREGORIAN, status));
  TRY(status.check(thread));
  int first_day = 0;
  Array* weekend = Array::create(thread);
  for (int day = 1; day <= kDaysInWeek; day++) {
    auto for_icu = static_cast<UCalendarDaysOfWeek>(day % kDaysInWeek + 1);
    if (first_day == 0 && for_icu == ucal_getAttribute(calendar.get(), UCAL_FIRST_DAY_OF_WEEK)) first_day = day;
    if (tag.keyword("fw") && *tag.keyword("fw") == kWeekdays[day]) first_day = day;
    if (ucal_getDayOfWeekType(calendar.get(), for_icu, status) != UCAL_WEEKDAY)
      weekend->append(thread, Value::integer(day));
  }
  Object* info = Object::create(thread);
  define_value(thread, *info, "firstDay", Value::integer(first_day), kPlain);
  define_value(thread, *info, "weekend", weekend, kPlain);
  return info;
}

constexpr Native kMethods[] = {
    {"Intl.Locale.prototype.getCalendars", get_list<calendars_of, 'c', 'a'>},
    {"Intl.Locale.prototype.getCollations", get_list<collations_of, 'c', 'o'>},
    {"Intl.Locale.prototype.getHourCycles", get_list<hour_cycles_of, 'h', 'c'>},
    {"Intl.Locale.prototype.getNumberingSystems", get_list<numbering_systems_of, 'n', 'u'>},
    {"Intl.Locale.prototype.getTextInfo", get_text_info},
    {"Intl.Locale.prototype.getTimeZones", get_time_zones},
    {"Intl.Locale.prototype.getWeekInfo", get_week_info},
};

}  // namespace

std::span<const Native> locale_information_methods() { return kMethods; }

}  // namespace weft::js::intl
