// From the locales that a program asks for to one that ICU has. #locale-and-parameter-negotiation
#pragma once

#include "vm/js/intl/language_tag.h"
#include "vm/js/intl/options.h"
#include "vm/js/runtime/function.h"

namespace weft::js::intl {

using LocaleList = std::vector<LanguageTag>;

const LanguageTag& default_locale();                               // From LC_ALL, LC_MESSAGES or LANG.
Result<LanguageTag> to_language_tag(Thread& thread, Value value);  // Of an Intl.Locale too. Canonical.
Result<LocaleList> to_locale_list(Thread& thread, Value locales);
Result<Value> supported_locales_of(Thread& thread, Arguments arguments);

// #sec-resolvelocale
class ResolvedLocale {
 public:
  ResolvedLocale() = default;
  explicit ResolvedLocale(const LocaleList& requested);

  // Chooses the value for a key of the extension "u": the option's if that is supported, else the tag's, else nothing.
  // An empty option counts as absent.
  std::optional<std::string> resolve(const std::string& key, const std::string& option, const Texts& supported);
  std::string resolve_numbering_system(const std::string& option);
  bool is_asked_for(const std::string& key) const { return asked_.contains(key); }

  std::string name() const { return shown_.text(); }
  std::string icu_name() const { return effective.icu_name(); }

  LanguageTag effective;  // Has every keyword that `resolve` has chosen.

 private:
  LanguageTag shown_;  // Has only the keywords that came from the requested tag.
  std::map<std::string, std::string> asked_;
};

// Sorted.
const Texts& all_calendars();
const Texts& all_numbering_systems();
Texts collations_for(const char* icu_locale);  // A null locale gives the collations of all.

std::string default_numbering_system(const std::string& icu_locale);

}  // namespace weft::js::intl
