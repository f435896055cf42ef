// Unicode's locale identifiers, such as "de-CH-u-co-phonebk". https://unicode.org/reports/tr35/#Identifiers
#pragma once

#include <map>
#include <optional>

#include "vm/js/intl/icu.h"

namespace weft::js::intl {

// The productions of the grammar, in either case.
bool is_language(std::string_view text);
bool is_script(std::string_view text);
bool is_region(std::string_view text);
bool is_variant(std::string_view text);
bool is_keyword_value(std::string_view text);
bool is_currency(std::string_view text);

Texts split_subtags(std::string_view text);
std::string join_subtags(const Texts& subtags);
std::string canonical_keyword_value(const std::string& key, const std::string& value);  // "true" becomes empty.
// Converts ICU's own names for a keyword's values, such as "gregorian", to Unicode's identifiers. A name that has no
// identifier is left out.
Texts to_keyword_values(const char* key, const Texts& names);

struct LanguageTag {
  static std::optional<LanguageTag> parse(std::string_view text);  // Nothing unless it is well formed.

  void canonicalize();
  void add_likely_subtags();
  void remove_likely_subtags();

  bool has_extensions() const { return !attributes.empty() || !keywords.empty() || !extensions.empty(); }
  const std::string* keyword(const std::string& key) const;  // Null if it has none.
  std::string base_name() const;
  std::string text() const;
  std::string icu_name() const;

  std::string language, script, region;
  Texts variants;
  Texts attributes = {};  // The attributes and keywords of the extension "u".
  std::map<std::string, std::string> keywords = {};
  std::map<char, std::string> extensions = {};  // The others, and "x" for private use.
};

}  // namespace weft::js::intl
