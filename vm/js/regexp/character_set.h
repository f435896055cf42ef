// Sets of code points, as sorted ranges, and the sets that Unicode and ECMAScript define.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::js::regexp {

constexpr char32_t kLastCodePoint = 0x10FFFF;

class CharacterSet {
 public:
  struct Range {
    char32_t first, last;
    auto operator<=>(const Range&) const = default;
  };

  CharacterSet() = default;
  CharacterSet(std::initializer_list<Range> sorted) : ranges_(sorted) {}

  static CharacterSet digits() { return {{'0', '9'}}; }
  static CharacterSet word_characters() { return {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}; }
  static CharacterSet line_terminators() { return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}; }
  static CharacterSet white_space();

  std::span<const Range> ranges() const { return ranges_; }
  bool contains(char32_t character) const;
  std::optional<char32_t> only_member() const;

  void add(char32_t first, char32_t last);
  void add(char32_t character) { add(character, character); }
  void add(const CharacterSet& other);
  CharacterSet complement() const;
  CharacterSet intersection(const CharacterSet& other) const;

  // Adds every character that canonicalizes as some member does.
  void close_over_case(bool unicode);

  auto operator<=>(const CharacterSet&) const = default;

 private:
  std::vector<Range> ranges_;  // Neither overlapping nor adjacent.
};

// What a character class denotes. With the `v` flag it can hold strings, of any length but one.
struct ClassSet {
  CharacterSet characters;
  std::set<std::u32string> strings;
  bool may_contain_strings = false;  // Decided by the syntax, whatever `strings` comes to hold.
};

// #sec-runtime-semantics-canonicalize-ch
char32_t canonicalize(char32_t character, bool unicode);

// The members of \p{name=value}, or of \p{value} when the name is empty. Nothing if ECMAScript has no such property.
std::optional<ClassSet> unicode_property(const std::string& name, const std::string& value);

}  // namespace weft::js::regexp
