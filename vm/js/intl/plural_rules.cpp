// #pluralrules-objects
#include <unicode/upluralrules.h>

#include "vm/js/intl/numbers.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

struct PluralRules final : Service {
  static constexpr Intrinsic kId = Intrinsic::PluralRules;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.PluralRules");
  static constexpr size_t kBytes = 8 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);

  Owned<UPluralRules, uplrules_close> rules;
  NumberWriter writer;
};

Result<void> PluralRules::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::coerce(thread, given));
  TRY(options.skip_matcher());
  std::string type = TRY(options.choice("type", {"cardinal", "ordinal"}, "cardinal"));
  std::string notation = TRY(read_notation(options));
  std::string compact_display = TRY(options.choice("compactDisplay", {"short", "long"}, "short"));
  DigitOptions digits;
  TRY(digits.read(options, 0, 3, notation == "compact"));

  Status status;
  rules.reset(uplrules_openForType(locale.icu_name().c_str(),
                                   type == "ordinal" ? UPLURAL_TYPE_ORDINAL : UPLURAL_TYPE_CARDINAL, status));
  writer.open(digits.skeleton() + notation_skeleton(notation, compact_display), locale.icu_name(), status);
  Texts present = take_all(uplrules_getKeywords(rules.get(), status));
  Texts categories{"zero", "one", "two", "few", "many", "other"};
  std::erase_if(categories, [&](const std::string& name) { return std::ranges::count(present, name) == 0; });

  settings.add("locale", locale.name());
  settings.add("type", type);
  settings.add("notation", notation);
  if (notation == "compact") settings.add("compactDisplay", compact_display);
  digits.show_digits(settings);
  settings.add("pluralCategories", categories);
  digits.show_rounding(settings);
  return status.check(thread);
}

Result<Value> category_of(Thread& thread, PluralRules& self, const ExactNumber& number) {
  Status status;
  const UFormattedNumber* written = self.writer.write(number, status);
  std::u16string category = read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return uplrules_selectFormatted(self.rules.get(), written, buffer, capacity, code);
  });
  TRY(status.check(thread));
  return to_value(thread, category);
}

Result<Value> select(Thread& thread, Arguments arguments) {
  PluralRules* self = TRY(service_of<PluralRules>(thread, arguments.receiver()));
  return category_of(thread, *self, TRY(ExactNumber::from(thread, arguments[0])));
}

Result<Value> select_range(Thread& thread, Arguments arguments) {
  PluralRules* self = TRY(service_of<PluralRules>(thread, arguments.receiver()));
  auto [start, end] = TRY(ExactRange::from(thread, arguments[0], arguments[1]));
  Status status;
  const UFormattedNumberRange* range = self->writer.write_range(start, end, status);
  if (unumrf_resultGetIdentityResult(range, status) != UNUM_IDENTITY_RESULT_NOT_EQUAL)
    return category_of(thread, *self, start);
  std::u16string category = read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return uplrules_selectForRange(self->rules.get(), range, buffer, capacity, code);
  });
  if (status.code == U_UNSUPPORTED_ERROR) return category_of(thread, *self, end);  // Ordinals have no rules for ranges.
  TRY(status.check(thread));
  return to_value(thread, category);
}

constexpr Native kConstructor("Intl.PluralRules", construct_service<PluralRules>);
constexpr Native kMethods[] = {{"Intl.PluralRules.prototype.resolvedOptions", resolved_options<PluralRules>},
                               {"Intl.PluralRules.prototype.select", select, 1},
                               {"Intl.PluralRules.prototype.selectRange", select_range, 2}};

}  // namespace

void install_plural_rules(Thread& thread) { define_service(thread, PluralRules::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
