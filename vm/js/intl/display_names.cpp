// #intl-displaynames-objects
#include <unicode/ucurr.h>
#include <unicode/uldnames.h>

#include "vm/js/intl/date_pattern.h"
#include "vm/js/intl/parts.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

constexpr std::pair<std::string_view, UDateTimePatternField> kFields[] = {
    {"era", UDATPG_ERA_FIELD},       {"year", UDATPG_YEAR_FIELD},           {"quarter", UDATPG_QUARTER_FIELD},
    {"month", UDATPG_MONTH_FIELD},   {"weekday", UDATPG_WEEKDAY_FIELD},     {"weekOfYear", UDATPG_WEEK_OF_YEAR_FIELD},
    {"day", UDATPG_DAY_FIELD},       {"dayPeriod", UDATPG_DAYPERIOD_FIELD}, {"hour", UDATPG_HOUR_FIELD},
    {"minute", UDATPG_MINUTE_FIELD}, {"second", UDATPG_SECOND_FIELD},       {"timeZoneName", UDATPG_ZONE_FIELD},
};

const auto* find_field(std::string_view name) {
  return std::ranges::find(kFields, name, [](const auto& row) { return row.first; });
}

struct DisplayNames final : Service {
  static constexpr Intrinsic kId = Intrinsic::DisplayNames;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.DisplayNames");
  static constexpr size_t kBytes = 2 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);
  std::optional<std::string> canonical_code(const std::string& code) const;
  std::u16string name_of(const std::string& code) const;  // Empty if it has none.
  std::u16string name_of_currency(const std::string& code) const;

  std::string icu_locale, type, style;
  bool falls_back = true;
  Owned<ULocaleDisplayNames, uldn_close> icu;
};

Result<void> DisplayNames::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::from(thread, given));
  TRY(options.skip_matcher());
  style = TRY(options.choice("style", {"narrow", "short", "long"}, "long"));
  type = TRY(options.choice("type", {"language", "region", "script", "currency", "calendar", "dateTimeField"}));
  if (type.empty()) return throw_type_error(thread, "Intl.DisplayNames needs the option `type`");
  std::string fallback = TRY(options.choice("fallback", {"code", "none"}, "code"));
  std::string display = TRY(options.choice("languageDisplay", {"dialect", "standard"}, "dialect"));
  falls_back = fallback == "code";
  settings.add("locale", locale.name());
  settings.add("style", style);
  settings.add("type", type);
  settings.add("fallback", fallback);
  if (type == "language") settings.add("languageDisplay", display);

  icu_locale = locale.icu_name();
  UDisplayContext contexts[] = {display == "dialect" ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
                                style == "long" ? UDISPCTX_LENGTH_FULL : UDISPCTX_LENGTH_SHORT,
                                UDISPCTX_CAPITALIZATION_FOR_STANDALONE, UDISPCTX_NO_SUBSTITUTE};
  Status status;
  icu.reset(uldn_openForContext(icu_locale.c_str(), contexts, std::size(contexts), status));
  return status.check(thread);
}

// #sec-canonicalcodefordisplaynames
std::optional<std::string> DisplayNames::canonical_code(const std::string& code) const {
  if (std::optional<LanguageTag> tag = LanguageTag::parse(code); type == "language" && tag && !tag->has_extensions())
    return tag->canonicalize(), tag->base_name();
  if ((type == "region" && is_region(code)) || (type == "currency" && is_currency(code))) return upper_case(code);
  if (type == "script" && is_script(code)) return upper_case(code.substr(0, 1)) + lower_case(code.substr(1));
  if (type == "calendar" && is_keyword_value(code)) return lower_case(code);
  if (type == "dateTimeField" && find_field(code) != std::end(kFields)) return code;
  return std::nullopt;
}

std::u16string DisplayNames::name_of_currency(const std::string& code) const {
  Status status;
  std::u16string wide = widen(code);
  int32_t length = 0;
  auto width = style == "long" ? UCURR_LONG_NAME : style == "short" ? UCURR_SYMBOL_NAME : UCURR_NARROW_SYMBOL_NAME;
  const char16_t* name = ucurr_getName(wide.c_str(), icu_locale.c_str(), width, nullptr, &length, status);
  return status.has_failed() || name == wide.c_str() ? u"" : std::u16string(name, length);
}

std::u16string DisplayNames::name_of(const std::string& code) const {
  if (type == "currency") return name_of_currency(code);
  Status status;
  return read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* error) {
    if (type == "region") return uldn_regionDisplayName(icu.get(), code.c_str(), buffer, capacity, error);
    if (type == "script") return uldn_scriptDisplayName(icu.get(), code.c_str(), buffer, capacity, error);
    if (type == "language") return uldn_localeDisplayName(icu.get(), code.c_str(), buffer, capacity, error);
    if (type == "calendar") {
      const char* name = uloc_toLegacyType("ca", code.c_str());
      return uldn_keyValueDisplayName(icu.get(), "calendar", name ? name : code.c_str(), buffer, capacity, error);
    }
    auto width = style == "long" ? UDATPG_WIDE : style == "short" ? UDATPG_ABBREVIATED : UDATPG_NARROW;
    std::shared_ptr<UDateTimePatternGenerator> generator = pattern_generator(icu_locale, status);
    return udatpg_getFieldDisplayName(generator.get(), find_field(code)->second, width, buffer, capacity, error);
  });
}

Result<Value> of(Thread& thread, Arguments arguments) {
  DisplayNames* self = TRY(service_of<DisplayNames>(thread, arguments.receiver()));
  std::string given = TRY(to_utf8_string(thread, arguments[0]));
  std::optional<std::string> code = self->canonical_code(given);
  if (!code) return throw_range_error(thread, "Invalid code for a " + self->type + ": " + given);
  if (std::u16string name = self->name_of(*code); !name.empty()) return to_value(thread, name);
  return self->falls_back ? from_utf8(thread, *code) : Value::undefined();
}

constexpr Native kConstructor("Intl.DisplayNames", construct_service<DisplayNames>, 2);
constexpr Native kMethods[] = {{"Intl.DisplayNames.prototype.resolvedOptions", resolved_options<DisplayNames>},
                               {"Intl.DisplayNames.prototype.of", of, 1}};

}  // namespace

void install_display_names(Thread& thread) { define_service(thread, DisplayNames::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
