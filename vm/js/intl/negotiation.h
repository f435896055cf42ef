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

  // Settles a key of the extension "u": by the option, else by the tag, and gives nothing if neither is supported.
  // An empty option is none.
  std::optional<std::string> resolve(const std::string& key, const std::string& option, const Texts& supported);
  std::string resolve_numbering_system(const std::string& option);
  bool is_asked_for(const std::string& key) const { return asked_.contains(key); }

  std::string name() const { return shown_.text(); }
  std::string icu_name() const { return effective.icu_name(); }

  LanguageTag effective;  // With all that `resolve` has settled.

 private:
  LanguageTag shown_;  // With only what came from the tag.
  std::map<std::string, std::string> asked_;
};

// Sorted.
const Texts& all_calendars();
const Texts& all_numbering_systems();
Texts collations_for(const char* icu_locale);  // Null for those of every locale.

std::string default_numbering_system(const std::string& icu_locale);

}  // namespace weft::js::intl
