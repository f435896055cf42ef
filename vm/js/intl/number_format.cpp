// #numberformat-objects
#include <unicode/ucurr.h>

#include "vm/js/intl/intl.h"
#include "vm/js/intl/numbers.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

// #sec-setnumberformatunitoptions
struct UnitOptions {
  Result<void> read(const Options& options) {
    style = TRY(options.choice("style", {"decimal", "percent", "currency", "unit"}, "decimal"));
    currency = upper_case(TRY(options.text("currency", is_currency)));
    if (style == "currency" && currency.empty())
      return throw_type_error(*options.thread, "Currency code is required with currency style.");
    currency_display = TRY(options.choice("currencyDisplay", {"code", "symbol", "narrowSymbol", "name"}, "symbol"));
    currency_sign = TRY(options.choice("currencySign", {"standard", "accounting"}, "standard"));
    unit = TRY(options.text("unit", is_unit));
    if (style == "unit" && unit.empty()) return throw_type_error(*options.thread, "Unit is required with unit style.");
    unit_display = TRY(options.choice("unitDisplay", {"short", "narrow", "long"}, "short"));
    if (style != "currency") currency = currency_display = currency_sign = "";
    if (style != "unit") unit = unit_display = "";
    return {};
  }

  std::string skeleton() const {
    if (style == "decimal") return "";
    if (style == "percent") return " percent scale/100";
    const char* width = look_up<const char*>(currency_display + unit_display, {{"code", "iso-code"},
                                                                               {"symbol", "short"},
                                                                               {"narrowSymbol", "narrow"},
                                                                               {"name", "full-name"},
                                                                               {"short", "short"},
                                                                               {"narrow", "narrow"},
                                                                               {"long", "full-name"}});
    return ' ' + style + '/' + currency + unit + " unit-width-" + width;
  }

  void show(Settings& settings) const {
    settings.add("style", style);
    settings.add("currency", currency);
    settings.add("currencyDisplay", currency_display);
    settings.add("currencySign", currency_sign);
    settings.add("unit", unit);
    settings.add("unitDisplay", unit_display);
  }

  std::string style, currency, currency_display, currency_sign, unit, unit_display;
};

// Empty for none.
Result<std::string> read_grouping(const Options& options, std::string fallback) {
  Value value = TRY(options.get("useGrouping"));
  if (value.is_undefined()) return fallback;
  if (value.tag() == Tag::True || !to_boolean(value)) return std::string(to_boolean(value) ? "always" : "");
  std::string text = TRY(to_utf8_string(*options.thread, value));
  if (text == "true" || text == "false") return fallback;
  if (text != "min2" && text != "auto" && text != "always") return options.throw_invalid("useGrouping", text);
  return text;
}

std::string sign_skeleton(std::string_view display, bool is_accounting) {
  if (display == "never") return " sign-never";
  if (display == "auto") return is_accounting ? " sign-accounting" : "";
  return std::string(is_accounting ? " sign-accounting-" : " sign-")
      .append(display == "exceptZero" ? "except-zero" : display);
}

struct NumberFormat final : Service {
  static constexpr Intrinsic kId = Intrinsic::NumberFormat;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.NumberFormat");
  static constexpr size_t kBytes = 8 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);
  Result<Value> format(Thread& thread, Value value) {
    ExactNumber number = TRY(ExactNumber::from(thread, value));
    Status status;
    Formatted formatted = Formatted::of(unumf_resultAsValue(writer.write(number, status), status), status, false);
    TRY(status.check(thread));
    return to_value(thread, formatted.text);
  }

  NumberWriter writer;
};

