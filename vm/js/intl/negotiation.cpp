#include "vm/js/intl/negotiation.h"

#include <unicode/ucal.h>
#include <unicode/ucol.h>
#include <unicode/uloc.h>
#include <unicode/unumsys.h>

#include <unordered_set>

#include "vm/js/builtins/builtins.h"
#include "vm/js/intl/locale.h"

namespace weft::js::intl {
namespace {

using NumberingSystem = Owned<UNumberingSystem, unumsys_close>;

bool is_available(const std::string& base_name) {
  if (base_name == "en" || base_name == "en-US") return true;
  [[clang::no_destroy]] static const std::unordered_set<std::string> kNames = [] {
    std::unordered_set<std::string> names;
    Status status;
    for (std::string& name : take_all(uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES, status))) {
      std::ranges::replace(name, '_', '-');
      Texts parts = split_subtags(name);
      if (parts.size() == 3 && is_script(parts[1])) names.insert(parts[0] + '-' + parts[2]);
      names.insert(name);
    }
    return names;
  }();
  return kNames.contains(base_name);
}

// The longest beginning of the tag that is available.
std::optional<LanguageTag> best_match(const LanguageTag& requested) {
  LanguageTag tag{requested.language, requested.script, requested.region, requested.variants};
  while (!is_available(tag.base_name())) {
    if (tag.variants.empty() && tag.region.empty() && tag.script.empty()) return std::nullopt;
    !tag.variants.empty() ? tag.variants.pop_back() : !tag.region.empty() ? tag.region.clear() : tag.script.clear();
  }
  return tag;
}

Texts sorted(Texts texts) {
  std::ranges::sort(texts);
  texts.erase(std::ranges::unique(texts).begin(), texts.end());
  return texts;
}

}  // namespace

const LanguageTag& default_locale() {
  [[clang::no_destroy]] static const LanguageTag kDefault = [] {
    Status status;
    std::string name = read_text<char>(status, [](char* buffer, int32_t capacity, UErrorCode* code) {
      return uloc_toLanguageTag(uloc_getDefault(), buffer, capacity, false, code);
    });
    std::optional<LanguageTag> tag = LanguageTag::parse(name);
    if (tag) tag->canonicalize();
    return (tag ? best_match(*tag) : std::nullopt).value_or(LanguageTag{.language = "en", .region = "US"});
  }();
  return kDefault;
}

Result<LanguageTag> to_language_tag(Thread& thread, Value value) {
  if (Locale* locale = as<Locale>(value)) return *locale->tag;
  if (!value.is_string() && !is_object(value))
    return throw_is_not(thread, value, "a string or an object, as a locale is");
  std::string text = TRY(to_utf8_string(thread, value));
  std::optional<LanguageTag> tag = LanguageTag::parse(text);
  if (!tag) return throw_range_error(thread, "Incorrect locale information provided: " + text);
  tag->canonicalize();
  return *tag;
}

// #sec-canonicalizelocalelist
Result<LocaleList> to_locale_list(Thread& thread, Value locales) {
  if (locales.is_undefined()) return LocaleList();
  if (locales.is_string() || as<Locale>(locales)) return LocaleList{TRY(to_language_tag(thread, locales))};
  Value object = TRY(to_object(thread, locales));
  LocaleList list;
  std::unordered_set<std::string> seen;
  for (uint64_t index = 0, length = TRY(length_of_array_like(thread, object)); index < length; index++) {
    TRY(poll(thread));
    if (!TRY(has_property(thread, object, PropertyKey::from_index(index)))) continue;
    LanguageTag tag = TRY(to_language_tag(thread, TRY(get_index(thread, object, index))));
    if (seen.insert(tag.text()).second) list.push_back(std::move(tag));
  }
  return list;
}

Result<Value> supported_locales_of(Thread& thread, Arguments arguments) {
  LocaleList requested = TRY(to_locale_list(thread, arguments[0]));
  TRY(TRY(Options::coerce(thread, arguments[1])).skip_matcher());
  Texts supported;
  for (const LanguageTag& tag : requested)
    if (best_match(tag)) supported.push_back(tag.text());
  return to_array(thread, supported);
}

ResolvedLocale::ResolvedLocale(const LocaleList& requested) {
  for (const LanguageTag& tag : requested) {
    if (std::optional<LanguageTag> match = best_match(tag)) {
      effective = shown_ = *match;
      asked_ = tag.keywords;
      return;
    }
  }
  effective = shown_ = default_locale();
}

std::optional<std::string> ResolvedLocale::resolve(const std::string& key, const std::string& option,
                                                   const Texts& supported) {
  auto is_supported = [&](const std::string& value) { return std::ranges::count(supported, value) > 0; };
  std::optional<std::string> value;
  if (auto asked = asked_.find(key); asked != asked_.end() && is_supported(asked->second))
    value = shown_.keywords[key] = asked->second;
  if (std::string wanted = option.empty() ? "" : canonical_keyword_value(key, option);
      !option.empty() && is_supported(wanted) && wanted != value) {
    value = wanted;
    shown_.keywords.erase(key);
  }
  if (value) effective.keywords[key] = *value;
  return value;
}

std::string ResolvedLocale::resolve_numbering_system(const std::string& option) {
  std::optional<std::string> system;
  if (!option.empty() || is_asked_for("nu")) system = resolve("nu", option, all_numbering_systems());
  return system ? *system : default_numbering_system(icu_name());
}

// Two Islamic calendars are left out, since their names do not say how their months begin.
const Texts& all_calendars() {
  [[clang::no_destroy]] static const Texts kCalendars = [] {
    Status status;
    Texts names = to_keyword_values("ca", take_all(ucal_getKeywordValuesForLocale("calendar", "", false, status)));
    std::erase_if(names, [](const std::string& name) { return name == "islamic" || name == "islamic-rgsa"; });
    return sorted(names);
  }();
  return kCalendars;
}

const Texts& all_numbering_systems() {
  [[clang::no_destroy]] static const Texts kSystems = [] {
    Status status;
    Texts names = take_all(unumsys_openAvailableNames(status));
    std::erase_if(names, [&](const std::string& name) {
      NumberingSystem system(unumsys_openByName(name.c_str(), status));
      return !system || unumsys_isAlgorithmic(system.get());
    });
    return sorted(names);
  }();
  return kSystems;
}

Texts collations_for(const char* icu_locale) {
  Status status;
  Texts names = to_keyword_values(
      "co", take_all(icu_locale ? ucol_getKeywordValuesForLocale("collation", icu_locale, false, status)
                                : ucol_getKeywordValues("collation", status)));
  std::erase_if(names, [](const std::string& name) { return name == "standard" || name == "search"; });
  return sorted(names);
}

std::string default_numbering_system(const std::string& icu_locale) {
  Status status;
  NumberingSystem system(unumsys_open(icu_locale.c_str(), status));
  return system && !unumsys_isAlgorithmic(system.get()) ? unumsys_getName(system.get()) : "latn";
}

}  // namespace weft::js::intl
