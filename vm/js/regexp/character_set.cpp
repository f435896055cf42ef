#include "vm/js/regexp/character_set.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>

namespace weft::js::regexp {
namespace {

constexpr char32_t kLongS = 0x17F;
constexpr char32_t kKelvinSign = 0x212A;

struct CasePair {
  char32_t character, canonical;
};

std::vector<CasePair> list_case_pairs(bool unicode) {
  std::vector<CasePair> pairs;
  char32_t end = unicode ? 0x20000 : 0x10000;  // No later plane has letters with case.
  for (char32_t character = 0; character < end; ++character) {
    char32_t canonical = canonicalize(character, unicode);
    if (canonical != character) pairs.push_back({character, canonical});
  }
  return pairs;
}

// The pairs that can matter to a set. Most sets have all that is beyond ASCII or none of it, and need no full list.
std::span<const CasePair> case_pairs(std::span<const CharacterSet::Range> ranges, bool unicode) {
  if (ranges.empty() || ranges.back().last < 0x80 ||
      (ranges.back().first <= 0x80 && ranges.back().last == kLastCodePoint)) {
    static constexpr auto kAscii = [] {
      std::array<CasePair, 28> pairs{};
      pairs[26] = {kLongS, 's'};
      pairs[27] = {kKelvinSign, 'k'};
      for (char32_t index = 0; index < 26; ++index) pairs[index] = {'A' + index, 'a' + index};
      return pairs;
    }();
    return std::span(kAscii).first(unicode ? 28 : 26);
  }
  if (unicode) {
    static const std::vector<CasePair> folded = list_case_pairs(true);
    return folded;
  }
  static const std::vector<CasePair> uppercased = list_case_pairs(false);
  return uppercased;
}

}  // namespace

char32_t canonicalize(char32_t character, bool unicode) {
  if (unicode) {
    // Unicode 15.1 added these foldings, which an older ICU lacks.
    constexpr CasePair kLateFoldings[] = {{0x1FD3, 0x0390}, {0x1FE3, 0x03B0}, {0xFB05, 0xFB06}};
    for (auto [late, canonical] : kLateFoldings)
      if (character == late) return canonical;
    return u_foldCase(character, U_FOLD_CASE_DEFAULT);
  }
  if (character < 0x80) return character >= 'a' && character <= 'z' ? character - ('a' - 'A') : character;
  if (u_toupper(character) == UChar32(character)) return character;
  char16_t unit = character, upper[4];
  UErrorCode status = U_ZERO_ERROR;
  int32_t length = u_strToUpper(upper, std::size(upper), &unit, 1, "", &status);
  return length == 1 && upper[0] >= 0x80 ? upper[0] : character;
}

CharacterSet CharacterSet::white_space() {
  return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
}

bool CharacterSet::contains(char32_t character) const {
  auto range = std::ranges::lower_bound(ranges_, character, {}, &Range::last);
  return range != ranges_.end() && range->first <= character;
}

std::optional<char32_t> CharacterSet::only_member() const {
  if (ranges_.size() != 1 || ranges_[0].first != ranges_[0].last) return std::nullopt;
  return ranges_[0].first;
}

void CharacterSet::add(char32_t first, char32_t last) {
  auto begin = std::ranges::partition_point(ranges_, [&](Range range) { return range.last + 1 < first; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= last + 1; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->last);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
}

void CharacterSet::add(const CharacterSet& other) {
  for (auto [first, last] : other.ranges_) add(first, last);
}

CharacterSet CharacterSet::complement() const {
  CharacterSet result;
  char32_t next = 0;
  for (auto [first, last] : ranges_) {
    if (first > next) result.ranges_.push_back({next, first - 1});
    next = last + 1;
  }
  if (next <= kLastCodePoint) result.ranges_.push_back({next, kLastCodePoint});
  return result;
}

CharacterSet CharacterSet::intersection(const CharacterSet& other) const {
  CharacterSet outside = complement();
  outside.add(other.complement());
  return outside.complement();
}

void CharacterSet::close_over_case(bool unicode) {
  std::span<const CasePair> pairs = case_pairs(ranges_, unicode);
  for (auto [character, canonical] : pairs) {
    if (contains(character)) add(canonical);
  }
  for (auto [character, canonical] : pairs) {
    if (contains(canonical)) add(character);
  }
}

}  // namespace weft::js::regexp
