#include "vm/js/intl/language_tag.h"

#include <unicode/locid.h>

#include <algorithm>
#include <span>

#include "vm/support/digits.h"

namespace weft::js::intl {
namespace {

using Subtags = std::span<const std::string>;
using Keywords = std::map<std::string, std::string>;

bool is_letter(char unit) { return digit_value(unit) >= 10 && digit_value(unit) < 36; }
bool is_decimal(char unit) { return unit >= '0' && unit <= '9'; }
bool is_alphanumeric(char unit) { return is_letter(unit) || is_decimal(unit); }

bool is_run(std::string_view text, size_t shortest, size_t longest, bool (*fits)(char) = is_alphanumeric) {
  return text.size() >= shortest && text.size() <= longest && std::ranges::all_of(text, fits);
}

bool is_value_part(std::string_view text) { return is_run(text, 3, 8); }
bool is_unicode_key(std::string_view text) { return is_run(text, 2, 2) && is_letter(text[1]); }
bool is_transform_key(std::string_view text) { return text.size() == 2 && is_letter(text[0]) && is_decimal(text[1]); }

// Takes subtags from the front, for as long as they fit.
Texts take(Subtags& rest, bool (*fits)(std::string_view), size_t most = SIZE_MAX) {
  Texts taken;
  for (; !rest.empty() && taken.size() < most && fits(rest[0]); rest = rest.subspan(1)) taken.push_back(rest[0]);
  return taken;
}

std::string take_one(Subtags& rest, bool (*fits)(std::string_view)) { return join_subtags(take(rest, fits, 1)); }

bool take_language_id(Subtags& rest, LanguageTag& tag) {
  tag.language = take_one(rest, is_language);
  if (tag.language.empty()) return false;
  tag.script = take_one(rest, is_script);
  if (!tag.script.empty()) tag.script.replace(0, 1, upper_case(tag.script.substr(0, 1)));
  tag.region = upper_case(take_one(rest, is_region));
  tag.variants = take(rest, is_variant);
  std::ranges::sort(tag.variants);
  return std::ranges::adjacent_find(tag.variants) == tag.variants.end();
}

// If a key comes twice, the first counts.
Keywords take_keywords(Subtags& rest, bool (*is_key)(std::string_view)) {
  Keywords keywords;
  for (std::string key; !(key = take_one(rest, is_key)).empty();)
    keywords.emplace(key, join_subtags(take(rest, is_value_part)));
  return keywords;
}

// The extension "t": a language, and fields.
struct Transform {
  static std::optional<Transform> parse(Subtags rest) {
    Transform result;
    if (is_language(rest[0]) && !take_language_id(rest, result.source)) return std::nullopt;
    result.fields = take_keywords(rest, is_transform_key);
    bool lacks_value = std::ranges::any_of(result.fields, [](const auto& field) { return field.second.empty(); });
    return rest.empty() && !lacks_value ? std::optional(result) : std::nullopt;
  }

