// #durationformat-objects
#include <fmt/core.h>

#include "vm/js/intl/date_pattern.h"
#include "vm/js/intl/list_format.h"
#include "vm/js/intl/numbers.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

enum Unit : uint8_t { kYears, kMonths, kWeeks, kDays, kHours, kMinutes, kSeconds, kMilli, kMicro, kNano, kUnitCount };

struct UnitRow {
  std::string_view singular() const { return name.substr(0, name.size() - 1); }

  std::string_view name, display_name;
  int64_t nanoseconds;  // 0 if that depends on a calendar.
};

constexpr int64_t kSecond = 1'000'000'000;
constexpr UnitRow kUnits[] = {
    {"years", "yearsDisplay", 0},
    {"months", "monthsDisplay", 0},
    {"weeks", "weeksDisplay", 0},
    {"days", "daysDisplay", 86'400 * kSecond},
    {"hours", "hoursDisplay", 3600 * kSecond},
    {"minutes", "minutesDisplay", 60 * kSecond},
    {"seconds", "secondsDisplay", kSecond},
    {"milliseconds", "millisecondsDisplay", 1'000'000},
    {"microseconds", "microsecondsDisplay", 1000},
    {"nanoseconds", "nanosecondsDisplay", 1},
};

struct Duration {
  static Result<Duration> from(Thread& thread, Value value);
  // The total of that unit and all smaller ones.
  __uint128_t nanoseconds_from(size_t unit) const {
    __uint128_t total = 0;
    for (; unit < kUnitCount; unit++) total += static_cast<__uint128_t>(sizes[unit]) * kUnits[unit].nanoseconds;
    return total;
  }

  std::array<double, kUnitCount> sizes{};
  bool is_negative = false;
};

// #sec-todurationrecord, which reads the fields in the order of their names.
Result<Duration> Duration::from(Thread& thread, Value value) {
  constexpr double kMostOfCalendarUnit = 0x1p32, kMostSeconds = 0x1p53;
  if (value.is_string()) return throw_range_error(thread, "A duration must be an object");
  TRY(require_object(thread, value));
  Duration duration;
  bool has_field = false, is_positive = false, is_too_long = false;
  for (Unit unit : {kDays, kHours, kMicro, kMilli, kMinutes, kMonths, kNano, kSeconds, kWeeks, kYears}) {
    Value field = TRY(get(thread, value, PropertyKey::from_utf8(thread, kUnits[unit].name)));
    if (field.is_undefined()) continue;
    double number = TRY(to_number(thread, field));
    if (!std::isfinite(number) || number != std::trunc(number))
      return throw_range_error(thread, fmt::format("The {} of a duration must be an integer", kUnits[unit].name));
    duration.sizes[unit] = std::fabs(number);
    duration.is_negative |= number < 0;
    is_positive |= number > 0;
    is_too_long |= std::fabs(number) >=
                   (unit < kDays ? kMostOfCalendarUnit
                                 : 2 * kMostSeconds * kSecond / static_cast<double>(kUnits[unit].nanoseconds));
    has_field = true;
  }
  if (!has_field) return throw_is_not(thread, value, "a duration");
  if (is_positive && duration.is_negative)
    return throw_range_error(thread, "The fields of a duration must have one sign");
  if (is_too_long || duration.nanoseconds_from(kDays) / kSecond >= static_cast<uint64_t>(kMostSeconds))
    return throw_range_error(thread, "The duration is too long");
  return duration;
}

struct DurationFormat final : Service {
  static constexpr Intrinsic kId = Intrinsic::DurationFormat;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.DurationFormat");
  static constexpr size_t kBytes = 2 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);
  Result<void> read_unit(const Options& options, size_t unit, const std::string& base_style);
  TextParts write_unit(const Duration& duration, size_t unit, bool shows_sign, Status& status) const;
  TextParts write(const Duration& duration, Status& status) const;

  bool is_on_clock(size_t unit) const { return styles[unit] == "numeric" || styles[unit] == "2-digit"; }
  bool has_fraction(size_t unit) const { return unit + 1 < kUnitCount && styles[unit + 1] == "fractional"; }
  bool is_wanted(const Duration& duration, size_t unit) const {
    return is_always_shown[unit] ||
           (has_fraction(unit) ? duration.nanoseconds_from(unit) != 0 : duration.sizes[unit] != 0);
  }

  std::array<std::string, kUnitCount> styles;
  std::array<bool, kUnitCount> is_always_shown{};
  std::optional<int> fraction_digits;
  std::string icu_locale;
  std::u16string separator;
  ListWriter list;
};

