// Escapes and character classes.
#include <unicode/utf16.h>

#include <algorithm>
#include <utility>

#include "vm/js/regexp/parser.h"

namespace weft::js::regexp {
namespace {

bool is_one_of(char32_t character, std::u32string_view list) { return list.find(character) != list.npos; }
bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
bool is_octal_digit(char32_t character) { return character >= '0' && character <= '7'; }
bool is_letter(char32_t character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }

std::optional<char32_t> hexadecimal_value(char32_t character) {
  if (is_digit(character)) return character - '0';
  if ((character | 0x20) >= 'a' && (character | 0x20) <= 'f') return (character | 0x20) - 'a' + 10;
  return std::nullopt;
}

void unite(ClassSet& set, ClassSet other) {
  set.characters.add(other.characters);
  set.strings.merge(other.strings);
  set.may_contain_strings |= other.may_contain_strings;
}

}  // namespace

void Parser::close_over_case(CharacterSet& set) const {
  if (flags_.ignore_case) set.close_over_case(unicode_);
}

Node Parser::set_node(CharacterSet set) const { return {.kind = Node::Kind::Set, .set = std::move(set)}; }

Node Parser::character_node(char32_t character) const {
  CharacterSet set{{character, character}};
  close_over_case(set);
  return set_node(std::move(set));
}

// A class that holds strings tries the longest first.
Node Parser::class_node(ClassSet set) const {
  if (set.strings.empty()) return set_node(std::move(set.characters));
  Node node{.kind = Node::Kind::Alternation};
  for (const std::u32string& string : set.strings) {
    Node& sequence = node.children.emplace_back();
    for (char32_t character : string) sequence.children.push_back(character_node(character));
  }
  node.children.emplace_back().children.push_back(set_node(std::move(set.characters)));
  std::ranges::sort(node.children, std::greater(), [](const Node& string) { return string.children.size(); });
  return node;
}

// The backslash has been read.
char32_t Parser::character_escape(bool in_class) {
  if (at_end()) fail("\\ at end of pattern");
  if (peek() == 'c') {
    char32_t name = peek(1);
    if (is_letter(name) || (in_class && !unicode_ && (is_digit(name) || name == '_'))) {
      position_ += 2;
      return name % 32;
    }
    if (unicode_) fail("Invalid control escape");
    return '\\';
  }
  if (is_octal_digit(peek()) && (!unicode_ || (peek() == '0' && !is_digit(peek(1))))) return octal_escape();
  char32_t letter = next(unicode_);
  std::optional<char32_t> value;
  switch (letter) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': value = hexadecimal(2); break;
    case 'u': value = unicode_escape(unicode_); break;
  }
  if (value) return *value;
  bool stands_for_itself =
      unicode_ ? is_one_of(letter, U"^$\\.*+?()[]{}|/") || (in_class && letter == '-') : letter != 'k' || !has_names_;
  if (!stands_for_itself) fail("Invalid escape");
  return letter;
}

char32_t Parser::octal_escape() {
  char32_t value = 0;
  for (int count = 0; count < 3 && value < 040 && is_octal_digit(peek()); ++count) {
    value = value * 8 + (next(false) - '0');
  }
  return value;
}

// Reads nothing unless all the digits are there.
std::optional<char32_t> Parser::hexadecimal(size_t digits) {
  char32_t value = 0;
  for (size_t index = 0; index < digits; ++index) {
    std::optional<char32_t> digit = hexadecimal_value(peek(index));
    if (!digit) return std::nullopt;
    value = value * 16 + *digit;
  }
  position_ += digits;
  return value;
}

std::optional<char32_t> Parser::unicode_escape(bool unicode) {
  if (unicode && accept('{')) {
    std::optional<char32_t> value;
    while (std::optional<char32_t> digit = hexadecimal(1)) {
      value = value.value_or(0) * 16 + *digit;
      if (*value > kLastCodePoint) return std::nullopt;
    }
    return accept('}') ? value : std::nullopt;
  }
  std::optional<char32_t> lead = hexadecimal(4);
  size_t after_lead = position_;
  if (unicode && lead && U16_IS_LEAD(*lead) && accept(u"\\u")) {
    std::optional<char32_t> trail = hexadecimal(4);
    if (trail && U16_IS_TRAIL(*trail)) return U16_GET_SUPPLEMENTARY(*lead, *trail);
    position_ = after_lead;
  }
  return lead;
}

// \d, \s, \w, \p and their complements. The backslash has been read.
std::optional<ClassSet> Parser::class_escape() {
  char32_t letter = peek();
  if (!is_one_of(letter, unicode_ ? U"dDsSwWpP" : U"dDsSwW")) return std::nullopt;
  ++position_;
  ClassSet set;
  switch (letter | 0x20) {
    case 'd': set.characters = CharacterSet::digits(); break;
    case 's': set.characters = CharacterSet::white_space(); break;
    case 'w':
      set.characters = CharacterSet::word_characters();
      close_over_case(set.characters);
      break;
    default:
      set = property_escape();
      if (flags_.unicode_sets) close_over_case(set.characters);
  }
  if (letter >= 'a') return set;
  if (set.may_contain_strings) fail("A property of strings cannot be negated");
  set.characters = set.characters.complement();
  return set;
}