Result<void> NumberFormat::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::coerce(thread, given));
  TRY(options.skip_matcher());
  std::string system = locale.resolve_numbering_system(TRY(options.text("numberingSystem", is_keyword_value)));
  UnitOptions units;
  TRY(units.read(options));
  std::string notation = TRY(read_notation(options));
  bool is_compact = notation == "compact";
  Status status;
  int least = 0, most = units.style == "percent" ? 0 : 3;
  if (units.style == "currency" && notation == "standard")
    least = most = ucurr_getDefaultFractionDigits(widen(units.currency).c_str(), status);
  DigitOptions digits;
  TRY(digits.read(options, least, most, is_compact));
  std::string compact_display = TRY(options.choice("compactDisplay", {"short", "long"}, "short"));
  std::string grouping = TRY(read_grouping(options, is_compact ? "min2" : "auto"));
  std::string sign = TRY(options.choice("signDisplay", {"auto", "never", "always", "exceptZero", "negative"}, "auto"));

  settings.add("locale", locale.name());
  settings.add("numberingSystem", system);
  units.show(settings);
  digits.show_digits(settings);
  settings.add("useGrouping", grouping.empty() ? Settings::Setting(false) : grouping);
  settings.add("notation", notation);
  if (is_compact) settings.add("compactDisplay", compact_display);
  settings.add("signDisplay", sign);
  digits.show_rounding(settings);
  writer.open(digits.skeleton() + units.skeleton() + notation_skeleton(notation, compact_display) +
                  sign_skeleton(sign, units.currency_sign == "accounting") + " group-" +
                  (grouping.empty()       ? "off"
                   : grouping == "always" ? "on-aligned"
                                          : grouping),
              locale.icu_name(), status);
  return status.check(thread);
}

Result<Value> format_one(Thread& thread, Arguments arguments) {
  return TRY(service_of<NumberFormat>(thread, arguments.callee().state(0)))->format(thread, arguments[0]);
}

constexpr Native kFormat("", format_one, 1);

Result<Value> get_format(Thread& thread, Arguments arguments) {
  return bound_function(thread, *TRY((unwrap_receiver<NumberFormat, Calling::Legacy>(thread, arguments))), kFormat);
}

Result<Value> format_to_parts(Thread& thread, Arguments arguments) {
  NumberFormat* self = TRY(service_of<NumberFormat>(thread, arguments.receiver()));
  Status status;
  TextParts parts = self->writer.write_parts(TRY(ExactNumber::from(thread, arguments[0])), status);
  TRY(status.check(thread));
  return to_array(thread, parts);
}

template <bool kGivesParts>
Result<Value> format_range(Thread& thread, Arguments arguments) {
  NumberFormat* self = TRY(service_of<NumberFormat>(thread, arguments.receiver()));
  auto [start, end] = TRY(ExactRange::from(thread, arguments[0], arguments[1]));
  Status status;
  Formatted range = Formatted::of(unumrf_resultAsValue(self->writer.write_range(start, end, status), status), status);
  TRY(status.check(thread));
  if (!kGivesParts) return to_value(thread, range.text);
  TextParts parts = range.split([&](const Field& field) {
    bool is_of_end = std::ranges::any_of(range.fields, [&](const Field& span) {
      return span.category == UFIELD_CATEGORY_NUMBER_RANGE_SPAN && span.id == 1 && span.begin <= field.begin;
    });
    return type_of_number_field(field, is_of_end ? end.nearest : start.nearest, self->writer.has_unit());
  });
  range.mark_sources(parts, UFIELD_CATEGORY_NUMBER_RANGE_SPAN);
  return to_array(thread, parts);
}

constexpr Native kConstructor("Intl.NumberFormat", construct_service<NumberFormat, Calling::Legacy>);
constexpr Native kMethods[] = {
    {"Intl.NumberFormat.prototype.resolvedOptions", resolved_options<NumberFormat, Calling::Legacy>},
    {"Intl.NumberFormat.prototype.formatToParts", format_to_parts, 1},
    {"get Intl.NumberFormat.prototype.format", get_format},
    {"Intl.NumberFormat.prototype.formatRange", format_range<false>, 2},
    {"Intl.NumberFormat.prototype.formatRangeToParts", format_range<true>, 2},
};

}  // namespace

Result<Value> format_number(Thread& thread, Value numeric, Value locales, Value options) {
  return TRY(ServiceCache::find<NumberFormat>(thread, "number", locales, options))->format(thread, numeric);
}

void install_number_format(Thread& thread) { define_service(thread, NumberFormat::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
