#include "vm/js/intl/numbers.h"

#include <fmt/core.h>
#include <unicode/unum.h>

#include "vm/js/builtins/builtins.h"
#include "vm/js/intl/language_tag.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/support/number_text.h"
#include "vm/support/one_of.h"

namespace weft::js::intl {
namespace {

constexpr int kMostFractionDigits = 100, kMostDigits = 21;

// ICU must be given a decimal's real length: with -1 it allocates too little room.
int32_t length_of(const std::string& digits) { return static_cast<int32_t>(digits.size()); }

std::string digit_pattern(DigitOptions::Range range, char required) {
  return std::string(range.least, required) + std::string(range.most - range.least, '#');
}

}  // namespace

// #table-sanctioned-single-unit-identifiers
const Texts& all_units() {
  [[clang::no_destroy]] static const Texts kUnits = {
      "acre",       "bit",         "byte",        "celsius", "centimeter",  "day",        "degree",
      "fahrenheit", "fluid-ounce", "foot",        "gallon",  "gigabit",     "gigabyte",   "gram",
      "hectare",    "hour",        "inch",        "kilobit", "kilobyte",    "kilogram",   "kilometer",
      "liter",      "megabit",     "megabyte",    "meter",   "microsecond", "mile",       "mile-scandinavian",
      "milliliter", "millimeter",  "millisecond", "minute",  "month",       "nanosecond", "ounce",
      "percent",    "petabyte",    "pound",       "second",  "stone",       "terabit",    "terabyte",
      "week",       "yard",        "year"};
  return kUnits;
}

bool is_unit(std::string_view text) {
  constexpr std::string_view kPer = "-per-";
  auto is_single = [](std::string_view unit) { return std::ranges::binary_search(all_units(), unit); };
  size_t per = text.find(kPer);
  return is_single(text.substr(0, per)) && (per == text.npos || is_single(text.substr(per + kPer.size())));
}

Result<void> DigitOptions::read(const Options& options, int least_fraction, int most_fraction, bool is_compact) {
  Thread& thread = *options.thread;
  integer_digits = TRY(options.number("minimumIntegerDigits", 1, kMostDigits)).value_or(1);
  constexpr std::string_view kNames[] = {"minimumFractionDigits", "maximumFractionDigits", "minimumSignificantDigits",
                                         "maximumSignificantDigits"};
  std::array<Value, std::size(kNames)> given;
  for (size_t index = 0; index < given.size(); index++) given[index] = TRY(options.get(kNames[index]));
  increment = TRY(options.number("roundingIncrement", 1, 5000)).value_or(1);
  if (!is_one_of(increment, 1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000))
    return options.throw_invalid("roundingIncrement", std::to_string(increment));
  mode = TRY(options.choice(
      "roundingMode",
      {"ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"},
      "halfExpand"));
  priority = TRY(options.choice("roundingPriority", {"auto", "morePrecision", "lessPrecision"}, "auto"));
  trailing_zeros = TRY(options.choice("trailingZeroDisplay", {"auto", "stripIfInteger"}, "auto"));

  if (increment != 1) most_fraction = least_fraction;
  bool has_fraction = !given[0].is_undefined() || !given[1].is_undefined();
  bool has_significant = !given[2].is_undefined() || !given[3].is_undefined();
  if (priority != "auto" || has_significant) {
    int least = TRY(options.to_number(kNames[2], given[2], 1, kMostDigits)).value_or(1);
    significant_digits = {least, TRY(options.to_number(kNames[3], given[3], least, kMostDigits)).value_or(kMostDigits)};
  }
  if (priority != "auto" || (!has_significant && (has_fraction || !is_compact))) {
    std::optional<int> least = TRY(options.to_number(kNames[0], given[0], 0, kMostFractionDigits));
    std::optional<int> most = TRY(options.to_number(kNames[1], given[1], 0, kMostFractionDigits));
    if (!least) least = std::min(least_fraction, most.value_or(least_fraction));
    fraction_digits = {*least, most.value_or(std::max(most_fraction, *least))};
    if (fraction_digits->least > fraction_digits->most)
      return throw_range_error(thread, "maximumFractionDigits value is out of range.");
  }
  if (!fraction_digits && !significant_digits) {
    fraction_digits = {0, 0};
    significant_digits = {1, 2};
    priority = "morePrecision";
  }
  if (increment == 1) return {};
  if (!fraction_digits || significant_digits)
    return throw_type_error(thread, "roundingIncrement needs a number of fraction digits, and nothing else");
  if (fraction_digits->least != fraction_digits->most)
    return throw_range_error(thread, "roundingIncrement needs equal minimum and maximum fraction digits");
  return {};
}

std::string DigitOptions::skeleton() const {
  std::string precision = fraction_digits ? '.' + digit_pattern(*fraction_digits, '0') : "";
  if (significant_digits) precision += (fraction_digits ? "/" : "") + digit_pattern(*significant_digits, '@');
  if (significant_digits && fraction_digits) precision += priority == "morePrecision" ? 'r' : 's';
  if (increment != 1 && fraction_digits) {
    std::string step = fmt::format("{:0{}}", increment, fraction_digits->most + 1);
    if (fraction_digits->most > 0) step.insert(step.size() - fraction_digits->most, ".");
    precision = "precision-increment/" + step;
  }
  const char* rounding = look_up<const char*>(mode, {{"ceil", "ceiling"},
                                                     {"floor", "floor"},
                                                     {"expand", "up"},
                                                     {"trunc", "down"},
                                                     {"halfCeil", "half-ceiling"},
                                                     {"halfFloor", "half-floor"},
                                                     {"halfExpand", "half-up"},
                                                     {"halfTrunc", "half-down"},
                                                     {"halfEven", "half-even"}});
  return fmt::format("{}{} rounding-mode-{} integer-width/*{}", precision, trailing_zeros == "auto" ? "" : "/w",
                     rounding, std::string(integer_digits, '0'));
}

void DigitOptions::show_digits(Settings& settings) const {
  settings.add("minimumIntegerDigits", integer_digits);
  if (fraction_digits) {
    settings.add("minimumFractionDigits", fraction_digits->least);
    settings.add("maximumFractionDigits", fraction_digits->most);
  }
  if (significant_digits) {
    settings.add("minimumSignificantDigits", significant_digits->least);
    settings.add("maximumSignificantDigits", significant_digits->most);
  }
}

void DigitOptions::show_rounding(Settings& settings) const {
  settings.add("roundingIncrement", increment);
  settings.add("roundingMode", mode);
  settings.add("roundingPriority", priority);
  settings.add("trailingZeroDisplay", trailing_zeros);
}

Result<std::string> read_notation(const Options& options) {
  return options.choice("notation", {"standard", "scientific", "engineering", "compact"}, "standard");
}

std::string notation_skeleton(std::string_view notation, std::string_view compact_display) {
  if (notation == "compact") return fmt::format(" compact-{}", compact_display);
  return notation == "standard" ? "" : fmt::format(" {}", notation);
}

Result<ExactNumber> ExactNumber::from(Thread& thread, Value value) {
  value = TRY(to_primitive(thread, value, Hint::Number));
  if (value.is_bigint()) return ExactNumber{bigint_to_double(value.as_bigint()), TRY(to_utf8_string(thread, value))};
  ExactNumber number{TRY(to_number(thread, value))};
  if (!value.is_string() || !std::isfinite(number.nearest) || number.nearest == 0) return number;
  StringView units = view_of(thread, value.as_string());
  if (BigInt* whole = string_to_bigint(thread, units)) return from(thread, whole);
  for (size_t index = 0; index < units.size(); index++)
    if (!is_white_space(units[index])) number.digits += static_cast<char>(units[index]);
  return number;
}

Result<ExactRange> ExactRange::from(Thread& thread, Value start, Value end) {
  if (start.is_undefined() || end.is_undefined()) return throw_type_error(thread, "A range needs a start and an end");
  ExactNumber first = TRY(ExactNumber::from(thread, start)), last = TRY(ExactNumber::from(thread, end));
  if (std::isnan(first.nearest) || std::isnan(last.nearest))
    return throw_range_error(thread, "A range cannot end in NaN");
  return ExactRange{std::move(first), std::move(last)};
}

std::string ExactNumber::text() const {
  NumberBuffer buffer;
  if (!digits.empty()) return digits;
  return nearest == 0 && std::signbit(nearest) ? "-0" : std::string(js::format_number(nearest, buffer));
}

std::string_view type_of_number_field(const Field& field, double number, bool has_unit) {
  if (field.category != UFIELD_CATEGORY_NUMBER) return {};
  switch (field.id) {
    case UNUM_INTEGER_FIELD: return std::isnan(number) ? "nan" : std::isinf(number) ? "infinity" : "integer";
    case UNUM_FRACTION_FIELD: return "fraction";
    case UNUM_DECIMAL_SEPARATOR_FIELD: return "decimal";
    case UNUM_GROUPING_SEPARATOR_FIELD: return "group";
    case UNUM_EXPONENT_SYMBOL_FIELD: return "exponentSeparator";
    case UNUM_EXPONENT_SIGN_FIELD: return "exponentMinusSign";
    case UNUM_EXPONENT_FIELD: return "exponentInteger";
    case UNUM_CURRENCY_FIELD: return "currency";
    case UNUM_PERCENT_FIELD: return has_unit ? "unit" : "percentSign";
    case UNUM_SIGN_FIELD: return std::signbit(number) && !std::isnan(number) ? "minusSign" : "plusSign";
    case UNUM_MEASURE_UNIT_FIELD: return "unit";
    case UNUM_COMPACT_FIELD: return "compact";
    case UNUM_APPROXIMATELY_SIGN_FIELD: return "approximatelySign";
    default: return {};
  }
}

void NumberWriter::open(std::string_view skeleton, std::string locale, Status& status) {
  skeleton_ = widen(skeleton);
  locale_ = std::move(locale);
  formatter_.reset(unumf_openForSkeletonAndLocale(skeleton_.c_str(), -1, locale_.c_str(), status));
  result_.reset(unumf_openResult(status));
}

const UFormattedNumber* NumberWriter::write(const ExactNumber& number, Status& status) {
  if (number.digits.empty())
    unumf_formatDouble(formatter_.get(), std::isnan(number.nearest) ? NAN : number.nearest, result_.get(), status);
  else
    unumf_formatDecimal(formatter_.get(), number.digits.c_str(), length_of(number.digits), result_.get(), status);
  return result_.get();
}

const UFormattedNumberRange* NumberWriter::write_range(const ExactNumber& start, const ExactNumber& end,
                                                       Status& status) {
  if (!range_result_) {
    range_formatter_.reset(unumrf_openForSkeletonWithCollapseAndIdentityFallback(
        skeleton_.c_str(), -1, UNUM_RANGE_COLLAPSE_AUTO, UNUM_IDENTITY_FALLBACK_APPROXIMATELY, locale_.c_str(), nullptr,
        status));
    range_result_.reset(unumrf_openResult(status));
  }
  if (start.digits.empty() && end.digits.empty())
    unumrf_formatDoubleRange(range_formatter_.get(), start.nearest, end.nearest, range_result_.get(), status);
  else
    unumrf_formatDecimalRange(range_formatter_.get(), start.text().c_str(), length_of(start.text()), end.text().c_str(),
                              length_of(end.text()), range_result_.get(), status);
  return range_result_.get();
}

TextParts NumberWriter::write_parts(const ExactNumber& number, Status& status) {
  double sign = number.digits.empty() ? number.nearest : std::copysign(1, number.nearest);
  return Formatted::of(unumf_resultAsValue(write(number, status), status), status).split([&](const Field& field) {
    return type_of_number_field(field, sign, has_unit());
  });
}

}  // namespace weft::js::intl