ClassSet Parser::property_escape() {
  auto word = [&] {
    std::string text;
    while (is_letter(peek()) || is_digit(peek()) || peek() == '_') text += char(next(false));
    return text;
  };
  std::optional<ClassSet> set;
  if (accept('{')) {
    std::string name, value = word();
    if (!value.empty() && accept('=')) name = std::exchange(value, word());
    if (accept('}')) set = unicode_property(name, value);
  }
  if (set && (flags_.unicode_sets || !set->may_contain_strings)) return std::move(*set);
  fail("Invalid property name");
  return {};
}

// The opening bracket has been read. The result is closed over case.
ClassSet Parser::character_class() {
  descend();
  bool negated = accept('^');
  ClassSet set = flags_.unicode_sets ? class_set_expression() : class_ranges();
  if (!accept(']')) fail("Unterminated character class");
  if (negated && set.may_contain_strings) fail("A class that may contain strings cannot be negated");
  if (negated) set.characters = set.characters.complement();
  --depth_;
  return set;
}

ClassSet Parser::class_ranges() {
  ClassSet set;
  auto add = [&](const ClassAtom& atom) {
    atom.character ? set.characters.add(*atom.character) : set.characters.add(atom.set.characters);
  };
  while (!at_end() && peek() != ']') {
    ClassAtom first = class_atom();
    add(first);
    if (peek(1) == ']' || peek(1) == kEnd || !accept('-')) continue;
    ClassAtom last = class_atom();
    if (!first.character || !last.character) {
      if (unicode_) fail("A class escape cannot bound a range");
      set.characters.add('-');
      add(last);
    } else if (*first.character > *last.character) {
      fail("Range out of order in character class");
    } else {
      set.characters.add(*first.character, *last.character);
    }
  }
  close_over_case(set.characters);
  return set;
}

Parser::ClassAtom Parser::class_atom() {
  if (!accept('\\')) return {.character = next(unicode_)};
  if (std::optional<ClassSet> set = class_escape()) return {.set = std::move(*set)};
  return {.character = character_escape(true)};
}

ClassSet Parser::class_set_expression() {
  if (peek() == ']') return {};
  bool was_range = false;
  ClassSet set = class_set_operand(&was_range);
  for (std::u16string_view sign : {u"&&", u"--"}) {
    if (!was_range && looking_at(sign)) return class_set_operation(std::move(set), sign);
  }
  while (!at_end() && peek() != ']') unite(set, class_set_operand(&was_range));
  return set;
}

ClassSet Parser::class_set_operation(ClassSet left, std::u16string_view sign) {
  bool intersects = sign == u"&&";
  while (accept(sign)) {
    if (intersects && peek() == '&') fail("Invalid set operation in character class");
    ClassSet right = class_set_operand(nullptr);
    left.characters = left.characters.intersection(intersects ? right.characters : right.characters.complement());
    std::erase_if(left.strings, [&](const auto& string) { return right.strings.contains(string) != intersects; });
    if (intersects) left.may_contain_strings &= right.may_contain_strings;
  }
  if (!at_end() && peek() != ']') fail("Invalid set operation in character class");
  return left;
}

// Also reads a range, if `was_range` is not null.
ClassSet Parser::class_set_operand(bool* was_range) {
  if (accept('[')) return character_class();
  if (accept(u"\\q{")) return class_strings();
  if (accept('\\')) {
    if (std::optional<ClassSet> set = class_escape()) return std::move(*set);
    --position_;
  }
  char32_t first = class_set_character(), last = first;
  if (was_range && peek(1) != '-' && accept('-')) {
    *was_range = true;
    last = class_set_character();
  }
  if (first > last) {
    fail("Range out of order in character class");
    return {};
  }
  ClassSet set{.characters = {{first, last}}};
  close_over_case(set.characters);
  return set;
}

ClassSet Parser::class_strings() {
  ClassSet set;
  do {
    std::u32string string;
    while (!at_end() && peek() != '|' && peek() != '}') {
      char32_t character = class_set_character();
      string += flags_.ignore_case ? canonicalize(character, true) : character;
    }
    if (string.size() == 1) {
      set.characters.add(string[0]);
    } else {
      set.strings.insert(std::move(string));
      set.may_contain_strings = true;
    }
  } while (accept('|'));
  if (!accept('}')) fail("Unterminated \\q{}");
  close_over_case(set.characters);
  return set;
}

char32_t Parser::class_set_character() {
  if (accept('\\')) return is_one_of(peek(), U"&-!#%,:;<=>@`~") ? next(false) : character_escape(true);
  bool is_reserved_pair = peek() == peek(1) && is_one_of(peek(), U"&!#$%*+,.:;<=>?@^`~");
  if (is_reserved_pair || is_one_of(peek(), U"()[]{}/-|")) fail("Invalid character in character class");
  return next(true);
}

}  // namespace weft::js::regexp
