#include "vm/js/intl/locale.h"

#include "vm/js/intl/service.h"

namespace weft::js::intl {

constinit const ObjectClass Locale::kClass = define_class<Locale>("Intl.Locale");

namespace {

Value wrap_tag(Thread& thread, Object* prototype, LanguageTag tag) {
  auto* locale = create<Locale>(thread, prototype);
  locale->tag = std::make_unique<LanguageTag>(std::move(tag));
  return locale;
}

bool is_list_of_variants(std::string_view text) {
  return std::ranges::all_of(split_subtags(text), is_variant) && LanguageTag::parse("und-" + std::string(text));
}

bool is_weekday_number(std::string_view text) { return text.size() == 1 && text[0] >= '0' && text[0] <= '7'; }
bool is_weekday(std::string_view text) { return is_weekday_number(text) || is_keyword_value(text); }

// #sec-updatelanguageid
Result<void> apply_base_options(const Options& options, LanguageTag& tag) {
  Texts parts{tag.language, tag.script, tag.region, join_subtags(tag.variants)};
  constexpr std::pair<std::string_view, bool (*)(std::string_view)> kOptions[] = {
      {"language", is_language}, {"script", is_script}, {"region", is_region}, {"variants", is_list_of_variants}};
  for (size_t index = 0; auto [name, is_valid] : kOptions) {
    if (std::string text = TRY(options.text(name, is_valid)); !text.empty()) parts[index] = text;
    index++;
  }
  LanguageTag base = LanguageTag::parse(join_subtags(parts)).value_or(tag);
  std::tie(tag.language, tag.script, tag.region, tag.variants) =
      std::tie(base.language, base.script, base.region, base.variants);
  return {};
}

Result<Value> construct_locale(Thread& thread, Arguments arguments) {
  Object* prototype = TRY(prototype_for_new(thread, arguments, Intrinsic::LocalePrototype));
  LanguageTag tag = TRY(to_language_tag(thread, arguments[0]));
  Options options = TRY(Options::coerce(thread, arguments[1]));
  TRY(apply_base_options(options, tag));
  auto put = [&](const char* key, const std::string& value) {
    if (!value.empty()) tag.keywords[key] = value;
  };
  put("ca", TRY(options.text("calendar", is_keyword_value)));
  put("co", TRY(options.text("collation", is_keyword_value)));
  std::string day = TRY(options.text("firstDayOfWeek", is_weekday));
  put("fw", is_weekday_number(day) ? std::string(kWeekdays[day[0] - '0']) : day);
  put("hc", TRY(options.choice("hourCycle", {"h11", "h12", "h23", "h24"})));
  put("kf", TRY(options.choice("caseFirst", {"upper", "lower", "false"})));
  if (std::optional<bool> is_numeric = TRY(options.flag("numeric"))) put("kn", *is_numeric ? "true" : "false");
  put("nu", TRY(options.text("numberingSystem", is_keyword_value)));
  tag.canonicalize();
  return wrap_tag(thread, prototype, std::move(tag));
}

template <void (LanguageTag::*kChange)()>
Result<Value> changed(Thread& thread, Arguments arguments) {
  LanguageTag tag = *TRY(receiver_as<Locale>(thread, arguments))->tag;
  (tag.*kChange)();
  return wrap_tag(thread, intrinsic(thread, Intrinsic::LocalePrototype), std::move(tag));
}

std::string variants_of(const LanguageTag& tag) { return join_subtags(tag.variants); }

// An empty part gives undefined.
template <auto kPart>
Result<Value> get_part(Thread& thread, Arguments arguments) {
  std::string text = std::invoke(kPart, *TRY(receiver_as<Locale>(thread, arguments))->tag);
  return text.empty() ? Value::undefined() : from_utf8(thread, text);
}

template <char... kKey>
Result<Value> get_keyword(Thread& thread, Arguments arguments) {
  const std::string* value = TRY(receiver_as<Locale>(thread, arguments))->tag->keyword({kKey...});
  return value ? from_utf8(thread, *value) : Value::undefined();
}

Result<Value> get_numeric(Thread& thread, Arguments arguments) {
  const std::string* value = TRY(receiver_as<Locale>(thread, arguments))->tag->keyword("kn");
  return Value::boolean(value && value->empty());
}

constexpr Native kConstructor("Intl.Locale", construct_locale, 1);
constexpr Native kMethods[] = {
    {"Intl.Locale.prototype.maximize", changed<&LanguageTag::add_likely_subtags>},
    {"Intl.Locale.prototype.minimize", changed<&LanguageTag::remove_likely_subtags>},
    {"Intl.Locale.prototype.toString", get_part<&LanguageTag::text>},
    {"get Intl.Locale.prototype.baseName", get_part<&LanguageTag::base_name>},
    {"get Intl.Locale.prototype.language", get_part<&LanguageTag::language>},
    {"get Intl.Locale.prototype.script", get_part<&LanguageTag::script>},
    {"get Intl.Locale.prototype.region", get_part<&LanguageTag::region>},
    {"get Intl.Locale.prototype.variants", get_part<variants_of>},
    {"get Intl.Locale.prototype.calendar", get_keyword<'c', 'a'>},
    {"get Intl.Locale.prototype.caseFirst", get_keyword<'k', 'f'>},
    {"get Intl.Locale.prototype.collation", get_keyword<'c', 'o'>},
    {"get Intl.Locale.prototype.firstDayOfWeek", get_keyword<'f', 'w'>},
    {"get Intl.Locale.prototype.hourCycle", get_keyword<'h', 'c'>},
    {"get Intl.Locale.prototype.numberingSystem", get_keyword<'n', 'u'>},
    {"get Intl.Locale.prototype.numeric", get_numeric},
};

}  // namespace

void install_locale(Thread& thread) {
  define_service(thread, Intrinsic::Locale, kConstructor, kMethods);
  define_natives(thread, *intrinsic(thread, Intrinsic::LocalePrototype), locale_information_methods());
}

}  // namespace weft::js::intl
