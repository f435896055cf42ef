// #collator-objects
#include <unicode/ucol.h>

#include "vm/js/builtins/string.h"
#include "vm/js/intl/intl.h"
#include "vm/js/intl/service.h"

namespace weft::js::intl {
namespace {

// A fast path for comparing ASCII texts in English with the default options, which is what most programs sort.
struct AsciiOrder final : AgentPart {
  static constexpr Id kId = Id::Collation;

  AsciiOrder() {
    Status status;
    Owned<UCollator, ucol_close> collator(ucol_open("", status));
    if (status.has_failed()) return;
    std::u16string order;
    for (char16_t unit = ' '; unit <= '~'; unit++)
      if (!is_capital(unit)) order += unit;
    std::ranges::sort(
        order, [&](char16_t left, char16_t right) { return ucol_strcoll(collator.get(), &left, 1, &right, 1) < 0; });
    for (uint8_t rank = 1; char16_t unit : order) ranks[unit] = rank++;
    for (char unit = 'A'; unit <= 'Z'; unit++) ranks[unit] = ranks[unit + ('a' - 'A')];
  }

  static bool is_capital(char16_t unit) { return unit >= 'A' && unit <= 'Z'; }

  // Each printable character has one weight, and case only breaks a tie. Nothing if another character may matter.
  std::optional<int> compare(StringView left_units, StringView right_units) const {
    if (left_units.is_wide() || right_units.is_wide()) return std::nullopt;
    std::string_view left = left_units.narrow(), right = right_units.narrow();
    int by_case = 0;
    for (size_t at = std::ranges::mismatch(left, right).in1 - left.begin();; at++) {
      auto rank_in = [&](std::string_view text) {
        return at < text.size() ? ranks[static_cast<uint8_t>(text[at])] : -1;
      };
      int first = rank_in(left), second = rank_in(right);
      if (first == 0 || second == 0) return std::nullopt;
      if (first != second) return first < second ? -1 : 1;
      if (first < 0) return by_case;
      if (by_case == 0) by_case = is_capital(left[at]) - is_capital(right[at]);
    }
  }

  std::array<uint8_t, 256> ranks{};
  bool suits_default_locale = default_locale().language == "en";
};

struct Collator final : Service {
  static constexpr Intrinsic kId = Intrinsic::Collator;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.Collator");
  static constexpr size_t kBytes = 2 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given);
  Value compare(StringView left, StringView right) const {
    if (!left.is_wide() && !right.is_wide() && is_ascii(left.narrow()) && is_ascii(right.narrow())) {
      Status status;
      return Value::integer(ucol_strcollUTF8(icu.get(), left.narrow().data(), static_cast<int32_t>(left.size()),
                                             right.narrow().data(), static_cast<int32_t>(right.size()), status));
    }
    std::u16string first = to_utf16(left), second = to_utf16(right);
    return Value::integer(ucol_strcoll(icu.get(), first.data(), static_cast<int32_t>(first.size()), second.data(),
                                       static_cast<int32_t>(second.size())));
  }

