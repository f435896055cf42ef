// The parser of patterns (#sec-patterns, and Annex B's additions). The first error is kept and moves the parser to the
// end of the source, where every loop stops; so no function has to check for one.
#pragma once

#include <map>

#include "vm/js/regexp/syntax.h"

namespace weft::js::regexp {

class Parser {
 public:
  Parser(std::u16string_view source, Flags flags) : source_(source), flags_(flags), unicode_(flags.by_code_point()) {}
  Tree parse();

 private:
  static constexpr char32_t kEnd = kLastCodePoint + 1;
  static constexpr uint32_t kMaxDepth = 256;

  // Which alternative is being read, of each disjunction that is open.
  struct Branch {
    uint32_t disjunction, alternative;
  };
  using Path = std::vector<Branch>;

  // One member of a class: a character, which can bound a range, or else a set.
  struct ClassAtom {
    std::optional<char32_t> character;
    ClassSet set;
  };

  bool at_end() const { return position_ >= source_.size(); }
  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : kEnd;
  }
  bool looking_at(std::u16string_view text) const { return source_.substr(position_).starts_with(text); }
  bool accept(char16_t unit);
  bool accept(std::u16string_view text);
  char32_t next(bool join_surrogates);
  void fail(const char* message);
  void descend();

  // parser.cpp
  void count_groups();
  Node disjunction();
  Node alternative();
  Node term();
  std::optional<Node> assertion();
  Node lookaround(bool behind, bool negated);
  Node atom();
  Node group();
  Node group_body();
  Node modified_group();
  void declare_name(std::u16string name, uint32_t group);
  Node atom_escape();
  bool quantifier(Node& repeat);
  bool braced_quantifier(Node& repeat);
  std::optional<double> decimal();
  std::u16string group_name();

  // parse_characters.cpp
  Node set_node(CharacterSet set) const;
  Node character_node(char32_t character) const;
  Node class_node(ClassSet set) const;
  void close_over_case(CharacterSet& set) const;
  char32_t character_escape(bool in_class);
  char32_t octal_escape();
  std::optional<char32_t> hexadecimal(size_t digits);
  std::optional<char32_t> unicode_escape(bool unicode);
  std::optional<ClassSet> class_escape();
  ClassSet property_escape();
  ClassSet character_class();
  ClassSet class_ranges();
  ClassAtom class_atom();
  ClassSet class_set_expression();
  ClassSet class_set_operation(ClassSet left, std::u16string_view sign);
  ClassSet class_set_operand(bool* was_range);
  ClassSet class_strings();
  char32_t class_set_character();

  std::u16string_view source_;
  size_t position_ = 0;
  Flags flags_;
  const bool unicode_;
  Tree tree_;
  uint32_t total_groups_ = 0;
  bool has_names_ = false;
  uint32_t depth_ = 0;
  uint32_t disjunctions_ = 0;
  Path path_;
  struct Declaration {
    size_t index;  // Into the tree's names.
    Path latest;
  };
  std::map<std::u16string, Declaration> declarations_;
  std::vector<std::u16string> referenced_names_;
};

}  // namespace weft::js::regexp
