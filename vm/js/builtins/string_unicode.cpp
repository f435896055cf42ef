// The methods of String that need Unicode's tables, which are ICU's.
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <algorithm>

#include "vm/js/builtins/string.h"
#include "vm/js/intl/intl.h"
#include "vm/js/runtime/memory.h"

namespace weft::js {
namespace {

bool is_ascii_string(const String& flat) { return !flat.is_wide() && is_ascii(flat.view()); }

void check(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) give_up_for_lack_of_memory();
  WEFT_CHECK(U_SUCCESS(status));
}

// `convert` has the usual form of ICU's functions: it gives the length that the result needs.
template <class Convert>
Result<Value> transform(Thread& thread, StringView text, Convert convert) {
  std::u16string source = to_utf16(text), target(source.size(), 0);
  UErrorCode status;
  do {
    status = U_ZERO_ERROR;
    size_t length = convert(source, target, status);
    if (length > kMaxStringLength || status == U_INDEX_OUTOFBOUNDS_ERROR)
      return throw_range_error(thread, "Invalid string length");
    TRY(require_memory(thread, length * sizeof(char16_t)));
    target.resize(length);
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  check(status);
  return make_string(thread, std::u16string_view(target));
}

template <bool to_upper>
Result<Value> change_case_in(Thread& thread, String* string, const char* language) {
  if (*language == 0 && is_ascii_string(*string)) {
    auto changes = [](char letter) { return static_cast<uint8_t>(letter - (to_upper ? 'a' : 'A')) < 26; };
    if (std::ranges::none_of(string->view(), changes)) return string;
    std::string text(string->view());
    for (char& letter : text) letter ^= changes(letter) ? 0x20 : 0;
    return ascii_value(thread, text);
  }
  return transform(thread, StringView(*string),
                   [=](const std::u16string& source, std::u16string& target, UErrorCode& status) {
                     return (to_upper ? u_strToUpper : u_strToLower)(target.data(), target.size(), source.data(),
                                                                     source.size(), language, &status);
                   });
}

template <bool to_upper>
Result<Value> change_case(Thread& thread, Arguments arguments) {
  return change_case_in<to_upper>(thread, TRY(this_flat_string(thread, arguments)), "");
}

template <bool to_upper>
Result<Value> change_case_for_locale(Thread& thread, Arguments arguments) {
  String* string = TRY(this_flat_string(thread, arguments));
  std::string language = TRY(intl::language_for_case(thread, arguments[0]));
  return change_case_in<to_upper>(thread, string, language == "en" ? "" : language.c_str());
}

Result<Value> normalize(Thread& thread, Arguments arguments) {
  String* string = TRY(this_flat_string(thread, arguments));
  std::string form = arguments[0].is_undefined() ? "NFC" : TRY(to_utf8_string(thread, arguments[0]));
  auto* instance = form == "NFC"    ? unorm2_getNFCInstance
                   : form == "NFD"  ? unorm2_getNFDInstance
                   : form == "NFKC" ? unorm2_getNFKCInstance
                   : form == "NFKD" ? unorm2_getNFKDInstance
                                    : nullptr;
  if (!instance) return throw_range_error(thread, "The normalization form should be one of NFC, NFD, NFKC, NFKD");
  if (is_ascii_string(*string)) return string;
  UErrorCode opening = U_ZERO_ERROR;
  const UNormalizer2* normalizer = instance(&opening);
  check(opening);
  auto convert = [&](const std::u16string& source, std::u16string& target, UErrorCode& status) {
    return unorm2_normalize(normalizer, source.data(), source.size(), target.data(), target.size(), &status);
  };

  // In pieces, since a text may grow eighteen times, and ICU neither polls nor knows the heap's limit.
  constexpr size_t kPieceLength = 1 << 15;
  StringView text(*string);
  auto may_cut_before = [&](size_t at) {
    return !is_trail_surrogate(text[at]) && unorm2_hasBoundaryBefore(normalizer, text.code_point_at(at));
  };
  StringBuilder result(thread);
  for (size_t begin = 0, end = 0; begin < text.size() && !result.is_too_long(); begin = end) {
    TRY(poll(thread));
    for (end = std::min(begin + kPieceLength, text.size()); end < text.size() && !may_cut_before(end);) end++;
    result.append(TRY(transform(thread, text.slice(begin, end), convert)).as_string());
  }
  return TRY(result.finish());
}

Result<Value> locale_compare(Thread& thread, Arguments arguments) {
  StringView first = TRY(this_units(thread, arguments)), second = TRY(to_string_view(thread, arguments[0]));
  return intl::compare_text(thread, first, second, arguments[1], arguments[2]);
}

size_t find_lone_surrogate(StringView text, size_t from) {
  for (size_t at = from; text.is_wide() && at < text.size(); ++at) {
    char32_t character = text.code_point_at(at);
    if (is_surrogate(character)) return at;
    at += character > 0xffff;
  }
  return kNotFound;
}

Result<Value> is_well_formed(Thread& thread, Arguments arguments) {
  return Value::boolean(find_lone_surrogate(TRY(this_units(thread, arguments)), 0) == kNotFound);
}

Result<Value> to_well_formed(Thread& thread, Arguments arguments) {
  String* string = TRY(this_flat_string(thread, arguments));
  StringView text(*string);
  size_t at = find_lone_surrogate(text, 0);
  if (at == kNotFound) return string;
  std::u16string units(text.wide());
  for (; at != kNotFound; at = find_lone_surrogate(text, at + 1)) units[at] = 0xfffd;
  return make_string(thread, std::u16string_view(units));
}

constexpr Native kMethods[] = {
    {"String.prototype.isWellFormed", is_well_formed},
    {"String.prototype.localeCompare", locale_compare, 1},
    {"String.prototype.normalize", normalize},
    {"String.prototype.toLocaleLowerCase", change_case_for_locale<false>},
    {"String.prototype.toLocaleUpperCase", change_case_for_locale<true>},
    {"String.prototype.toLowerCase", change_case<false>},
    {"String.prototype.toUpperCase", change_case<true>},
    {"String.prototype.toWellFormed", to_well_formed},
};

}  // namespace

void install_string_unicode(Thread& thread, Object& prototype) { define_natives(thread, prototype, kMethods); }

}  // namespace weft::js
