// #intl-object
#include "vm/js/intl/intl.h"

#include <unicode/ucurr.h>

#include "vm/js/intl/numbers.h"
#include "vm/js/intl/service.h"
#include "vm/js/intl/time_zones.h"

namespace weft::js::intl {
namespace {

Result<Value> get_canonical_locales(Thread& thread, Arguments arguments) {
  Texts names;
  for (const LanguageTag& tag : TRY(to_locale_list(thread, arguments[0]))) names.push_back(tag.text());
  return to_array(thread, names);
}

// The currencies that have a display name.
Texts all_currencies() {
  Status status;
  Texts codes = take_all(ucurr_openISOCurrencies(UCURR_ALL, status));
  std::erase_if(codes, [](const std::string& code) {
    Status lookup;
    int32_t length = 0;
    std::u16string wide = widen(code);
    return ucurr_getName(wide.c_str(), "en", UCURR_LONG_NAME, nullptr, &length, lookup) == wide.c_str();
  });
  std::ranges::sort(codes);
  return codes;
}

Result<Value> supported_values_of(Thread& thread, Arguments arguments) {
  std::string key = TRY(to_utf8_string(thread, arguments[0]));
  if (key == "calendar") return to_array(thread, all_calendars());
  if (key == "collation") return to_array(thread, collations_for(nullptr));
  if (key == "currency") return to_array(thread, all_currencies());
  if (key == "numberingSystem") return to_array(thread, all_numbering_systems());
  if (key == "timeZone") return to_array(thread, primary_time_zones(nullptr));
  if (key == "unit") return to_array(thread, all_units());
  return throw_range_error(thread, "Invalid key : " + key);
}

constexpr Native kFunctions[] = {{"Intl.getCanonicalLocales", get_canonical_locales, 1},
                                 {"Intl.supportedValuesOf", supported_values_of, 1}};

}  // namespace

void install(Thread& thread) {
  Object& holder = *define_prototype(thread, Intrinsic::Intl, Intrinsic::ObjectPrototype);
  define_natives(thread, holder, kFunctions);
  define_to_string_tag(thread, holder, "Intl");
  for (auto* install_service : {install_date_time_format, install_number_format, install_collator, install_plural_rules,
                                install_relative_time_format, install_list_format, install_locale,
                                install_display_names, install_segmenter, install_duration_format})
    install_service(thread);
}

Result<std::string> language_for_case(Thread& thread, Value locales) {
  LocaleList requested = TRY(to_locale_list(thread, locales));
  return requested.empty() ? default_locale().language : requested[0].language;
}

}  // namespace weft::js::intl
