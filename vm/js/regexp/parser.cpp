#include "vm/js/regexp/parser.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>

namespace weft::js::regexp {
namespace {

using Kind = Node::Kind;

Node wrap(Node parent, Node child) {
  parent.children.push_back(std::move(child));
  return parent;
}

Node unwrap_if_single(Node node) { return node.children.size() == 1 ? std::move(node.children[0]) : std::move(node); }

bool is_name_character(char32_t character, bool first) {
  if (character == '$' || character == '_') return true;
  if (first) return u_hasBinaryProperty(character, UCHAR_ID_START);
  return character == 0x200C || character == 0x200D || u_hasBinaryProperty(character, UCHAR_ID_CONTINUE);
}

int32_t saturate(double count) { return int32_t(std::min<double>(count, kUnbounded)); }

}  // namespace

Tree parse(std::u16string_view pattern, Flags flags) { return Parser(pattern, flags).parse(); }

Tree Parser::parse() {
  count_groups();
  tree_.root = disjunction();
  if (!at_end()) fail("Unmatched ')'");
  for (const std::u16string& name : referenced_names_) {
    if (!declarations_.contains(name)) fail("Reference to a group name that does not exist");
  }
  return std::move(tree_);
}

bool Parser::accept(char16_t unit) {
  if (peek() != unit) return false;
  ++position_;
  return true;
}

bool Parser::accept(std::u16string_view text) {
  if (!looking_at(text)) return false;
  position_ += text.size();
  return true;
}

char32_t Parser::next(bool join_surrogates) {
  if (at_end()) {
    fail("Unexpected end of pattern");
    return 0;
  }
  char32_t unit = source_[position_++];
  if (!join_surrogates || !U16_IS_LEAD(unit) || !U16_IS_TRAIL(peek())) return unit;
  return U16_GET_SUPPLEMENTARY(unit, source_[position_++]);
}

void Parser::fail(const char* message) {
  if (!tree_.error) tree_.error = message;
  position_ = source_.size();
}

void Parser::descend() {
  if (++depth_ > kMaxDepth) fail("Pattern is nested too deeply");
}

// What \1 and \k mean depends on groups that may come later.
void Parser::count_groups() {
  uint32_t class_depth = 0;
  while (!at_end()) {
    char16_t unit = source_[position_++];
    if (unit == '\\') {
      position_ += !at_end();
    } else if (unit == '[') {
      class_depth = flags_.unicode_sets ? class_depth + 1 : 1;
    } else if (unit == ']') {
      class_depth -= class_depth > 0;
    } else if (unit == '(' && class_depth == 0) {
      bool named = looking_at(u"?<") && peek(2) != '=' && peek(2) != '!';
      has_names_ |= named;
      total_groups_ += named || peek() != '?';
    }
  }
  position_ = 0;
}

Node Parser::disjunction() {
  descend();
  path_.push_back({disjunctions_++, 0});
  Node node{.kind = Kind::Alternation};
  do {
    node.children.push_back(alternative());
    ++path_.back().alternative;
  } while (accept('|'));
  path_.pop_back();
  --depth_;
  return unwrap_if_single(std::move(node));
}

Node Parser::alternative() {
  Node node{.kind = Kind::Sequence};
  while (!at_end() && peek() != '|' && peek() != ')') node.children.push_back(term());
  return unwrap_if_single(std::move(node));
}

Node Parser::term() {
  Node repeat{.kind = Kind::Repeat, .group = tree_.group_count};
  std::optional<Node> node = assertion();
  if (!node) {
    node = atom();
  } else if (unicode_ || node->kind != Kind::Lookaround || node->behind) {  // Annex B can repeat a lookahead.
    return std::move(*node);
  }
  if (!quantifier(repeat)) return std::move(*node);
  repeat.group_end = tree_.group_count;
  return wrap(std::move(repeat), std::move(*node));
}

std::optional<Node> Parser::assertion() {
  auto simple = [&](Assertion assertion) {
    return Node{.kind = Kind::Assertion, .assertion = assertion, .ignore_case = flags_.ignore_case};
  };
  if (accept('^')) return simple(flags_.multiline ? Assertion::LineStart : Assertion::InputStart);
  if (accept('$')) return simple(flags_.multiline ? Assertion::LineEnd : Assertion::InputEnd);
  if (accept(u"\\b")) return simple(Assertion::WordBoundary);
  if (accept(u"\\B")) return simple(Assertion::NotWordBoundary);
  bool behind = looking_at(u"(?<");
  char32_t sign = peek(behind ? 3 : 2);
  if (!looking_at(u"(?") || (sign != '=' && sign != '!')) return std::nullopt;
  position_ += behind ? 4 : 3;
  return lookaround(behind, sign == '!');
}

Node Parser::lookaround(bool behind, bool negated) {
  return wrap({.kind = Kind::Lookaround, .behind = behind, .negated = negated}, group_body());
}

Node Parser::atom() {
  if (accept('(')) return group();
  if (accept('[')) return class_node(character_class());
  if (accept('\\')) return atom_escape();
  if (accept('.')) return set_node((flags_.dot_all ? CharacterSet() : CharacterSet::line_terminators()).complement());
  if (Node ignored; quantifier(ignored)) {
    fail("Nothing to repeat");
    return {};
  }
  char32_t character = next(unicode_);
  if (unicode_ && (character == '{' || character == '}' || character == ']')) fail("Unescaped bracket");
  return character_node(character);
}

Node Parser::group() {
  uint32_t number = tree_.group_count;
  if (accept(u"?<")) {
    declare_name(group_name(), number);
  } else if (accept('?')) {
    return modified_group();
  }
  ++tree_.group_count;
  return wrap({.kind = Kind::Group, .group = number}, group_body());
}

Node Parser::group_body() {
  Node body = disjunction();
  if (!accept(')')) fail("Unterminated group");
  return body;
}

// (?ims-ims: ), of which (?: ) is the plainest case.
Node Parser::modified_group() {
  Flags outer = flags_, seen;
  bool adding = true;
  while (!at_end() && !looking_at(u":")) {
    char32_t letter = next(false);
    if (letter == '-' && adding) {
      adding = false;
      continue;
    }
    bool Flags::* flag = letter == 'i'   ? &Flags::ignore_case
                         : letter == 'm' ? &Flags::multiline
                         : letter == 's' ? &Flags::dot_all
                                         : nullptr;
    if (!flag || seen.*flag) {
      fail("Invalid group");
      break;
    }
    seen.*flag = true;
    flags_.*flag = adding;
  }
  if (!accept(':') || (!adding && seen == Flags())) fail("Invalid group");
  Node body = group_body();
  flags_ = outer;
  return body;
}

// A name can come again only in another alternative of some disjunction. If that holds between each group and the next
// of its name, it holds between all of them.
void Parser::declare_name(std::u16string name, uint32_t group) {
  auto [entry, is_new] = declarations_.try_emplace(name, Declaration{tree_.names.size(), path_});
  auto& [index, latest] = entry->second;
  if (is_new) {
    tree_.names.push_back({std::move(name), {group}});
    return;
  }
  auto [before, now] = std::ranges::mismatch(latest, path_, [](Branch a, Branch b) {
    return a.disjunction == b.disjunction && a.alternative == b.alternative;
  });
  if (before == latest.end() || now == path_.end() || before->disjunction != now->disjunction) {
    fail("Duplicate group name");
  }
  latest = path_;
  tree_.names[index].groups.push_back(group);
}

Node Parser::atom_escape() {
  Node reference{.kind = Kind::BackReference, .ignore_case = flags_.ignore_case};
  if (peek() >= '1' && peek() <= '9') {
    size_t start = position_;
    double number = *decimal();
    if (number <= total_groups_) {
      reference.group = uint32_t(number);
      return reference;
    }
    position_ = start;
  } else if ((unicode_ || has_names_) && accept('k')) {
    if (!accept('<')) fail("Invalid named reference");
    reference.name = referenced_names_.emplace_back(group_name());
    return reference;
  }
  if (std::optional<ClassSet> set = class_escape()) {
    close_over_case(set->characters);
    return class_node(std::move(*set));
  }
  return character_node(character_escape(false));
}

bool Parser::quantifier(Node& repeat) {
  char32_t sign = peek();
  if (accept('*') || accept('+') || accept('?')) {
    repeat.min = sign == '+' ? 1 : 0;
    repeat.max = sign == '?' ? 1 : kUnbounded;
  } else if (!braced_quantifier(repeat)) {
    return false;
  }
  repeat.greedy = !accept('?');
  return true;
}

bool Parser::braced_quantifier(Node& repeat) {
  size_t start = position_;
  if (!accept('{')) return false;
  std::optional<double> min = decimal();
  std::optional<double> max = accept(',') ? decimal() : min;
  if (!min || !accept('}')) {
    position_ = start;
    return false;
  }
  if (max && *max < *min) fail("Numbers out of order in {} quantifier");
  repeat.min = saturate(*min);
  repeat.max = max ? saturate(*max) : kUnbounded;
  return true;
}

std::optional<double> Parser::decimal() {
  std::optional<double> value;
  while (peek() >= '0' && peek() <= '9') value = value.value_or(0) * 10 + (next(false) - '0');
  return value;
}

// Reads through the closing '>'.
std::u16string Parser::group_name() {
  std::u16string name;
  do {
    std::optional<char32_t> character = accept(u"\\u") ? unicode_escape(true) : next(true);
    if (!character || !is_name_character(*character, name.empty())) {
      fail("Invalid group name");
      break;
    }
    if (U_IS_BMP(*character)) {
      name += char16_t(*character);
    } else {
      name += {U16_LEAD(*character), U16_TRAIL(*character)};
    }
  } while (!accept('>'));
  return name;
}

}  // namespace weft::js::regexp