// #sec-getdurationunitoptions
Result<void> DurationFormat::read_unit(const Options& options, size_t unit, const std::string& base_style) {
  std::string_view name = kUnits[unit].name;
  bool is_of_clock = unit >= kHours && unit <= kSeconds;
  std::string style = TRY(is_of_clock     ? options.choice(name, {"long", "short", "narrow", "numeric", "2-digit"})
                          : unit < kHours ? options.choice(name, {"long", "short", "narrow"})
                                          : options.choice(name, {"long", "short", "narrow", "numeric"}));
  bool follows_digits = unit > kHours && (is_on_clock(unit - 1) || styles[unit - 1] == "fractional");
  bool is_always = !style.empty() || (is_of_clock && (base_style == "digital" || follows_digits));
  if (style.empty() && base_style == "digital") style = unit < kHours ? "short" : "numeric";
  if (style.empty()) style = follows_digits ? "numeric" : base_style;
  if (style == "numeric" && unit > kSeconds) {
    style = "fractional";
    is_always = false;
  }
  std::string display =
      TRY(options.choice(kUnits[unit].display_name, {"auto", "always"}, is_always ? "always" : "auto"));
  if (display == "always" && style == "fractional") return options.throw_invalid(kUnits[unit].display_name, display);
  styles[unit] = style;
  if (follows_digits && !is_on_clock(unit) && style != "fractional") return options.throw_invalid(name, style);
  if (follows_digits && is_of_clock) styles[unit] = "2-digit";
  is_always_shown[unit] = display == "always";
  settings.add(name, style == "fractional" ? "numeric" : styles[unit]);
  settings.add(kUnits[unit].display_name, display);
  return {};
}

Result<void> DurationFormat::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::from(thread, given));
  TRY(options.skip_matcher());
  std::string system = locale.resolve_numbering_system(TRY(options.text("numberingSystem", is_keyword_value)));
  std::string style = TRY(options.choice("style", {"long", "short", "narrow", "digital"}, "short"));
  settings.add("locale", locale.name());
  settings.add("numberingSystem", system);
  settings.add("style", style);
  for (size_t unit = 0; unit < kUnitCount; unit++) TRY(read_unit(options, unit, style));
  fraction_digits = TRY(options.number("fractionalDigits", 0, 9));
  if (fraction_digits) settings.add("fractionalDigits", *fraction_digits);
  icu_locale = locale.icu_name();
  Status status;
  separator = time_separator(icu_locale, status);
  list.open(icu_locale, "unit", style, status);
  return status.check(thread);
}

TextParts DurationFormat::write_unit(const Duration& duration, size_t unit, bool shows_sign, Status& status) const {
  std::string skeleton = shows_sign ? "sign-auto" : "sign-never", sign = duration.is_negative ? "-" : "";
  ExactNumber number{duration.is_negative ? -1.0 : 1.0, fmt::format("{}{:.0f}", sign, duration.sizes[unit])};
  if (has_fraction(unit)) {
    int least = fraction_digits.value_or(0), most = fraction_digits.value_or(9);
    number.digits = fmt::format("{}{}E-{}", sign, duration.nanoseconds_from(unit), 3 * (kNano - unit));
    skeleton += fmt::format(" .{}{} rounding-mode-down", std::string(least, '0'), std::string(most - least, '#'));
  }
  if (is_on_clock(unit))
    skeleton += styles[unit] == "2-digit" ? " group-off integer-width/*00" : " group-off";
  else
    skeleton += fmt::format(" unit/{} unit-width-{}", kUnits[unit].singular(),
                            styles[unit] == "long" ? "full-name" : styles[unit]);
  NumberWriter writer;
  writer.open(skeleton, icu_locale, status);
  TextParts parts = writer.write_parts(number, status);
  for (TextPart& part : parts) part.unit = kUnits[unit].singular();
  return parts;
}

// #sec-partitiondurationformatpattern
TextParts DurationFormat::write(const Duration& duration, Status& status) const {
  std::vector<TextParts> items;
  bool is_in_clock = false;
  for (size_t unit = 0; unit < kUnitCount && (unit == 0 || !has_fraction(unit - 1)); unit++) {
    bool joins_clock = unit == kMinutes && is_in_clock && is_wanted(duration, kSeconds);
    if (!is_wanted(duration, unit) && !joins_clock) continue;
    TextParts parts = write_unit(duration, unit, items.empty(), status);
    is_in_clock ? items.back().push_back({"literal", separator}) : void(items.emplace_back());
    items.back().insert(items.back().end(), parts.begin(), parts.end());
    is_in_clock = is_on_clock(unit);
  }
  std::vector<std::u16string> texts;
  std::ranges::transform(items, std::back_inserter(texts), join);
  TextParts all;
  for (auto item = items.begin(); const TextPart& part : list.write(texts, status)) {
    if (part.type != "element") {
      all.push_back(part);
      continue;
    }
    all.insert(all.end(), item->begin(), item->end());
    ++item;
  }
  return all;
}

template <bool kGivesParts>
Result<Value> format(Thread& thread, Arguments arguments) {
  DurationFormat* self = TRY(service_of<DurationFormat>(thread, arguments.receiver()));
  Status status;
  TextParts parts = self->write(TRY(Duration::from(thread, arguments[0])), status);
  TRY(status.check(thread));
  return kGivesParts ? to_array(thread, parts) : to_value(thread, join(parts));
}

constexpr Native kConstructor("Intl.DurationFormat", construct_service<DurationFormat>);
constexpr Native kMethods[] = {{"Intl.DurationFormat.prototype.resolvedOptions", resolved_options<DurationFormat>},
                               {"Intl.DurationFormat.prototype.format", format<false>, 1},
                               {"Intl.DurationFormat.prototype.formatToParts", format<true>, 1}};

}  // namespace

void install_duration_format(Thread& thread) { define_service(thread, DurationFormat::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