  Owned<UCollator, ucol_close> icu;
};

Result<void> Collator::initialize(Thread& thread, Value locales, Value given) {
  ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
  Options options = TRY(Options::coerce(thread, given));
  std::string usage = TRY(options.choice("usage", {"sort", "search"}, "sort"));
  TRY(options.skip_matcher());
  std::string collation = TRY(options.text("collation", is_keyword_value));
  std::optional<bool> is_numeric = TRY(options.flag("numeric"));
  std::string case_first = TRY(options.choice("caseFirst", {"upper", "lower", "false"}));
  std::string sensitivity = TRY(options.choice("sensitivity", {"base", "accent", "case", "variant"}, "variant"));
  std::optional<bool> ignores_punctuation = TRY(options.flag("ignorePunctuation"));

  bool names_collation = usage == "sort" && (!collation.empty() || locale.is_asked_for("co"));
  collation = locale.resolve("co", collation, names_collation ? collations_for(locale.icu_name().c_str()) : Texts())
                  .value_or("default");
  if (usage == "search") locale.effective.keywords["co"] = "search";
  Status status;
  icu.reset(ucol_open(locale.icu_name().c_str(), status));
  auto set = [&](UColAttribute name, UColAttributeValue value) { ucol_setAttribute(icu.get(), name, value, status); };
  auto has = [&](UColAttribute name, UColAttributeValue value) {
    return ucol_getAttribute(icu.get(), name, status) == value;
  };
  if (auto first = locale.resolve("kf", case_first, {"upper", "lower", "false"}))
    set(UCOL_CASE_FIRST, *first == "upper" ? UCOL_UPPER_FIRST : *first == "lower" ? UCOL_LOWER_FIRST : UCOL_OFF);
  if (auto numeric = locale.resolve("kn", !is_numeric ? "" : *is_numeric ? "true" : "false", {"", "false"}))
    set(UCOL_NUMERIC_COLLATION, numeric->empty() ? UCOL_ON : UCOL_OFF);
  if (ignores_punctuation) set(UCOL_ALTERNATE_HANDLING, *ignores_punctuation ? UCOL_SHIFTED : UCOL_NON_IGNORABLE);
  set(UCOL_NORMALIZATION_MODE, UCOL_ON);
  set(UCOL_STRENGTH, sensitivity == "variant"  ? UCOL_TERTIARY
                     : sensitivity == "accent" ? UCOL_SECONDARY
                                               : UCOL_PRIMARY);
  set(UCOL_CASE_LEVEL, sensitivity == "case" ? UCOL_ON : UCOL_OFF);

  settings.add("locale", locale.name());
  settings.add("usage", usage);
  settings.add("sensitivity", sensitivity);
  settings.add("ignorePunctuation", has(UCOL_ALTERNATE_HANDLING, UCOL_SHIFTED));
  settings.add("collation", collation);
  settings.add("numeric", has(UCOL_NUMERIC_COLLATION, UCOL_ON));
  settings.add("caseFirst", std::string(has(UCOL_CASE_FIRST, UCOL_UPPER_FIRST)   ? "upper"
                                        : has(UCOL_CASE_FIRST, UCOL_LOWER_FIRST) ? "lower"
                                                                                 : "false"));
  return status.check(thread);
}

Result<Value> compare_two(Thread& thread, Arguments arguments) {
  StringView left = TRY(to_string_view(thread, arguments[0])), right = TRY(to_string_view(thread, arguments[1]));
  return TRY(service_of<Collator>(thread, arguments.callee().state(0)))->compare(left, right);
}

constexpr Native kCompare("", compare_two, 2);

Result<Value> get_compare(Thread& thread, Arguments arguments) {
  return bound_function(thread, *TRY(to_service_object(thread, arguments.receiver(), Collator::kClass)), kCompare);
}

constexpr Native kConstructor("Intl.Collator", construct_service<Collator, Calling::Plain>);
constexpr Native kMethods[] = {{"Intl.Collator.prototype.resolvedOptions", resolved_options<Collator>},
                               {"get Intl.Collator.prototype.compare", get_compare}};

}  // namespace

Result<Value> compare_text(Thread& thread, StringView left, StringView right, Value locales, Value options) {
  if (const auto& ascii = Agent::of(thread).part<AsciiOrder>(); options.is_undefined()) {
    bool is_english = locales.is_string() ? view_of(thread, locales.as_string()) == std::string_view("en")
                                          : locales.is_undefined() && ascii.suits_default_locale;
    if (std::optional<int> order = is_english ? ascii.compare(left, right) : std::nullopt)
      return Value::integer(*order);
  }
  return TRY(ServiceCache::find<Collator>(thread, "order", locales, options))->compare(left, right);
}

void install_collator(Thread& thread) { define_service(thread, Collator::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