  LanguageTag source;
  Keywords fields;
};

bool take_extension(Subtags& rest, LanguageTag& tag) {
  std::string name = take_one(rest, [](std::string_view text) { return is_run(text, 1, 1); });
  if (name.empty() || tag.extensions.contains(name[0])) return false;
  Texts parts = name == "x" ? take(rest, [](std::string_view text) { return is_run(text, 1, 8); })
                            : take(rest, [](std::string_view text) { return is_run(text, 2, 8); });
  if (parts.empty()) return false;
  if (name != "u") return tag.extensions[name[0]] = join_subtags(parts), name != "t" || Transform::parse(parts);
  if (!tag.attributes.empty() || !tag.keywords.empty()) return false;
  Subtags inner = parts;
  tag.attributes = take(inner, is_value_part);
  std::ranges::sort(tag.attributes);
  tag.attributes.erase(std::ranges::unique(tag.attributes).begin(), tag.attributes.end());
  tag.keywords = take_keywords(inner, is_unicode_key);
  return inner.empty();
}

// Nothing if ICU refuses the tag, as it does a very long one.
std::optional<LanguageTag> through_icu(const std::string& text, void (icu::Locale::*change)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(text, status);
  (locale.*change)(status);
  auto changed = locale.toLanguageTag<std::string>(status);
  return U_SUCCESS(status) ? LanguageTag::parse(changed) : std::nullopt;
}

// ICU has room for only a few variants, so they are passed to it only if they may have to change.
void change_base(LanguageTag& tag, void (icu::Locale::*change)(UErrorCode&), bool with_variants) {
  LanguageTag base{tag.language, tag.script, tag.region, with_variants ? tag.variants : Texts()};
  std::optional<LanguageTag> changed = through_icu(base.base_name(), change);
  if (!changed) return;
  std::tie(tag.language, tag.script, tag.region) = std::tie(changed->language, changed->script, changed->region);
  if (with_variants) tag.variants = changed->variants;
  tag.keywords.merge(changed->keywords);
}

std::string canonical_transform(const std::string& text) {
  Transform transform = Transform::parse(split_subtags(text)).value_or(Transform());
  Texts parts;
  if (!transform.source.language.empty()) {
    transform.source.canonicalize();
    parts.push_back(lower_case(transform.source.base_name()));
  }
  for (const auto& [key, value] : transform.fields) {
    const char* preferred = uloc_toUnicodeLocaleType(key.c_str(), value.c_str());
    parts.push_back(key + '-' + (preferred ? preferred : value));
  }
  return join_subtags(parts);
}

}  // namespace

bool is_language(std::string_view text) { return is_run(text, 2, 8, is_letter) && text.size() != 4; }
bool is_script(std::string_view text) { return is_run(text, 4, 4, is_letter); }
bool is_region(std::string_view text) { return is_run(text, 2, 2, is_letter) || is_run(text, 3, 3, is_decimal); }
bool is_variant(std::string_view text) { return is_run(text, 5, 8) || (is_run(text, 4, 4) && is_decimal(text[0])); }
bool is_keyword_value(std::string_view text) { return std::ranges::all_of(split_subtags(text), is_value_part); }
bool is_currency(std::string_view text) { return is_run(text, 3, 3, is_letter); }

Texts split_subtags(std::string_view text) {
  Texts subtags(1);
  for (char unit : text) unit == '-' ? void(subtags.emplace_back()) : subtags.back().push_back(unit);
  return subtags;
}

std::string join_subtags(const Texts& subtags) {
  std::string text;
  for (const std::string& subtag : subtags) text += (text.empty() || subtag.empty() ? "" : "-") + subtag;
  return text;
}

std::string canonical_keyword_value(const std::string& key, const std::string& value) {
  std::string result = lower_case(value);
  if (key == "rg" || key == "sd") {
    std::optional<LanguageTag> tag = through_icu("und-u-" + key + '-' + result, &icu::Locale::canonicalize);
    return tag && tag->keyword(key) ? *tag->keyword(key) : result;
  }
  if (const char* preferred = uloc_toUnicodeLocaleType(key.c_str(), result.c_str())) result = std::string(preferred);
  return result == "true" ? "" : result;
}

Texts to_keyword_values(const char* key, const Texts& names) {
  Texts values;
  for (const std::string& name : names)
    if (const char* value = uloc_toUnicodeLocaleType(key, name.c_str())) values.emplace_back(value);
  return values;
}

std::optional<LanguageTag> LanguageTag::parse(std::string_view text) {
  Texts subtags = split_subtags(lower_case(std::string(text)));
  Subtags rest = subtags;
  LanguageTag tag;
  bool is_valid = take_language_id(rest, tag);
  while (is_valid && !rest.empty()) is_valid = take_extension(rest, tag);
  return is_valid ? std::optional(tag) : std::nullopt;
}

void LanguageTag::canonicalize() {
  if (std::string base = base_name(); base != "en" && base != "en-US")
    change_base(*this, &icu::Locale::canonicalize, true);
  for (auto& [key, value] : keywords) value = canonical_keyword_value(key, value);
  if (extensions.contains('t')) extensions['t'] = canonical_transform(extensions['t']);
}

void LanguageTag::add_likely_subtags() { change_base(*this, &icu::Locale::addLikelySubtags, false); }

void LanguageTag::remove_likely_subtags() {
  add_likely_subtags();
  change_base(*this, &icu::Locale::minimizeSubtags, false);
}

const std::string* LanguageTag::keyword(const std::string& key) const {
  auto found = keywords.find(key);
  return found == keywords.end() ? nullptr : &found->second;
}

std::string LanguageTag::base_name() const { return join_subtags({language, script, region, join_subtags(variants)}); }

std::string LanguageTag::text() const {
  if (!has_extensions()) return base_name();
  std::map<char, std::string> all = extensions;
  Texts parts = attributes;
  for (const auto& [key, value] : keywords) parts.insert(parts.end(), {key, value});
  if (!parts.empty()) all['u'] = join_subtags(parts);
  parts = {base_name()};
  for (const auto& [name, value] : all)
    if (name != 'x') parts.insert(parts.end(), {std::string(1, name), value});
  if (all.contains('x')) parts.insert(parts.end(), {"x", all['x']});
  return join_subtags(parts);
}

std::string LanguageTag::icu_name() const {
  std::string tag = text();
  Status status;
  return read_text<char>(status, [&](char* buffer, int32_t capacity, UErrorCode* code) {
    return uloc_forLanguageTag(tag.c_str(), buffer, capacity, nullptr, code);
  });
}

}  // namespace weft::js::intl
