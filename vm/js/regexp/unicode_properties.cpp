// Property escapes. ICU has the data, but matches names loosely and knows more properties than ECMAScript allows.
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/usetiter.h>

#include <algorithm>

#include "vm/js/regexp/character_set.h"

namespace weft::js::regexp {
namespace {

// #table-binary-unicode-properties
constexpr UProperty kBinaryProperties[] = {UCHAR_ASCII_HEX_DIGIT,
                                           UCHAR_ALPHABETIC,
                                           UCHAR_BIDI_CONTROL,
                                           UCHAR_BIDI_MIRRORED,
                                           UCHAR_CASE_IGNORABLE,
                                           UCHAR_CASED,
                                           UCHAR_CHANGES_WHEN_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_CASEMAPPED,
                                           UCHAR_CHANGES_WHEN_LOWERCASED,
                                           UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_TITLECASED,
                                           UCHAR_CHANGES_WHEN_UPPERCASED,
                                           UCHAR_DASH,
                                           UCHAR_DEFAULT_IGNORABLE_CODE_POINT,
                                           UCHAR_DEPRECATED,
                                           UCHAR_DIACRITIC,
                                           UCHAR_EMOJI,
                                           UCHAR_EMOJI_COMPONENT,
                                           UCHAR_EMOJI_MODIFIER,
                                           UCHAR_EMOJI_MODIFIER_BASE,
                                           UCHAR_EMOJI_PRESENTATION,
                                           UCHAR_EXTENDED_PICTOGRAPHIC,
                                           UCHAR_EXTENDER,
                                           UCHAR_GRAPHEME_BASE,
                                           UCHAR_GRAPHEME_EXTEND,
                                           UCHAR_HEX_DIGIT,
                                           UCHAR_IDS_BINARY_OPERATOR,
                                           UCHAR_IDS_TRINARY_OPERATOR,
                                           UCHAR_ID_CONTINUE,
                                           UCHAR_ID_START,
                                           UCHAR_IDEOGRAPHIC,
                                           UCHAR_JOIN_CONTROL,
                                           UCHAR_LOGICAL_ORDER_EXCEPTION,
                                           UCHAR_LOWERCASE,
                                           UCHAR_MATH,
                                           UCHAR_NONCHARACTER_CODE_POINT,
                                           UCHAR_PATTERN_SYNTAX,
                                           UCHAR_PATTERN_WHITE_SPACE,
                                           UCHAR_QUOTATION_MARK,
                                           UCHAR_RADICAL,
                                           UCHAR_REGIONAL_INDICATOR,
                                           UCHAR_S_TERM,
                                           UCHAR_SOFT_DOTTED,
                                           UCHAR_TERMINAL_PUNCTUATION,
                                           UCHAR_UNIFIED_IDEOGRAPH,
                                           UCHAR_UPPERCASE,
                                           UCHAR_VARIATION_SELECTOR,
                                           UCHAR_WHITE_SPACE,
                                           UCHAR_XID_CONTINUE,
                                           UCHAR_XID_START};

bool is_property_of_strings(UProperty property) { return property >= UCHAR_BASIC_EMOJI && property <= UCHAR_RGI_EMOJI; }

template <class Spelling>
bool is_exact_alias(const std::string& name, Spelling spelling) {
  for (int choice = U_SHORT_PROPERTY_NAME;; ++choice) {
    const char* alias = spelling(UPropertyNameChoice(choice));
    if (alias && name == alias) return true;
    if (!alias && choice != U_SHORT_PROPERTY_NAME) return false;
  }
}

UProperty find_property(const std::string& name) {
  UProperty property = u_getPropertyEnum(name.c_str());
  bool exact = is_exact_alias(name, [&](UPropertyNameChoice choice) { return u_getPropertyName(property, choice); });
  return exact ? property : UCHAR_INVALID_CODE;
}

std::optional<ClassSet> members(UProperty property, int32_t value) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet set;
  set.applyIntPropertyValue(property, value, status);
  if (U_FAILURE(status) || set.isEmpty()) return std::nullopt;
  ClassSet result{.may_contain_strings = is_property_of_strings(property)};
  for (icu::UnicodeSetIterator item(set); item.nextRange();) {
    if (!item.isString()) {
      result.characters.add(item.getCodepoint(), item.getCodepointEnd());
      continue;
    }
    const icu::UnicodeString& text = item.getString();
    std::u32string string;
    for (int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) string += text.char32At(at);
    result.strings.insert(std::move(string));
  }
  return result;
}

// `naming` is the property whose values' names apply.
std::optional<ClassSet> members_by_name(UProperty property, UProperty naming, const std::string& name) {
  int32_t value = u_getPropertyValueEnum(naming, name.c_str());
  auto spelling = [&](UPropertyNameChoice choice) { return u_getPropertyValueName(naming, value, choice); };
  if (value == UCHAR_INVALID_CODE || !is_exact_alias(name, spelling)) return std::nullopt;
  return members(property, value);
}

std::optional<ClassSet> general_category(const std::string& name) {
  return members_by_name(UCHAR_GENERAL_CATEGORY_MASK, UCHAR_GENERAL_CATEGORY_MASK, name);
}

std::optional<ClassSet> lone_property(const std::string& name) {
  if (name == "Any") return ClassSet{.characters = {{0, kLastCodePoint}}};
  if (name == "ASCII") return ClassSet{.characters = {{0, 0x7F}}};
  if (name == "Assigned") return ClassSet{.characters = general_category("Cn")->characters.complement()};
  if (auto category = general_category(name)) return category;
  UProperty property = find_property(name);
  if (!is_property_of_strings(property) && !std::ranges::count(kBinaryProperties, property)) return std::nullopt;
  return members(property, true);
}

}  // namespace

std::optional<ClassSet> unicode_property(const std::string& name, const std::string& value) {
  if (name.empty()) return lone_property(value);
  switch (UProperty property = find_property(name)) {
    case UCHAR_GENERAL_CATEGORY: return general_category(value);
    case UCHAR_SCRIPT:
    case UCHAR_SCRIPT_EXTENSIONS: return members_by_name(property, UCHAR_SCRIPT, value);
    default: return std::nullopt;
  }
}

}  // namespace weft::js::regexp
