// #relativetimeformat-objects
#include <unicode/ureldatefmt.h>

#include "vm/js/intl/numbers.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

constexpr std::pair<std::string_view, URelativeDateTimeUnit> kUnits[] = {
    {"second", UDAT_REL_UNIT_SECOND}, {"minute", UDAT_REL_UNIT_MINUTE},   {"hour", UDAT_REL_UNIT_HOUR},
    {"day", UDAT_REL_UNIT_DAY},       {"week", UDAT_REL_UNIT_WEEK},       {"month", UDAT_REL_UNIT_MONTH},
    {"year", UDAT_REL_UNIT_YEAR},     {"quarter", UDAT_REL_UNIT_QUARTER},
};

struct RelativeTimeFormat final : Service {
  static constexpr Intrinsic kId = Intrinsic::RelativeTimeFormat;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.RelativeTimeFormat");
  static constexpr size_t kBytes = 8 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);

  Owned<URelativeDateTimeFormatter, ureldatefmt_close> icu;
  bool is_always_numeric = true;
};

Result<void> RelativeTimeFormat::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::coerce(thread, given));
  TRY(options.skip_matcher());
  std::string system = locale.resolve_numbering_system(TRY(options.text("numberingSystem", is_keyword_value)));
  std::string style = TRY(options.choice("style", {"long", "short", "narrow"}, "long"));
  std::string numeric = TRY(options.choice("numeric", {"always", "auto"}, "always"));
  is_always_numeric = numeric == "always";
  settings.add("locale", locale.name());
  settings.add("style", style);
  settings.add("numeric", numeric);
  settings.add("numberingSystem", system);

  Status status;
  UNumberFormat* numbers = unum_open(UNUM_DECIMAL, nullptr, 0, locale.icu_name().c_str(), nullptr, status);
  TRY(status.check(thread));
  unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
  unum_setAttribute(numbers, UNUM_ROUNDING_MODE, UNUM_ROUND_HALFUP);
  auto width = style == "long" ? UDAT_STYLE_LONG : style == "short" ? UDAT_STYLE_SHORT : UDAT_STYLE_NARROW;
  icu.reset(ureldatefmt_open(locale.icu_name().c_str(), numbers, width, UDISPCTX_CAPITALIZATION_NONE, status));
  return status.check(thread);
}

template <bool kGivesParts>
Result<Value> format(Thread& thread, Arguments arguments) {
  RelativeTimeFormat* self = TRY(service_of<RelativeTimeFormat>(thread, arguments.receiver()));
  double number = TRY(to_number(thread, arguments[0]));
  std::string name = TRY(to_utf8_string(thread, arguments[1]));
  if (!std::isfinite(number)) return throw_range_error(thread, "A relative time must be finite");
  const auto* unit = std::ranges::find(kUnits, std::string_view(name).substr(0, name.size() - name.ends_with('s')),
                                       [](const auto& row) { return row.first; });
  if (unit == std::end(kUnits)) return throw_range_error(thread, "Invalid unit argument for format() '" + name + "'");

  Status status;
  Owned<UFormattedRelativeDateTime, ureldatefmt_closeResult> result(ureldatefmt_openResult(status));
  bool is_numeric = self->is_always_numeric || number != std::trunc(number);
  (is_numeric ? ureldatefmt_formatNumericToResult : ureldatefmt_formatToResult)(self->icu.get(), number, unit->second,
                                                                                result.get(), status);
  Formatted formatted = Formatted::of(ureldatefmt_resultAsValue(result.get(), status), status, kGivesParts);
  TRY(status.check(thread));
  if (!kGivesParts) return to_value(thread, formatted.text);
  std::erase_if(formatted.fields, [](const Field& field) { return field.category != UFIELD_CATEGORY_NUMBER; });
  TextParts parts = formatted.split([](const Field& field) { return type_of_number_field(field, 1); });
  for (TextPart& part : parts)
    if (part.type != "literal") part.unit = unit->first;
  return to_array(thread, parts);
}

constexpr Native kConstructor("Intl.RelativeTimeFormat", construct_service<RelativeTimeFormat>);
constexpr Native kMethods[] = {
    {"Intl.RelativeTimeFormat.prototype.resolvedOptions", resolved_options<RelativeTimeFormat>},
    {"Intl.RelativeTimeFormat.prototype.format", format<false>, 2},
    {"Intl.RelativeTimeFormat.prototype.formatToParts", format<true>, 2},
};

}  // namespace

void install_relative_time_format(Thread& thread) {
  define_service(thread, RelativeTimeFormat::kId, kConstructor, kMethods);
}

}  // namespace weft::js::intl
